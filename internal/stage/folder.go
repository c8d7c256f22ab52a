package stage

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/satchel/satchel/formats"
)

// Folder is a folder to which files are added.
type Folder struct {
	Path string
	// Allow may refuse to replace a file that exists.
	Allow func(path string) error
}

// Write has fill put files, by slash path and from any goroutine. They move
// into place only once all are written and allowed. No name, and no link in
// the folder, leads outside it.
func (f Folder) Write(fill func(put func(name string, data []byte) error) error) error {
	if err := os.MkdirAll(f.Path, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(f.Path)
	if err != nil {
		return err
	}
	defer root.Close()
	sweep(f.Path, Infix)
	work, err := os.MkdirTemp(f.Path, Infix)
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)

	var (
		mu    sync.Mutex
		names []string // each is staged under its index
	)
	err = fill(func(name string, data []byte) error {
		name = filepath.FromSlash(name)
		if err := f.check(root, name); err != nil {
			return err
		}
		mu.Lock()
		staged := strconv.Itoa(len(names))
		names = append(names, name)
		mu.Unlock()
		return os.WriteFile(filepath.Join(work, staged), data, 0o666)
	})
	if err != nil {
		return err
	}
	var dirs []string
	for _, name := range names {
		dirs = append(dirs, filepath.Dir(name))
	}
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(dirs))) {
		if err := root.MkdirAll(dir, 0o777); err != nil {
			return err
		}
	}
	return moveAll(root, filepath.Base(work), names)
}

// check returns why name may not be written.
func (f Folder) check(root *os.Root, name string) error {
	switch info, err := root.Lstat(name); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.IsDir():
		return fmt.Errorf("%s is a folder", filepath.Join(f.Path, name))
	}
	return f.Allow(filepath.Join(f.Path, name))
}

// moveAll refuses to let one new file replace another, as it would where the file system ignores case.
func moveAll(root *os.Root, work string, names []string) error {
	alike := map[string]string{}
	for i, name := range names {
		if other, ok := alike[formats.Fold(name)]; ok && sameFile(root, name, other) {
			return fmt.Errorf("%s and %s are one name on this file system", other, name)
		}
		alike[formats.Fold(name)] = name
		if err := root.Rename(filepath.Join(work, strconv.Itoa(i)), name); err != nil {
			return err
		}
	}
	return nil
}

func sameFile(root *os.Root, a, b string) bool {
	first, _ := root.Lstat(a) // SameFile takes nil
	second, _ := root.Lstat(b)
	return os.SameFile(first, second)
}
