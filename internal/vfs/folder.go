package vfs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// folder holds no handle, so the folder can be replaced while it is mounted.
type folder struct {
	dir    string // absolute
	follow bool
}

// Folder returns a folder on disk. Unless followLinks is set, it opens nothing outside it.
func Folder(dir string, followLinks bool) (fs.FS, error) {
	dir, err := filepath.Abs(dir)
	return folder{dir, followLinks}, err
}

// locate takes names that are not UTF-8, which fs.ValidPath does not.
func (f folder) locate(name string) (string, error) {
	if !filepath.IsLocal(name) {
		return "", &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return filepath.Join(f.dir, name), nil
}

func (f folder) Open(name string) (fs.File, error) {
	file, err := f.open(name)
	if err != nil {
		return nil, err
	}
	return file, nil
}

func (f folder) open(name string) (*os.File, error) {
	full, err := f.locate(name)
	if err != nil {
		return nil, err
	}
	if file := openLinkless(full); file != nil {
		return file, nil
	}
	if f.follow {
		return os.Open(full)
	}
	file, err := os.OpenInRoot(f.dir, name)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	// os.Root also refuses a link that is absolute, or that leaves and comes back.
	switch target, linkErr := f.target(name); {
	case linkErr != nil:
		return nil, err
	case outside(target):
		return nil, leadsOutside(name)
	default:
		return os.OpenInRoot(f.dir, target)
	}
}

func (f folder) Stat(name string) (fs.FileInfo, error) {
	full, err := f.locate(name)
	if err != nil {
		return nil, err
	}
	return os.Stat(full)
}

// Sub keeps the faster ways of a folder, which fs.Sub would hide.
func (f folder) Sub(name string) (fs.FS, error) {
	target, err := f.target(name)
	if err == nil && outside(target) && !f.follow {
		err = leadsOutside(name)
	}
	return folder{filepath.Join(f.dir, name), f.follow}, err
}

// list avoids os.Root, in which reading a folder costs a system call for each
// file. Its caller has checked every link on the way.
func (f folder) list(name string) ([]fs.DirEntry, error) {
	dir, err := os.Open(filepath.Join(f.dir, name))
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.ReadDir(-1)
}

// target returns the slash path from f to where name really is.
func (f folder) target(name string) (string, error) {
	root, err := filepath.EvalSymlinks(f.dir)
	if err != nil {
		return "", err
	}
	full, err := filepath.EvalSymlinks(filepath.Join(root, name))
	if err != nil {
		return "", err
	}
	if rel, err := filepath.Rel(root, full); err == nil {
		return filepath.ToSlash(rel), nil
	}
	return "../" + filepath.ToSlash(full), nil // on another drive
}
