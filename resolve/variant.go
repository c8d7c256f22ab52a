package resolve

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/platform"
)

func (n *Namespace) eligible(e *formats.Entry) bool { return serves(e, n.Platform, n.Locale) }

// serves reports whether a process with this platform and locale may use e.
func serves(e *formats.Entry, have platform.Flags, locale string) bool {
	rest, ok := strings.CutPrefix(locale, e.Locale)
	return have.Has(e.Platform) && ok && (e.Locale == "" || rest == "" || rest[0] == '-')
}

func sameVariant(a, b *formats.Entry) bool { return a.Platform == b.Platform && a.Locale == b.Locale }

// best returns the wanted entry that counts most, of one mount's entries for a key.
func best(entries, removed []formats.Entry, key string, wanted func(*formats.Entry) bool) *formats.Entry {
	var top *formats.Entry
	for i := range entries {
		e := &entries[i]
		hidden := e.Removed || slices.ContainsFunc(removed, func(r formats.Entry) bool { return r.Key == e.Key && sameVariant(&r, e) })
		if !hidden && wanted(e) && (top == nil || compare(e, top, key) > 0) {
			top = e
		}
	}
	return top
}

// compare ranks two entries of one mount: by exact spelling, then locale, then
// the number of platform flags, then the mask.
func compare(a, b *formats.Entry, key string) int {
	exact := func(e *formats.Entry) int {
		if formats.Clean(e.Key) == key {
			return 1
		}
		return 0
	}
	return cmp.Or(
		cmp.Compare(exact(a), exact(b)),
		cmp.Compare(len(a.Locale), len(b.Locale)),
		cmp.Compare(bits.OnesCount32(uint32(a.Platform)), bits.OnesCount32(uint32(b.Platform))),
		cmp.Compare(a.Platform, b.Platform),
		strings.Compare(a.Key, b.Key),
	)
}
