package tree

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/fres"
	"github.com/satchel/satchel/internal/ordinary"
	"github.com/satchel/satchel/internal/vfs"
)

// File is one file of a tree that is being written.
type File struct {
	Name    string // a slash path inside the tree
	Data    []byte
	Sidecar bool // it describes another file

	// Carried is what [LayoutCarrying] leaves for its caller to record: Tags, MIME and Dependencies.
	Carried formats.Entry
}

// Layout gives write the files of a tree that mounts as items: each item as an
// ordinary file, and the sidecars that keep its metadata. What a name, ".tags",
// ".flags" and ".mimetype" cannot say goes into a ".fres" descriptor. The files
// come a few megabytes at a time, in a fixed order, and no name comes twice.
func Layout(items []formats.Item, o formats.WriteOptions, write func([]File) error) error {
	return layout{}.run(items, o, write)
}

// LayoutCarrying is [Layout] for a format that has its own place for each
// file's tags, MIME type and dependencies.
func LayoutCarrying(items []formats.Item, o formats.WriteOptions, write func([]File) error) error {
	return layout{carrying: true}.run(items, o, write)
}

type layout struct {
	carrying bool
	folders  map[string]bool // folded
	wanted   map[string]bool // folded names that some item would like
	given    map[string]bool
}

func (l layout) run(items []formats.Item, o formats.WriteOptions, write func([]File) error) error {
	l.folders, l.wanted, l.given = map[string]bool{".": true}, map[string]bool{}, map[string]bool{}
	items = slices.Clone(items)
	for i := range items {
		e := &items[i].Entry
		if e.Path = home(e); !fs.ValidPath(e.Path) || e.Path == "." {
			return fmt.Errorf("%q cannot be a file's name: it leads outside the folder, or is not UTF-8", e.Path)
		}
		folded := formats.Fold(e.Path)
		l.wanted[folded] = true
		for dir := path.Dir(folded); !l.folders[dir]; dir = path.Dir(dir) {
			l.folders[dir] = true
		}
	}
	return ordinary.Each(items, o, func(read []ordinary.File) error {
		var files []File
		for len(read) > 0 {
			n := 1
			for n < len(read) && read[n].Path == read[0].Path {
				n++
			}
			for _, group := range byContent(read[:n]) {
				files = append(files, l.place(group)...)
			}
			read = read[n:]
		}
		return write(files)
	})
}

// home returns the name that e's file should have.
func home(e *formats.Entry) string {
	name := formats.Clean(cmp.Or(e.Path, e.Key))
	if !spells(name, e) && named(name).Key == e.Key && spells(e.Name(), e) {
		name = e.Name()
	}
	elements := strings.Split(name, "/")
	for i, element := range elements {
		if vfs.Hidden(element) {
			elements[i] = "~" + element
		}
	}
	return strings.Join(elements, "/")
}

// spells reports whether a file of this name has e's key and variant.
func spells(name string, e *formats.Entry) bool {
	key, mask, locale := formats.SplitVariant(name)
	return key == e.Key && mask == e.Platform && locale == e.Locale
}

// byContent groups files that would like one name. The one with that key comes first.
func byContent(files []ordinary.File) (groups [][]ordinary.File) {
	if i := slices.IndexFunc(files, func(f ordinary.File) bool { return spells(f.Path, &f.Entry) }); i > 0 {
		files[0], files[i] = files[i], files[0]
	}
	for _, f := range files {
		if i := slices.IndexFunc(groups, func(g []ordinary.File) bool { return bytes.Equal(g[0].Data, f.Data) }); i >= 0 {
			groups[i] = append(groups[i], f)
		} else {
			groups = append(groups, []ordinary.File{f})
		}
	}
	return groups
}

// place returns one file for entries with the same path and bytes, and its sidecars.
func (l layout) place(group []ordinary.File) []File {
	first := &group[0]
	file := File{Name: l.claim(first.Path), Data: first.Data}
	if len(group) == 1 && l.needsNoDescriptor(file.Name, first) {
		m := metadata{first.Tags, first.Flags, first.MIME}
		if m.mime == formats.MIMEOf(file.Name) { // a Walgelijk package declares one for every asset
			m.mime = ""
		}
		if l.carrying {
			file.Carried, m = first.Entry, metadata{flags: first.Flags}
		}
		return append([]File{file}, m.sidecars(file.Name)...)
	}
	if len(group) == 2 && spells(file.Name, &first.Entry) && importedAlike(&first.Entry, &group[1].Entry) {
		group = group[1:] // a file that one resource describes is also there under its path
	}
	d := &fres.Descriptor{DataFilePath: "./" + path.Base(file.Name)}
	for i := range group {
		d.Add(&group[i].Entry, 0, 0)
	}
	return []File{file, {Name: file.Name + ".fres", Data: d.Bytes(), Sidecar: true}}
}

// claim returns name if that is free and would be mounted, and else one like it.
func (l layout) claim(name string) string {
	free, ext := name, path.Ext(name)
	if named(name).Type == formats.Ignored {
		ext = ""
	}
	for n := 2; l.given[free] || l.folders[formats.Fold(free)] || named(free).Type == formats.Ignored || free != name && l.wanted[formats.Fold(free)]; n++ {
		free = fmt.Sprintf("%s~%d%s", strings.TrimSuffix(name, ext), n, ext)
	}
	l.given[free] = true
	return free
}

func (l layout) needsNoDescriptor(name string, f *ordinary.File) bool {
	plain := named(name)
	awkward := func(line string) bool { return line != strings.TrimSpace(line) || strings.ContainsAny(line, "\r\n") }
	return spells(name, &f.Entry) &&
		(f.Type == plain.Type || f.Type == formats.Unknown || f.Type == formats.Detect(&plain, f.Data)) &&
		(l.carrying || len(f.Dependencies) == 0 && !slices.ContainsFunc(f.Tags, awkward))
}

func importedAlike(a, b *formats.Entry) bool {
	return a.Key != b.Key && a.Type == b.Type && a.Flags == b.Flags && a.MIME == b.MIME &&
		slices.Equal(a.Tags, b.Tags) && slices.Equal(a.Dependencies, b.Dependencies)
}

func (m metadata) sidecars(name string) (files []File) {
	for i, text := range []string{strings.Join(m.tags, "\n"), string(m.flags), m.mime} {
		if text != "" {
			files = append(files, File{Name: name + sidecarExts[i], Data: []byte(text + "\n"), Sidecar: true})
		}
	}
	return files
}
