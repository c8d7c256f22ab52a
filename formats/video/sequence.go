package video

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/satchel/satchel/formats"
)

// numbered is a key cut around the last digits of its file's name.
type numbered struct{ before, digits, after string }

func cutNumber(key string) (n numbered, ok bool) {
	const digits = "0123456789"
	start, end := len(key)-len(path.Base(key)), len(key)
	if ext := path.Ext(key); strings.Trim(ext, "."+digits) != "" {
		end -= len(ext)
	}
	end = start + strings.LastIndexAny(key[start:end], digits) + 1
	before := strings.TrimRight(key[:end], digits)
	return numbered{before, key[len(before):end], key[end:]}, len(before) < end
}

// compare orders by number, however many digits that has.
func (n numbered) compare(other numbered) int {
	a, b := strings.TrimLeft(n.digits, "0"), strings.TrimLeft(other.digits, "0")
	return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
}

// Sequence returns first, such as "boom_001.png", and then the keys that differ
// from it only by a higher number, in order. There may be gaps, and leading
// zeros do not matter. find returns the keys that match a glob.
func Sequence(first string, find func(glob string) []string) []string {
	start, ok := cutNumber(formats.Fold(first))
	if !ok {
		return []string{first}
	}
	type frame struct {
		numbered
		key string
	}
	frames := []frame{{start, first}}
	for _, key := range find(globbed.Replace(start.before) + "*" + globbed.Replace(start.after)) {
		n, ok := cutNumber(formats.Fold(key))
		if ok && n.before == start.before && n.after == start.after && n.compare(start) > 0 {
			frames = append(frames, frame{n, key})
		}
	}
	slices.SortStableFunc(frames, func(a, b frame) int { return a.compare(b.numbered) })
	keys := make([]string, len(frames))
	for i, f := range frames {
		keys[i] = f.key
	}
	return keys
}

// globbed lets a pattern match the characters that would be special in it.
var globbed = strings.NewReplacer("*", "?", "[", "?", "]", "?", "{", "?", "}", "?", "#", "?")
