package loader

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/sorting"
	"github.com/satchel/satchel/resolve"
)

// Open opens the file that a key means, or a folder of keys. A file can seek,
// and streams unless it is cooked: a cooked texture comes back as PNG, a mesh as OBJ.
// name must satisfy [fs.ValidPath].
func (m *Manager) Open(name string) (fs.File, error) {
	return viewPath(m, name, func(v *view) (fs.File, error) {
		f, err := v.Resolve(name)
		if err == nil && f.Part == "" {
			return v.open(&f, name)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		inside, listErr := v.Under(name)
		if len(inside) > 0 || name == "." || listErr != nil {
			return &folder{info: fileInfo{name: path.Base(name), dir: true}, m: m, path: name, inside: inside}, listErr
		}
		if err == nil {
			err = fs.ErrNotExist // a part is no file
		}
		return nil, err
	})
}

// ReadFile is [fs.ReadFile], in one read.
func (m *Manager) ReadFile(name string) ([]byte, error) {
	return viewPath(m, name, func(v *view) ([]byte, error) {
		f, err := v.Resolve(name)
		if err != nil {
			return nil, err
		}
		if f.Part != "" {
			return nil, fs.ErrNotExist
		}
		return v.ordinary(&f)
	})
}

// OpenAll opens every mount's and locale's version of a file, from the one that
// counts least to the one that Open gives, so that a game can merge string tables.
func (m *Manager) OpenAll(key string) ([]fs.File, error) {
	return inspect(m, key, func(v *view, _ *file) ([]fs.File, error) {
		versions, err := v.Versions(key)
		var files []fs.File
		for i := 0; i < len(versions) && err == nil; i++ {
			var f fs.File
			if f, err = v.open(&versions[i], versions[i].Name()); err == nil {
				files = append(files, f)
			}
		}
		if err != nil {
			for _, f := range files {
				_ = f.Close() // the first error is the one to tell
			}
			return nil, err
		}
		return files, nil
	})
}

func viewPath[T any](m *Manager, name string, do func(*view) (T, error)) (opened T, err error) {
	if !fs.ValidPath(name) {
		err = fs.ErrInvalid
	} else if strings.Contains(name, `\`) {
		err = fs.ErrNotExist // io/fs forbids reading it as a separator
	} else if opened, err = attempt(m.newRequest(m.ctx), func(s scope) (T, error) { return do(s.view) }); err == nil {
		return opened, nil
	}
	var none T
	return none, &fs.PathError{Op: "open", Path: name, Err: err}
}

// ordinary returns an entry's bytes as a file that other programs can read.
func (v *view) ordinary(f *resolve.Found) ([]byte, error) {
	data, err := f.Read(nil)
	if err == nil {
		_, data, err = formats.Uncook(f.Entry, data, v.Limits)
	}
	return data, err
}

func (v *view) open(f *resolve.Found, name string) (fs.File, error) {
	info := fileInfo{name: path.Base(name), size: f.Size}
	if !f.Cooked {
		r, err := v.mountOf(f).stream(f)
		if err != nil {
			return nil, err
		}
		return &openFile{r, info}, nil
	}
	data, err := v.ordinary(f)
	if err != nil {
		return nil, err
	}
	info.size = int64(len(data))
	return &openFile{&stream{bytes.NewReader(data), func() error { return nil }}, info}, nil
}

type openFile struct {
	io.ReadSeekCloser
	info fileInfo
}

func (f *openFile) Stat() (fs.FileInfo, error) { return f.info, nil }

type fileInfo struct {
	name string
	size int64
	dir  bool
}

func (i fileInfo) Name() string     { return i.name }
func (i fileInfo) Size() int64      { return i.size }
func (i fileInfo) IsDir() bool      { return i.dir }
func (fileInfo) ModTime() time.Time { return time.Time{} }
func (fileInfo) Sys() any           { return nil }

func (i fileInfo) Mode() fs.FileMode {
	if i.dir {
		return fs.ModeDir | 0o555
	}
	return 0o444
}

// folder is an open folder of keys.
type folder struct {
	info   fileInfo
	m      *Manager
	path   string
	inside []resolve.Found // at any depth; nil once listed
	unread []fs.DirEntry
}

func (d *folder) Stat() (fs.FileInfo, error) { return d.info, nil }
func (d *folder) Close() error               { return nil }

func (d *folder) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: d.path, Err: errors.New("is a folder")}
}

func (d *folder) ReadDir(n int) ([]fs.DirEntry, error) {
	if d.inside != nil {
		d.unread, d.inside = d.children(), nil
	}
	if n > 0 && len(d.unread) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(d.unread) {
		n = len(d.unread)
	}
	read := d.unread[:n:n]
	d.unread = d.unread[n:]
	return read, nil
}

// children lists a subfolder once, however its files spell it, and not at all
// if a file has its name, since that is what Open would give.
func (d *folder) children() []fs.DirEntry {
	depth := strings.Count(d.path, "/") + 1
	if d.path == "." {
		depth = 0
	}
	var children []fs.DirEntry
	taken := map[string]bool{}
	for i := range d.inside {
		f := &d.inside[i]
		parts := strings.SplitN(formats.Clean(f.Key), "/", depth+2)
		if len(parts) <= depth || !fs.ValidPath(parts[depth]) {
			continue
		}
		c := child{fileInfo: fileInfo{name: parts[depth], dir: len(parts) > depth+1}}
		folded := formats.Fold(c.name)
		if c.dir && taken[folded] {
			continue
		}
		if taken[folded] = true; !c.dir && f.Cooked {
			c.stat = func() (fs.FileInfo, error) { return fs.Stat(d.m, path.Join(d.path, c.name)) }
		} else if !c.dir {
			c.size = f.Size
		}
		children = append(children, c)
	}
	sorting.Stable(children, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return slices.CompactFunc(children, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() }) // of Art/a.png and art/a.png
}

type child struct {
	fileInfo
	stat func() (fs.FileInfo, error) // where the size takes uncooking to know
}

func (c child) Type() fs.FileMode { return c.Mode().Type() }

func (c child) Info() (fs.FileInfo, error) {
	if c.stat != nil {
		return c.stat()
	}
	return c.fileInfo, nil
}
