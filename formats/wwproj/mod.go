package wwproj

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/tree"
	"github.com/satchel/satchel/internal/vfs"
)

// filesDir holds the replacements, beside the project.
const filesDir = "files"

// mod is the replacement files as a tree, each under the name of the asset that it stands for.
type mod struct {
	formats.Container
	files  *tree.Tree
	faults []error
}

// Open reads a project as a mod. Its replacements are in dir, the project's
// folder: at the path that the project gives, or else in files/ under that
// path's last element. An asset's other strings are its tags.
//
// An asset whose replacement is missing has no entry, so the original shows
// through, and is among the container's warnings.
func Open(data []byte, dir fs.FS, limits formats.Limits) (formats.Container, error) {
	p, err := Parse(data, limits)
	if err != nil {
		return nil, err
	}
	m, folder := &mod{}, vfs.NewIndex(dir, limits, false)
	assets := p.assets()
	archive := vfs.NewArchive(limits, func(at, _ int64) (io.ReadSeekCloser, error) { return folder.Stream(assets[at].file) })
	tags := map[string][]string{}
	for i, a := range assets {
		faults, err := a.locate(folder)
		if err == nil && a.file != "" {
			err, tags[a.key] = archive.Add(a.key, int64(i), a.size, ""), a.tags
		}
		if err != nil && !vfs.Lasting(err) {
			return nil, fmt.Errorf("%s: %w", a.key, err)
		} else if err != nil {
			faults = append(faults, err)
		}
		for _, fault := range faults {
			m.faults = append(m.faults, fmt.Errorf("%s: %w", a.key, fault))
		}
	}
	m.files, err = tree.Open(archive, tree.Options{Limits: limits, Annotate: func(name string, e *formats.Entry) error {
		e.Tags = slices.Compact(slices.Sorted(slices.Values(slices.Concat(e.Tags, tags[name]))))
		return nil
	}})
	if err != nil {
		return nil, err
	}
	m.Container = m.files
	return m, nil
}

func (m *mod) Entries() ([]formats.Entry, error) { return m.files.Entries() }
func (m *mod) Verify() []error                   { return slices.Concat(m.faults, m.files.Verify()) }

func (m *mod) About() formats.About {
	return formats.About{Warnings: slices.Concat(m.faults, m.files.About().Warnings)}
}

// asset is all that a project says of one key.
type asset struct {
	key     string
	strings []string
	real    bool // its first string is sure to be a path

	file string // the replacement, or ""
	size int64
	tags []string
}

// assets gathers the changes by key, and passes over those that WebWorks would.
func (p *Project) assets() []*asset {
	var all []*asset
	byKey := map[string]*asset{}
	for i := range p.Changes {
		c := &p.Changes[i]
		if strings.TrimSpace(c.Associated) == "" || p.Layout == Real && !c.knownMarker() {
			continue
		}
		key := c.Key()
		if byKey[key] == nil {
			byKey[key] = &asset{key: key, real: p.Layout == Real}
			all = append(all, byKey[key])
		}
		byKey[key].strings = append(byKey[key].strings, c.Associated)
	}
	return all
}

// looksLikePath tells a missing file from a tag: it is absolute, has a backslash, or ends in an extension.
var looksLikePath = regexp.MustCompile(`^/|^[A-Za-z]:/|\\|\S\.[A-Za-z][A-Za-z0-9]{1,7}$`).MatchString

// locate sorts a's strings into its replacement, its tags, and faults.
func (a *asset) locate(folder *vfs.Index) (faults []error, err error) {
	if a.key == "." {
		return []error{errors.New("an asset has no name")}, nil
	}
	for i, text := range a.strings {
		file, err := replacement(folder, text)
		switch {
		case err == nil && (a.file == "" || a.file == file):
			a.file = file
		case err == nil:
			faults = append(faults, fmt.Errorf("it has two replacements, %q and %q; the first is used", a.file, file))
		case !vfs.Lasting(err):
			return nil, err
		case !errors.Is(err, fs.ErrNotExist):
			faults = append(faults, err)
		case looksLikePath(text) || a.real && i == 0:
			faults = append(faults, fmt.Errorf("its replacement %s is missing; put it in %s/ beside the project", text, filesDir))
		default:
			a.tags = append(a.tags, strings.TrimSpace(text))
		}
	}
	if a.file == "" {
		return faults, nil
	}
	info, err := folder.Stat(a.file)
	if err == nil {
		a.size = info.Size()
	}
	return faults, err
}

// replacement returns the file in folder that a string names, in any spelling.
func replacement(folder *vfs.Index, text string) (string, error) {
	name := formats.Clean(text)
	if !vfs.IsAbs(strings.ReplaceAll(text, `\`, "/")) && fs.ValidPath(name) {
		if file, err := folder.Find(name); !errors.Is(err, fs.ErrNotExist) {
			return file, err
		}
	}
	return folder.Find(filesDir + "/" + path.Base(name))
}
