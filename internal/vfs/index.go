package vfs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/parallel"
)

// Index is a file system whose folders are read once, when first needed. It
// keeps symbolic links from leading outside. It is safe for concurrent use.
type Index struct {
	FollowLinks bool
	Limits      formats.Limits
	// Guard, if not nil, wraps each stream with a check of its content.
	Guard func(name string, r io.ReadSeekCloser) (io.ReadSeekCloser, error)

	fsys fs.FS
	dirs atomic.Pointer[sync.Map] // path to *Dir
}

// NewIndex returns an index of fsys, or fsys itself if that is one.
func NewIndex(fsys fs.FS, limits formats.Limits, followLinks bool) *Index {
	switch fsys := fsys.(type) {
	case *Index:
		return fsys
	case folder:
		followLinks = fsys.follow
	}
	x := &Index{fsys: fsys, Limits: limits, FollowLinks: followLinks}
	x.Forget()
	return x
}

// Forget drops all that x has read, for when files have changed.
func (x *Index) Forget() { x.dirs.Store(new(sync.Map)) }

// Folder returns an index of one of x's folders.
func (x *Index) Folder(name string) (*Index, error) {
	if name == "." {
		return x, nil
	}
	if err := x.allowed(name); err != nil {
		return nil, err
	}
	sub, err := fs.Sub(x.fsys, name)
	return NewIndex(sub, x.Limits, x.FollowLinks), err
}

// Dir returns the folder with exactly this path.
func (x *Index) Dir(name string) (*Dir, error) {
	known := x.dirs.Load() // what is read during a Forget is forgotten too
	if d, ok := known.Load(name); ok {
		return d.(*Dir), nil
	}
	var parent *Dir
	if name != "." {
		var err error
		if parent, err = x.parent(name); err != nil {
			return nil, err
		}
	}
	d, err := x.read(name, parent)
	if err != nil {
		return nil, err
	}
	first, _ := known.LoadOrStore(name, d)
	return first.(*Dir), nil
}

// parent returns the folder that name is in, unless name may not be reached.
func (x *Index) parent(name string) (*Dir, error) {
	if outside(name) || path.IsAbs(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	d, err := x.Dir(path.Dir(name))
	if err != nil {
		return nil, err
	}
	return d, d.barred[path.Base(name)]
}

func (x *Index) allowed(name string) error {
	_, err := x.parent(name)
	return err
}

// Dirs returns every folder that a clean path spells, an exact match first.
func (x *Index) Dirs(name string) ([]*Dir, error) {
	root, err := x.Dir(".")
	if err != nil || name == "." {
		return []*Dir{root}, err
	}
	level := []*Dir{root}
	for element := range strings.SplitSeq(name, "/") {
		var next []*Dir
		for _, d := range level {
			files, dirs := d.Alike(element)
			for _, base := range spelled(files, element) {
				if err := d.barred[base]; err != nil {
					return nil, err
				}
			}
			for _, base := range spelled(dirs, element) {
				sub, err := x.Dir(d.Join(base))
				if err != nil {
					return nil, err
				}
				next = append(next, sub)
			}
		}
		level = next
	}
	return level, nil
}

// Find returns the path of the file that a clean path spells.
func (x *Index) Find(name string) (string, error) {
	dirs, err := x.Dirs(path.Dir(name))
	if err != nil {
		return "", err
	}
	for _, d := range dirs {
		if base, ok := d.Find(path.Base(name)); ok {
			return d.Join(base), nil
		}
	}
	return "", &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}

// Walk returns every folder but those that skip names, and the faults of any that cannot be read.
func (x *Index) Walk(skip ...string) (all []*Dir, faults []error, err error) {
	var count int64
	for level, depth := []string{"."}, 0; len(level) > 0; depth++ {
		dirs, errs := make([]*Dir, len(level)), make([]error, len(level))
		err := parallel.For(len(level), func(i int) error {
			if dirs[i], errs[i] = x.Dir(level[i]); depth > 0 && Lasting(errs[i]) {
				return nil
			}
			return errs[i]
		})
		if err != nil {
			return nil, nil, err
		}
		level = nil
		for i, d := range dirs {
			if d == nil {
				faults = append(faults, errs[i])
				continue
			}
			all, count = append(all, d), count+int64(len(d.Files)+len(d.links))
			for _, base := range d.Dirs {
				if !slices.Contains(skip, base) {
					level = append(level, d.Join(base))
				}
			}
		}
		if err := errors.Join(x.Limits.CheckEntries(count), x.Limits.CheckNesting(depth)); err != nil {
			return nil, nil, err
		}
	}
	return all, faults, nil
}

// Open opens the file with exactly this path.
func (x *Index) Open(name string) (fs.File, error) {
	if err := x.allowed(name); err != nil {
		return nil, err
	}
	return x.fsys.Open(name)
}

// Stat describes the file with exactly this path.
func (x *Index) Stat(name string) (fs.FileInfo, error) {
	if err := x.allowed(name); err != nil {
		return nil, err
	}
	return fs.Stat(x.fsys, name)
}

// Stream opens a file so that it can seek.
func (x *Index) Stream(name string) (io.ReadSeekCloser, error) {
	f, err := x.Open(name)
	if err != nil {
		return nil, err
	}
	r, ok := f.(io.ReadSeekCloser)
	if !ok {
		info, err := f.Stat()
		if err != nil {
			return nil, errors.Join(err, f.Close())
		}
		r = &rewinder{r: f, size: info.Size(), open: func() (io.ReadCloser, error) { return x.Open(name) }}
	}
	if x.Guard == nil {
		return r, nil
	}
	guarded, err := x.Guard(name, r)
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return guarded, nil
}

// ReadFile returns a file's bytes, within the limits.
func (x *Index) ReadFile(name string) ([]byte, error) {
	r, err := x.Stream(name)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	var data []byte
	size, err := Size(r)
	if err == nil {
		data, err = formats.ReadAll(r, size, nil, x.Limits)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return data, nil
}
