package formats

import (
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Clean returns name as a slash path from the root, in Unicode form NFC.
// Leading ".." elements remain, so a result that fails [io/fs.ValidPath] lies outside.
func Clean(name string) string {
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if name = strings.TrimPrefix(name, "/"); name == "" {
		return "."
	}
	for i := range len(name) {
		if name[i] >= utf8.RuneSelf {
			return norm.NFC.String(name)
		}
	}
	return name
}

// Fold returns the form in which all spellings of one key are equal.
// Packs store hashes of it, so it must not change.
func Fold(key string) string {
	key = Clean(key)
	if !utf8.ValidString(key) {
		return key // case mapping would make all invalid bytes alike
	}
	return strings.ToLower(key)
}
