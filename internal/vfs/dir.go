package vfs

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/satchel/satchel/formats"
)

// Dir is what one folder held when it was read. It does not change.
type Dir struct {
	Path   string
	Parent *Dir     // nil for the root
	Files  []string // names, in any order; an archive may repeat one
	Dirs   []string

	real   string            // Path with its links resolved
	links  map[string]string // the targets of those Dirs that are links
	barred map[string]error  // those Files that are links which may not be followed

	byStem table // of Files and then Dirs
}

func (x *Index) read(name string, parent *Dir) (*Dir, error) {
	d := &Dir{Path: name, Parent: parent, real: name}
	if parent != nil {
		var linked bool
		if d.real, linked = parent.links[path.Base(name)]; !linked {
			d.real = path.Join(parent.real, path.Base(name))
		}
	}
	l, err := list(x.fsys, name)
	if err != nil {
		return nil, err
	}
	d.Files, d.Dirs = slices.Clip(l.files), l.dirs
	for _, base := range l.links {
		x.addLink(d, base)
	}
	return d, nil
}

// listing is the names in a folder, by kind.
type listing struct{ files, dirs, links []string }

// Hidden reports whether a name is one of the resource forks that Finder leaves.
func Hidden(base string) bool { return strings.HasPrefix(base, "._") || base == "__MACOSX" }

func (l *listing) add(base string, mode fs.FileMode) {
	switch {
	case Hidden(base):
	case mode.IsDir():
		l.dirs = append(l.dirs, base)
	case mode.IsRegular():
		l.files = append(l.files, base)
	case mode&(fs.ModeSymlink|fs.ModeIrregular) != 0: // a Windows junction is irregular
		l.links = append(l.links, base)
	}
}

func list(fsys fs.FS, name string) (listing, error) {
	var (
		entries []fs.DirEntry
		err     error
	)
	switch fsys := fsys.(type) {
	case *Archive:
		return fsys.list(name)
	case folder:
		entries, err = fsys.list(name)
	default:
		entries, err = fs.ReadDir(fsys, name)
	}
	l := listing{files: make([]string, 0, len(entries))}
	for _, e := range entries {
		l.add(e.Name(), e.Type())
	}
	return l, err
}

// addLink leaves out a link that dangles, or that leads back to a folder above it.
func (x *Index) addLink(d *Dir, base string) {
	name := d.Join(base)
	to, err := target(x.fsys, name)
	var info fs.FileInfo
	if err == nil && outside(to) && !x.FollowLinks {
		err = leadsOutside(name)
	} else if err == nil {
		info, err = fs.Stat(x.fsys, name)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		if d.barred == nil {
			d.barred = map[string]error{}
		}
		d.Files, d.barred[base] = append(d.Files, base), Faultf("%w", err)
	case info.Mode().IsRegular():
		d.Files = append(d.Files, base)
	case info.IsDir():
		for above := d; above != nil; above = above.Parent {
			if above.real == to {
				return
			}
		}
		if d.links == nil {
			d.links = map[string]string{}
		}
		d.Dirs, d.links[base] = append(d.Dirs, base), to
	}
}

// Join returns the path of a name in d.
func (d *Dir) Join(base string) string {
	if d.Parent == nil {
		return base
	}
	return d.Path + "/" + base
}

// stem is equal for all spellings and variants of a name.
func stem(base string) string {
	for i := range len(base) {
		if c := base[i]; c == '@' || c >= 0x80 {
			key, _, _ := formats.SplitVariant(base)
			return formats.Fold(key)
		}
	}
	return strings.ToLower(base)
}

// Alike returns the files and folders whose names differ from base at most in
// spelling and variant, sorted.
func (d *Dir) Alike(base string) (files, dirs []string) {
	name := func(i int) string {
		if i < len(d.Files) {
			return d.Files[i]
		}
		return d.Dirs[i-len(d.Files)]
	}
	for i := range d.byStem.find(stem(base), len(d.Files)+len(d.Dirs), func(i int) string { return stem(name(i)) }) {
		if i < len(d.Files) {
			files = append(files, name(i))
		} else {
			dirs = append(dirs, name(i))
		}
	}
	slices.Sort(files)
	slices.Sort(dirs)
	return slices.Compact(files), dirs
}

// Find returns the name of the file that base spells. An exact match wins.
func (d *Dir) Find(base string) (string, bool) {
	files, _ := d.Alike(base)
	if files = spelled(files, base); len(files) == 0 {
		return "", false
	}
	return files[0], true
}

// spelled keeps the names that base spells, with an exact match first.
func spelled(names []string, base string) []string {
	names = slices.DeleteFunc(names, func(name string) bool { return name != base && formats.Fold(name) != formats.Fold(base) })
	if i := slices.Index(names, base); i > 0 {
		names[0], names[i] = names[i], names[0]
	}
	return names
}
