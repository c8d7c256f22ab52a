package build

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/fres"
)

// inputs are files that must not be overwritten.
type inputs map[string]os.FileInfo

// inputsAt returns the files at locations, with the other half of each batch.
func inputsAt(locations []string) inputs {
	all := inputs{}
	for _, location := range locations {
		other := ""
		switch extension(location) {
		case ".cpkg":
			other = withExt(location, ".fres")
		case ".fres":
			other = describedFile(location)
		}
		for _, file := range []string{location, other} {
			if info, err := os.Stat(file); err == nil {
				all[file] = info
			}
		}
	}
	return all
}

// protect returns an error if path is one of the inputs, by any name.
func (all inputs) protect(path string) error {
	target, err := os.Stat(path)
	if err != nil {
		return nil // nothing is there to lose
	}
	for input, info := range all {
		if os.SameFile(info, target) {
			return fmt.Errorf("that would overwrite the input %s; choose another output", input)
		}
	}
	return nil
}

// describedFile returns the path of a descriptor's data file, or "".
func describedFile(descriptor string) string {
	dir, name := filepath.Split(descriptor)
	library, err := fres.Load(os.DirFS(filepath.Clean(dir)), name, formats.Limits{})
	if err != nil {
		return ""
	}
	defer library.Close()
	return filepath.Join(dir, library.DataFile)
}

func describes(descriptor, file string) bool {
	described := describedFile(descriptor)
	return described != "" && canonical(described) == canonical(file)
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

func withExt(path, ext string) string { return strings.TrimSuffix(path, filepath.Ext(path)) + ext }

// inside returns path as a slash path from folder, if it lies there.
func inside(folder, path string) (string, bool) {
	rel, err := filepath.Rel(canonical(folder), canonical(path))
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// canonical returns path made absolute, with the links resolved in as much of it as exists.
func canonical(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(canonical(dir), filepath.Base(path))
	}
	return path
}
