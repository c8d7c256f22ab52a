package walgelijk

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/satchel/satchel/formats"
)

// Verify checks the three tables, which the engine relies on and loading does not read.
func (p *Package) Verify() []error {
	faults, tagged := p.verifyTables(), p.tagged()
	for _, asset := range slices.Sorted(maps.Keys(tagged)) {
		m, _, err := p.metadata(asset)
		if err != nil {
			continue // reading the asset reports it
		}
		if listed, own := tagSet(slices.Clone(tagged[asset])), tagSet(slices.Clone(m.Tags)); !slices.Equal(listed, own) {
			faults = append(faults, fmt.Errorf("%s gives %q the tags %q, and its metadata %q", tagTable, asset, listed, own))
		}
	}
	return append(faults, p.Tree.Verify()...)
}

func (p *Package) verifyTables() (faults []error) {
	lines, err := p.lines(guidTable)
	if err != nil {
		return []error{err}
	}
	if len(lines) != 2*p.manifest.Count {
		faults = append(faults, fmt.Errorf("%s has %d lines, but %s counts %d assets", guidTable, len(lines), manifestFile, p.manifest.Count))
	}
	listed := map[string]bool{}
	for ; len(lines) >= 2; lines = lines[2:] {
		id, asset := lines[0], lines[1]
		listed[asset] = true
		if id != decimal(ID(asset)) && !p.hexIDs {
			faults = append(faults, fmt.Errorf("%s gives %q the ID %s, not %d", guidTable, asset, id, ID(asset)))
		}
		if _, err := p.assets.Stat(asset); errors.Is(err, fs.ErrNotExist) {
			faults = append(faults, fmt.Errorf("%s lists %q, which is missing", guidTable, asset))
		}
	}
	byID, err := p.paths()
	faults = append(faults, err)
	for _, asset := range slices.Sorted(maps.Values(byID)) {
		if !listed[asset] {
			faults = append(faults, fmt.Errorf("%s does not list %q", guidTable, asset))
		}
	}
	for _, table := range []string{tagTable, hierarchyFile} {
		_, err := p.groupsOf(table)
		faults = append(faults, err)
	}
	return slices.DeleteFunc(faults, func(err error) bool { return err == nil })
}

// groupsOf reads a table whose records are a name, a count and that many IDs.
// It returns, for each asset in the GUID table, the names of the records that have it.
func (p *Package) groupsOf(table string) (map[string][]string, error) {
	lines, err := p.lines(guidTable)
	if err != nil {
		return nil, err
	}
	assets, groups := make(map[string]string, len(lines)/2), make(map[string][]string, len(lines)/2)
	for ; len(lines) >= 2; lines = lines[2:] {
		assets[lines[0]], groups[lines[1]] = lines[1], nil
	}
	for lines, err = p.lines(table); len(lines) > 0; {
		name, count := lines[0], -1
		if len(lines) > 1 {
			if n, err := strconv.Atoi(lines[1]); err == nil {
				count = n
			}
		}
		if count < 0 || count > len(lines)-2 {
			return nil, fmt.Errorf("%s: the record %q has a wrong count, or is truncated", table, name)
		}
		for _, id := range lines[2 : 2+count] {
			asset, ok := assets[strings.TrimSpace(id)]
			if !ok {
				return nil, fmt.Errorf("%s: the record %q has the ID %s, which is not in %s", table, name, strings.TrimSpace(id), guidTable)
			}
			groups[asset] = append(groups[asset], name)
		}
		lines = lines[2+count:]
	}
	return groups, err
}

// lines keeps blank lines, since one stands for the root folder.
func (p *Package) lines(table string) (lines []string, err error) {
	data, err := p.files.ReadFile(table)
	for line := range strings.Lines(string(formats.Text(data))) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines, err
}
