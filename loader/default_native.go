//go:build !js

package loader

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func defaultLocation() (string, error) {
	var dirs []string
	if exe, err := os.Executable(); err == nil {
		dirs = append(dirs, filepath.Dir(exe))
		if target, err := filepath.EvalSymlinks(exe); err == nil {
			dirs = append(dirs, filepath.Dir(target))
		}
	}
	if wd, err := os.Getwd(); err == nil {
		dirs = append(dirs, wd, moduleRoot(wd))
	}
	dirs = slices.Compact(dirs)
	for _, dir := range dirs {
		for _, name := range []string{"assets", "assets.bpkg"} {
			location := filepath.Join(dir, name)
			if info, err := os.Stat(location); err == nil && info.IsDir() == (name == "assets") {
				return location, nil
			}
		}
	}
	return "", fmt.Errorf("there is no assets folder or assets.bpkg in %s", strings.Join(dirs, " or "))
}

// moduleRoot returns the nearest folder with a go.mod, from start upwards, or else start.
func moduleRoot(start string) string {
	for dir := start; ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return start
		}
	}
}
