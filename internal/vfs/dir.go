package vfs

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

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

	once  sync.Once
	last  map[string]int32 // by stem, one more than an index into Files and then Dirs
	chain []int32          // the same for the previous name with that stem
}

func (x *Index) read(name string, parent *Dir) (*Dir, error) {
	d := &Dir{Path: name, Parent: parent, real: name}
	if parent != nil {
		var linked bool
		if d.real, linked = parent.links[path.Base(name)]; !linked {
			d.real = path.Join(parent.real, path.Base(name))
		}
	}
	entries, err := list(x.fsys, name)
	if err != nil {
		return nil, err
	}
	d.Files = make([]string, 0, len(entries))
	for _, e := range entries {
		switch base, mode := e.Name(), e.Type(); {
		case strings.HasPrefix(base, "._") || base == "__MACOSX": // Finder's resource forks
		case mode.IsDir():
			d.Dirs = append(d.Dirs, base)
		case mode.IsRegular():
			d.Files = append(d.Files, base)
		case mode&(fs.ModeSymlink|fs.ModeIrregular) != 0: // a Windows junction is irregular
			x.addLink(d, base)
		}
	}
	return d, nil
}

func list(fsys fs.FS, name string) ([]fs.DirEntry, error) {
	if f, ok := fsys.(folder); ok {
		return f.list(name)
	}
	return fs.ReadDir(fsys, name)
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
	d.once.Do(func() {
		d.last = make(map[string]int32, len(d.Files)+len(d.Dirs))
		d.chain = make([]int32, 1, 1+len(d.Files)+len(d.Dirs))
		for _, names := range [][]string{d.Files, d.Dirs} {
			for _, name := range names {
				key := stem(name)
				d.chain = append(d.chain, d.last[key])
				d.last[key] = int32(len(d.chain) - 1)
			}
		}
	})
	for at := d.last[stem(base)]; at != 0; at = d.chain[at] {
		if i := int(at - 1); i < len(d.Files) {
			files = append(files, d.Files[i])
		} else {
			dirs = append(dirs, d.Dirs[i-len(d.Files)])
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
