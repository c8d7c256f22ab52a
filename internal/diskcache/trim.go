//go:build !js

package diskcache

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// abandonedAfter is the age at which an unfinished file must be a dead process's.
const abandonedAfter = time.Hour

// trim counts the folder and, if it is over the bound, removes the least
// recently used files. It leaves an eighth free, so that it is not needed at every Put.
func (c *Cache) trim() {
	files := c.list()
	c.counted, c.found, c.written = true, 0, 0
	for _, f := range files {
		c.found += f.Size()
	}
	if c.found <= c.maxBytes {
		return
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, f := range files[:len(files)-1] {
		if c.found <= c.maxBytes-c.maxBytes/8 {
			break
		}
		_ = os.Remove(filepath.Join(c.dir, f.Name())) // another process may be reading or removing it
		c.found -= f.Size()
	}
}

// list returns the cache's own files, and clears away abandoned ones.
func (c *Cache) list() []fs.FileInfo {
	entries, _ := os.ReadDir(c.dir) // what cannot be listed cannot be removed either
	files := make([]fs.FileInfo, 0, len(entries))
	for _, e := range entries {
		hash, rest, ours := strings.Cut(e.Name(), extension)
		if !ours || len(hash) != nameLength || strings.Trim(hash, "0123456789abcdef") != "" || !e.Type().IsRegular() {
			continue
		}
		switch info, err := e.Info(); {
		case err != nil:
		case rest == "":
			files = append(files, info)
		case strings.HasPrefix(rest, unfinished) && time.Since(info.ModTime()) > abandonedAfter:
			_ = os.Remove(filepath.Join(c.dir, e.Name()))
		}
	}
	return files
}
