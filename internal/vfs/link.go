package vfs

import (
	"io/fs"
	"path"
	"strings"
)

// outside reports whether a clean slash path leaves the root.
func outside(name string) bool { return Within(name, "..") }

// Within reports whether the clean slash path name is dir or lies beneath it.
func Within(name, dir string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return dir == "." || ok && (rest == "" || rest[0] == '/')
}

// target returns name with its symbolic links resolved, as far as they stay in fsys.
func target(fsys fs.FS, name string) (string, error) {
	if f, ok := fsys.(folder); ok {
		return f.target(name)
	}
	const mostLinks = 40 // as on Linux
	done, rest := ".", name
	for links := 0; rest != ""; {
		var element string
		element, rest, _ = strings.Cut(rest, "/")
		next := path.Join(done, element)
		if outside(next) {
			return path.Join(next, rest), nil
		}
		info, err := fs.Lstat(fsys, next)
		if err != nil {
			return "", err
		}
		if info.Mode()&fs.ModeSymlink == 0 {
			done = next
			continue
		}
		if links++; links > mostLinks {
			return "", Faultf("%s: too many symbolic links", name)
		}
		to, err := fs.ReadLink(fsys, next)
		if err != nil {
			return "", err
		}
		if to = strings.ReplaceAll(to, `\`, "/"); IsAbs(to) {
			return "../" + to, nil
		}
		rest = to + "/" + rest
	}
	return done, nil
}

// IsAbs reports whether a slash path is absolute on any operating system.
func IsAbs(name string) bool { return path.IsAbs(name) || strings.Index(name, ":/") == 1 }
