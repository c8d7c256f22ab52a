package build

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// inputs are files that must not be overwritten.
type inputs map[string]os.FileInfo

// inputsAt returns the files at locations, with the other half of each batch.
func inputsAt(locations []string) inputs {
	all := inputs{}
	for _, location := range locations {
		files := []string{location}
		switch extension(location) {
		case ".cpkg":
			files = append(files, withExt(location, ".fres"))
		case ".fres":
			files = append(files, describedFile(location))
		}
		for _, file := range files {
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

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

func withExt(path, ext string) string { return strings.TrimSuffix(path, filepath.Ext(path)) + ext }

// inside returns path as a slash path from folder, or ".." if it lies elsewhere.
func inside(folder, path string) (string, bool) {
	rel, err := filepath.Rel(canonical(folder), canonical(path))
	if err != nil || !filepath.IsLocal(rel) {
		return "..", false
	}
	return filepath.ToSlash(rel), true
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
