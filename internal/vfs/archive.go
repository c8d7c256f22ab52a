package vfs

import (
	"io"
	"io/fs"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/satchel/satchel/formats"
)

// Archive is the files of a zip, tar or WAA file as an [fs.FS]. Folders are
// implied by the names in them; they can be listed, unsorted, but not opened.
// Of two files with one name the later counts.
type Archive struct {
	root     *member
	open     func(at, size int64) (io.ReadSeekCloser, error)
	limits   formats.Limits
	dirs     map[string]*member // by the prefix that their files were added with
	spare    []member           // allocated in bulk
	hasLinks bool
}

// member is a file, link or folder. It is its own fs.DirEntry and fs.FileInfo.
type member struct {
	name     string
	at, size int64
	*special // nil for a file
}

type special struct {
	link     string // "" for a folder
	children []fs.DirEntry
	once     sync.Once
	byName   map[string]*member
}

// NewArchive returns an empty archive. open is given what [Archive.Add] was.
func NewArchive(limits formats.Limits, open func(at, size int64) (io.ReadSeekCloser, error)) *Archive {
	root := &member{name: ".", special: &special{}}
	return &Archive{root: root, open: open, limits: limits, dirs: map[string]*member{"": root}}
}

// Add adds a file, or a symbolic link if link is not "". It must not be called once a is in use.
func (a *Archive) Add(name string, at, size int64, link string) error {
	if strings.IndexByte(name, '\\') >= 0 {
		name = strings.ReplaceAll(name, `\`, "/")
	}
	prefix, base := path.Split(name)
	if base == "" || base == "." {
		return nil // a folder's own entry
	}
	dir := a.dirs[prefix]
	if dir == nil || base == ".." {
		clean := path.Clean(strings.TrimLeft(name, "/"))
		if outside(clean) || base == ".." {
			return Faultf("the entry %q lies outside the archive", name)
		}
		if err := a.limits.CheckNesting(strings.Count(clean, "/")); err != nil {
			return err
		}
		dir = a.dir(strings.TrimSuffix(clean, base))
		a.dirs[prefix] = dir
	}
	if len(a.spare) == 0 {
		a.spare = make([]member, 128)
	}
	m := &a.spare[0]
	*m, a.spare = member{name: base, at: at, size: size}, a.spare[1:]
	if link != "" {
		m.special, a.hasLinks = &special{link: link}, true
	}
	dir.children = append(dir.children, m)
	return nil
}

// dir makes the folder for a clean prefix, which ends in a slash.
func (a *Archive) dir(prefix string) *member {
	d := a.dirs[prefix]
	if d == nil {
		above, base := path.Split(prefix[:len(prefix)-1])
		d = &member{name: base, special: &special{}}
		parent := a.dir(above)
		a.dirs[prefix], parent.children = d, append(parent.children, d)
	}
	return d
}

func (m *member) child(name string) *member {
	if m == nil || !m.IsDir() {
		return nil
	}
	m.once.Do(func() {
		m.byName = make(map[string]*member, len(m.children))
		for _, c := range m.children {
			m.byName[c.Name()] = c.(*member)
		}
	})
	return m.byName[name]
}

func (a *Archive) find(name string, follow bool) (*member, error) {
	if follow && a.hasLinks {
		to, err := target(a, name)
		if err != nil {
			return nil, err
		}
		name = to
	}
	m := a.root
	if name != "." {
		for element := range strings.SplitSeq(name, "/") {
			m = m.child(element)
		}
	}
	if m == nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return m, nil
}

// findKind is find for a folder if dir is set, and else for a file.
func (a *Archive) findKind(name string, dir bool) (*member, error) {
	m, err := a.find(name, true)
	if err == nil && m.IsDir() != dir {
		return nil, Faultf("%s: one name is both a file and a folder", name)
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

// ReadDir returns a folder's entries as they were added, in a slice that is shared.
func (a *Archive) ReadDir(name string) ([]fs.DirEntry, error) {
	m, err := a.findKind(name, true)
	if err != nil {
		return nil, err
	}
	return m.children, nil
}

// Sub returns one of a's folders.
func (a *Archive) Sub(name string) (fs.FS, error) {
	m, err := a.findKind(name, true)
	return &Archive{root: m, open: a.open, hasLinks: a.hasLinks}, err
}

// Stat describes a file or folder.
func (a *Archive) Stat(name string) (fs.FileInfo, error) { return a.find(name, true) }

// Lstat describes a file, folder or link, whose path has no link in it.
func (a *Archive) Lstat(name string) (fs.FileInfo, error) { return a.find(name, false) }

// ReadLink returns a link's target.
func (a *Archive) ReadLink(name string) (string, error) {
	if m, err := a.find(name, false); err == nil && m.Type() == fs.ModeSymlink {
		return m.link, nil
	}
	return "", &fs.PathError{Op: "readlink", Path: name, Err: fs.ErrInvalid}
}

type openMember struct {
	io.ReadSeekCloser
	info *member
}

func (f openMember) Stat() (fs.FileInfo, error) { return f.info, nil }

func (m *member) Name() string               { return m.name }
func (m *member) Size() int64                { return m.size }
func (m *member) IsDir() bool                { return m.special != nil && m.link == "" }
func (m *member) Mode() fs.FileMode          { return m.Type() | 0o444 }
func (m *member) ModTime() time.Time         { return time.Time{} }
func (m *member) Sys() any                   { return nil }
func (m *member) Info() (fs.FileInfo, error) { return m, nil }

func (m *member) Type() fs.FileMode {
	switch {
	case m.special == nil:
		return 0
	case m.link == "":
		return fs.ModeDir
	}
	return fs.ModeSymlink
}
