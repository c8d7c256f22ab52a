package build

import (
	"path/filepath"
	"strings"
)

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

func withExt(path, ext string) string { return strings.TrimSuffix(path, filepath.Ext(path)) + ext }

const outside = ".."

// relative returns path as a slash path from folder, or outside.
func relative(folder, path string) string {
	rel, err := filepath.Rel(canonical(folder), canonical(path))
	if err != nil || !filepath.IsLocal(rel) {
		return outside
	}
	return filepath.ToSlash(rel)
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
