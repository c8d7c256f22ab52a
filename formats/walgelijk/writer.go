package walgelijk

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/tree"
	"github.com/satchel/satchel/internal/ordinary"
	"github.com/satchel/satchel/internal/vfs"
)

// The versions of the packer whose output Write matches.
const formatVersion, engineVersion = "0.17.0.0", "0.30.0.0"

// Write writes items as a package: in a tar or zip if path's extension says
// so, and else in a WAA file. Without o.Name it is named after the file.
// Variants, import flags and declared types are kept as they would be in a folder.
func Write(path string, items []formats.Item, o formats.WriteOptions) error {
	ext := filepath.Ext(path)
	o.Name = cmp.Or(o.Name, strings.TrimSuffix(filepath.Base(path), ext))
	if strings.Contains(o.Name, ":") || ID(o.Name) == 0 {
		return fmt.Errorf("a Walgelijk package cannot be named %q: the name must have no colon, and an ID other than 0", o.Name)
	}
	return ordinary.Create(path, func(w io.Writer) error {
		switch strings.ToLower(ext) {
		case ".tar":
			return write(vfs.NewTarWriter(w), items, o)
		case ".zip":
			return write(vfs.NewZipWriter(w), items, o)
		}
		scratch, err := os.CreateTemp(filepath.Dir(path), ".chunks")
		if err != nil {
			return err
		}
		defer os.Remove(scratch.Name())
		defer scratch.Close()
		return write(newWAAWriter(w, scratch), items, o)
	})
}

func write(archive vfs.Writer, items []formats.Item, o formats.WriteOptions) error {
	t := tables{paths: map[int32]string{}, tags: groups{}, folders: groups{}}
	err := tree.LayoutCarrying(items, o, func(files []tree.File) error {
		var members []vfs.Member
		for i := range files {
			f := &files[i]
			if err := t.add(f.Name, f.Carried.Tags); err != nil {
				return err
			}
			members = append(members, vfs.Member{Name: assetsDir + "/" + f.Name, Data: f.Data},
				vfs.Member{Name: metadataName(f.Name), Data: compactJSON(describe(f))})
		}
		return archive.Add(members)
	})
	if err != nil {
		return err
	}
	err = archive.Add([]vfs.Member{
		{Name: guidTable, Data: t.guids},
		{Name: tagTable, Data: t.tags.table("")},
		{Name: hierarchyFile, Data: t.folders.table("\t")},
		{Name: manifestFile, Data: compactJSON(manifest{looseString(decimal(ID(o.Name))), o.Name, len(t.paths), formatVersion, engineVersion})},
	})
	if err != nil {
		return err
	}
	return archive.Close()
}

func describe(f *tree.File) metadata {
	m := metadata{
		ID: looseString(decimal(ID(f.Name))), Path: f.Name, Size: int64(len(f.Data)),
		MimeType: cmp.Or(f.Carried.MIME, formats.MIMEOf(f.Name)),
		Tags:     append([]string{}, f.Carried.Tags...), XXH3: fmt.Sprintf("%016X", xxh3.Hash(f.Data)),
	}
	for _, key := range f.Carried.Dependencies {
		m.Dependencies = append(m.Dependencies, looseString(key))
	}
	return m
}

func compactJSON[T metadata | manifest](v T) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v) // every field can be encoded
	return bytes.TrimSpace(out.Bytes())
}

// tables gathers the three text tables.
type tables struct {
	paths         map[int32]string
	guids         []byte
	tags, folders groups
}

// add refuses what would make the engine reject the package.
func (t *tables) add(asset string, tags []string) error {
	id, longest := ID(asset), longestName-len(metadataName(""))
	var fault string
	switch other, taken := t.paths[id]; {
	case strings.ContainsFunc(asset, func(r rune) bool { return r > unicode.MaxASCII || unicode.IsControl(r) || r == ':' }):
		fault = "a path must be printable ASCII, without a colon"
	case asset != strings.TrimSpace(asset):
		fault = "a path must not start or end with a space"
	case len(asset) > longest:
		fault = fmt.Sprintf("a path has at most %d characters", longest)
	case id == 0:
		fault = "its ID would be 0"
	case taken:
		fault = fmt.Sprintf("its ID, %d, collides with that of %q", id, other)
	}
	if fault != "" {
		return fmt.Errorf("%q cannot go in a Walgelijk package: %s; rename it", asset, fault)
	}
	for _, tag := range tags {
		if strings.ContainsAny(tag, "\r\n") {
			return fmt.Errorf("%q: a Walgelijk package cannot hold the tag %q, which has a line break", asset, tag)
		}
		t.tags[tag] = append(t.tags[tag], id)
	}
	dir, _ := path.Split(asset)
	dir = strings.TrimSuffix(dir, "/")
	t.paths[id], t.folders[dir] = asset, append(t.folders[dir], id)
	t.guids = fmt.Appendf(t.guids, "%d\n%s\n", id, asset)
	return nil
}

// groups holds assets' IDs by tag or by folder.
type groups map[string][]int32

func (g groups) table(indent string) (text []byte) {
	for _, name := range slices.Sorted(maps.Keys(g)) {
		text = fmt.Appendf(text, "%s\n%d\n", name, len(g[name]))
		for _, id := range g[name] {
			text = fmt.Appendf(text, "%s%d\n", indent, id)
		}
	}
	return text
}
