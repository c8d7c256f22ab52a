package build

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/container"
	"github.com/satchel/satchel/internal/stage"
	"github.com/satchel/satchel/internal/vfs"
)

// sourceFolder is a folder without its clutter and the files that a job writes.
// They are hidden beneath the container, since a descriptor that the last run
// wrote would otherwise put its stale entries in place of the files.
type sourceFolder struct {
	fs.FS
	dir     string
	hidden  map[string]bool // by slash path
	skipped func(path string)
}

func openFolder(dir string, o container.Options, hide []string, skipped func(string)) (formats.Container, error) {
	// The container bars the links that lead outside as it lists each folder.
	// Checking every open as well would take half the time of a rebuild.
	files, err := vfs.Folder(dir, true)
	if err != nil {
		return nil, err
	}
	f := sourceFolder{files, dir, map[string]bool{}, skipped}
	places := map[string]string{} // where each file's folder is in dir; a project's thousands of files share one
	for _, file := range hide {
		parent, base := filepath.Split(file)
		if _, ok := places[parent]; !ok {
			places[parent] = relative(dir, parent)
		}
		f.hidden[path.Join(places[parent], base)] = true
	}
	return container.OpenFS(f, o)
}

func (f sourceFolder) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(filepath.Join(f.dir, name))
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		skip := formats.IsClutter(e.Name()) || f.hidden[path.Join(name, e.Name())]
		if skip {
			f.skipped(filepath.Join(f.dir, name, e.Name()))
		}
		return skip || strings.Contains(e.Name(), stage.Infix)
	}), err
}

func (f sourceFolder) Stat(name string) (fs.FileInfo, error) { return fs.Stat(f.FS, name) }

func (f sourceFolder) Lstat(name string) (fs.FileInfo, error) {
	return os.Lstat(filepath.Join(f.dir, name))
}

// ReadLink gives a relative path, so that an absolute link is judged by where it leads.
func (f sourceFolder) ReadLink(name string) (string, error) {
	link := filepath.Join(f.dir, name)
	target, err := filepath.EvalSymlinks(link)
	if err != nil {
		return "", err
	}
	if rel, err := filepath.Rel(canonical(filepath.Dir(link)), canonical(target)); err == nil {
		return rel, nil
	}
	return target, nil // on another drive
}
