package vfs

import (
	"io"
	"io/fs"
	"path"
	"strings"
	"time"

	"github.com/satchel/satchel/formats"
)

// Archive is the files of a zip, tar or WAA file, for an [Index] to read. Folders
// are implied by the names in them. Of two files with one name the later counts.
type Archive struct {
	root     *shelf
	open     func(at, size int64) (io.ReadSeekCloser, error)
	limits   formats.Limits
	shelves  map[string]*shelf // by the prefix that their files were added with
	hasLinks bool
}

// shelf is a folder in an archive.
type shelf struct {
	files  []string
	spans  []span // of the files
	byName table
	dirs   map[string]*shelf
	links  map[string]string
}

type span struct{ at, size int64 }

// NewArchive returns an empty archive. open is given what [Archive.Add] was.
func NewArchive(limits formats.Limits, open func(at, size int64) (io.ReadSeekCloser, error)) *Archive {
	return &Archive{root: &shelf{}, open: open, limits: limits, shelves: map[string]*shelf{}}
}

// Add adds a file, or a symbolic link if link is not "". It must not be called once a is in use.
func (a *Archive) Add(name string, at, size int64, link string) error {
	if strings.IndexByte(name, '\\') >= 0 {
		name = strings.ReplaceAll(name, `\`, "/")
	}
	prefix, base := path.Split(name)
	if base == "" || base == "." || Hidden(base) { // a folder's own entry has no base
		return nil
	}
	s := a.shelves[prefix]
	if s == nil || base == ".." {
		dir := path.Clean(strings.TrimLeft(prefix, "/"))
		if outside(dir) || base == ".." {
			return Faultf("the entry %q lies outside the archive", name)
		}
		if err := a.limits.CheckNesting(strings.Count(dir, "/")); err != nil {
			return err
		}
		s = a.root.make(dir)
		a.shelves[prefix] = s
	}
	if link == "" {
		s.files, s.spans = append(s.files, base), append(s.spans, span{at, size})
		return nil
	}
	if s.links == nil {
		s.links = map[string]string{}
	}
	s.links[base], a.hasLinks = link, true
	return nil
}

// make returns the folder at a clean path.
func (s *shelf) make(dir string) *shelf {
	if dir == "." {
		return s
	}
	for element := range strings.SplitSeq(dir, "/") {
		if s.dirs == nil {
			s.dirs = map[string]*shelf{}
		}
		if s.dirs[element] == nil {
			s.dirs[element] = &shelf{}
		}
		s = s.dirs[element]
	}
	return s
}

// member is a file, link or folder, and its own fs.FileInfo.
type member struct {
	name string
	span
	link  string
	shelf *shelf
}

// child prefers a folder to a file of the same name, which is how some tools record the folder.
func (s *shelf) child(name string) (member, bool) {
	m := member{name: name, shelf: s.dirs[name], link: s.links[name]}
	if m.shelf != nil || m.link != "" {
		return m, true
	}
	for i := range s.byName.find(name, len(s.files), func(i int) string { return s.files[i] }) {
		m.span = s.spans[i]
		return m, true
	}
	return m, false
}

func (a *Archive) find(name string, follow bool) (m member, err error) {
	if follow && a.hasLinks {
		if name, err = target(a, name); err != nil {
			return m, err
		}
	}
	if m = (member{name: ".", shelf: a.root}); name == "." {
		return m, nil
	}
	for element := range strings.SplitSeq(name, "/") {
		ok := m.IsDir()
		if ok {
			m, ok = m.shelf.child(element)
		}
		if !ok {
			return m, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
		}
	}
	return m, nil
}

// findKind is find for a folder if dir is set, and else for a file.
func (a *Archive) findKind(name string, dir bool) (member, error) {
	m, err := a.find(name, true)
	if err == nil && m.IsDir() != dir {
		err = Faultf("%s: one name is both a file and a folder", name)
	}
	return m, err
}

// Open opens a file, which can seek.
func (a *Archive) Open(name string) (fs.File, error) {
	m, err := a.findKind(name, false)
	if err != nil {
		return nil, err
	}
	r, err := a.open(m.at, m.size)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return openMember{r, m}, nil
}

func (a *Archive) list(name string) (listing, error) {
	m, err := a.findKind(name, true)
	if err != nil {
		return listing{}, err
	}
	l := listing{files: m.shelf.files}
	for base := range m.shelf.dirs {
		l.add(base, fs.ModeDir)
	}
	for base := range m.shelf.links {
		if m.shelf.dirs[base] == nil {
			l.add(base, fs.ModeSymlink)
		}
	}
	return l, nil
}

// Sub returns one of a's folders.
func (a *Archive) Sub(name string) (fs.FS, error) {
	m, err := a.findKind(name, true)
	return &Archive{root: m.shelf, open: a.open, hasLinks: a.hasLinks}, err
}

// Stat describes a file or folder.
func (a *Archive) Stat(name string) (fs.FileInfo, error) { return a.find(name, true) }

// Lstat describes a file, folder or link, whose path has no link in it.
func (a *Archive) Lstat(name string) (fs.FileInfo, error) { return a.find(name, false) }

// ReadLink returns a link's target.
func (a *Archive) ReadLink(name string) (string, error) {
	m, err := a.find(name, false)
	return m.link, err
}

type openMember struct {
	io.ReadSeekCloser
	info member
}

func (f openMember) Stat() (fs.FileInfo, error) { return f.info, nil }

func (m member) Name() string       { return m.name }
func (m member) Size() int64        { return m.size }
func (m member) IsDir() bool        { return m.shelf != nil }
func (m member) ModTime() time.Time { return time.Time{} }
func (m member) Sys() any           { return nil }

func (m member) Mode() fs.FileMode {
	switch {
	case m.IsDir():
		return fs.ModeDir | 0o555
	case m.link != "":
		return fs.ModeSymlink | 0o444
	}
	return 0o444
}
