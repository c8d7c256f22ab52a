// Package container opens whatever can be mounted, and tells the kinds apart.
package container

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/tree"
	"github.com/satchel/satchel/internal/vfs"
)

// Options apply to every kind of container. The zero value is right for a shipped game.
type Options struct {
	Limits      formats.Limits
	FollowLinks bool   // follow symbolic links that lead outside what is mounted
	CacheDir    string // for a container that keeps files of its own
}

// Open opens a folder or a container file. Its errors name the location.
func Open(location string, o Options) (formats.Container, error) {
	info, err := os.Stat(location)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return named(location)(openOnDisk(location, info, o))
	}
	dir, err := vfs.Folder(location, o.FollowLinks)
	if err != nil {
		return nil, err
	}
	return named(location)(OpenFS(dir, o))
}

func openOnDisk(location string, info fs.FileInfo, o Options) (formats.Container, error) {
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is neither a file nor a folder")
	}
	// A link that the caller named is followed, and the companions are beside its target.
	target, err := filepath.EvalSymlinks(location)
	if err != nil || filepath.Base(target) != filepath.Base(location) { // another name may not tell the kind
		target = location
	}
	dir, err := vfs.Folder(filepath.Dir(target), o.FollowLinks)
	if err != nil {
		return nil, err
	}
	// Unlike os.Open, a root lets Windows replace the file while it is open, as a rebuild must.
	f, err := os.OpenInRoot(filepath.Dir(target), filepath.Base(target))
	if err != nil {
		f, err = os.Open(target) // a link, or in a folder that cannot be listed
	}
	if err != nil {
		return nil, err
	}
	return openOwned(File{Name: filepath.Base(target), Reader: f, Size: info.Size(), Dir: dir, Path: target}, f, o)
}

// OpenFS opens a file system: a Walgelijk package if it is laid out as one, and else a tree of files.
func OpenFS(fsys fs.FS, o Options) (formats.Container, error) {
	files := vfs.NewIndex(fsys, o.Limits, o.FollowLinks)
	if c, err := openPackage(files, o); c != nil || err != nil {
		return c, err
	}
	return result(tree.Open(files, tree.Options{Limits: o.Limits}))
}

// OpenFile opens a container file inside a file system, such as an embedded pack.
func OpenFile(fsys fs.FS, name string, o Options) (formats.Container, error) {
	dir, err := vfs.NewIndex(fsys, o.Limits, o.FollowLinks).Folder(path.Dir(name))
	if err != nil {
		return named(name)(nil, err)
	}
	r, err := dir.Stream(path.Base(name))
	if err != nil {
		return named(name)(nil, err)
	}
	size, err := vfs.Size(r)
	if err != nil {
		return named(name)(nil, errors.Join(err, r.Close()))
	}
	return named(name)(openOwned(File{Name: path.Base(name), Reader: vfs.ReaderAt(r), Size: size, Dir: dir}, r, o))
}

// OpenReader opens a container that is whole in one file. Its kind is told by
// content, and then by name's extension. Closing the container does not close r.
func OpenReader(name string, r io.ReaderAt, size int64, o Options) (formats.Container, error) {
	return named(name)(openOwned(File{Name: path.Base(formats.Clean(name)), Reader: r, Size: size}, io.NopCloser(nil), o))
}

// named returns a function that puts location in front of an error.
func named(location string) func(formats.Container, error) (formats.Container, error) {
	return func(c formats.Container, err error) (formats.Container, error) {
		if err != nil {
			return nil, fmt.Errorf("%s: %w", location, err)
		}
		return c, nil
	}
}

// result keeps a nil pointer from becoming a container that is not nil.
func result[C formats.Container](c C, err error) (formats.Container, error) {
	if err != nil {
		return nil, err
	}
	return c, nil
}
