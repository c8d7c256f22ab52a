package formats

import (
	"path"
	"strings"
)

// IsClutter recognises the name of a file or folder that version control, a
// file manager or an editor has left among assets. The packer leaves those out.
func IsClutter(base string) bool {
	base = strings.ToLower(base)
	switch base {
	case ".git", ".hg", ".svn", ".ds_store", "thumbs.db", "ehthumbs.db", "desktop.ini":
		return true
	}
	switch path.Ext(base) {
	case ".bak", ".orig", ".blend1", ".blend2":
		return true
	case ".swp", ".swo":
		return base[0] == '.'
	}
	return strings.HasSuffix(base, "~") || len(base) > 1 && base[0] == '#' && strings.HasSuffix(base, "#") ||
		strings.HasPrefix(base, ".#") || strings.HasPrefix(base, "~$") || strings.HasPrefix(base, ".~lock.")
}
