package walgelijk

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// The entries of a package.
const (
	assetsDir     = "assets"
	metadataDir   = "metadata"
	guidTable     = "guid_table.txt"
	tagTable      = "tag_table.txt"
	hierarchyFile = "hierarchy.txt"
	manifestFile  = "package.json"
)

var required = []string{guidTable, tagTable, hierarchyFile, manifestFile}

func metadataName(asset string) string { return metadataDir + "/" + asset + ".json" }

// manifest is package.json. Its fields, like those of metadata, are in the engine's order.
type manifest struct {
	ID            looseString `json:"Id"` // the name, before version 0.14
	Name          string
	Count         int
	FormatVersion string
	EngineVersion string
}

// hexIDs reports whether the package is of the versions that wrote IDs in hexadecimal.
func (m *manifest) hexIDs() bool {
	var major, minor, patch int
	_, _ = fmt.Sscanf(m.FormatVersion, "%d.%d.%d", &major, &minor, &patch) // what is absent is 0
	return major == 0 && (minor == 13 || minor == 14 && patch <= 2)
}

// metadata is one file of the metadata folder.
type metadata struct {
	ID           looseString `json:"Id"`
	Path         string
	Size         int64
	MimeType     string
	Tags         []string
	XXH3         string
	Dependencies []looseString
}

// looseString is a JSON string, or the text of a number.
type looseString string

func (s *looseString) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(s))
	}
	return json.Unmarshal(data, (*json.Number)(s))
}

// keys returns m's dependencies as keys, with IDs in decimal.
func (m *metadata) keys(hexIDs bool) (keys []string) {
	for _, reference := range m.Dependencies {
		halves := strings.SplitN(string(reference), ":", 2)
		for i, half := range halves {
			if id, err := strconv.ParseUint(half, 16, 32); err == nil && hexIDs && half == strings.ToUpper(half) {
				halves[i] = decimal(int32(id))
			}
		}
		if halves[0] == "0" { // no package in particular
			halves = halves[1:]
		}
		if n := len(halves); n > 0 && halves[n-1] != "0" && halves[n-1] != "" {
			keys = append(keys, strings.Join(halves, ":"))
		}
	}
	return keys
}
