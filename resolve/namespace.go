package resolve

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/sorting"
	"github.com/satchel/satchel/platform"
)

// Namespace is a stack of mounts, as one platform and locale see it. Its fields
// must not change once it is in use; it is then safe for concurrent use.
type Namespace struct {
	Mounts   []*Mount // a later one overrides an earlier one
	Platform platform.Flags
	Locale   string // as formats.CanonicalLocale spells it
	Limits   formats.Limits
	// Unmounted says why something that should be mounted is not, to explain missing keys. It may be nil.
	Unmounted error

	listing atomic.Pointer[listing]
}

// Over returns a namespace like n with other mounts.
func (n *Namespace) Over(mounts []*Mount) *Namespace {
	return &Namespace{Mounts: mounts, Platform: n.Platform, Locale: n.Locale, Limits: n.Limits, Unmounted: n.Unmounted}
}

// Resolve returns the entry that a key means. Where no entry has the literal
// key, "icon@web.png" names one variant, "base:a.png" one mount, "a.glb#Walk" a
// part, and a number an ID. The error for a missing key is a [*NotFoundError].
func (n *Namespace) Resolve(key string) (Found, error) { return n.first(key, key) }

// first resolves the first of keys that exists. asked is the name for the error.
func (n *Namespace) first(asked string, keys ...string) (Found, error) {
	for _, key := range keys {
		if f, err := n.withPart(key); f.Mount != nil || err != nil {
			return f, err
		}
	}
	return Found{}, &NotFoundError{Key: asked, Tried: slices.Clone(keys), in: n}
}

// withPart, like the functions below it, returns a Found without a Mount for a missing key.
func (n *Namespace) withPart(key string) (Found, error) {
	f, err := n.qualified(key)
	if file, part, ok := strings.Cut(key, "#"); ok && f.Mount == nil && err == nil {
		if f, err = n.qualified(file); f.Mount == nil && err == nil && strings.Contains(part, "#") {
			at := strings.LastIndex(key, "#")
			f, err = n.qualified(key[:at])
			part = key[at+1:]
		}
		f.Part = part
	}
	return f, err
}

func (n *Namespace) qualified(key string) (Found, error) {
	f, err := n.among(n.Mounts, key)
	name, rest, ok := strings.Cut(key, ":")
	if f.Mount != nil || err != nil || !ok {
		return f, err
	}
	named := slices.DeleteFunc(slices.Clone(n.Mounts), func(m *Mount) bool { return !m.IsCalled(name) })
	f, err = n.among(named, rest)
	f.Address, f.Pinned = name+":"+f.Address, true
	return f, err
}

func (n *Namespace) among(mounts []*Mount, key string) (Found, error) {
	if key = formats.Clean(key); key == ".." || strings.HasPrefix(key, "../") {
		return Found{}, nil
	}
	f, err := n.topmost(mounts, key, n.eligible, func(m *Mount) ([]formats.Entry, error) { return m.lookup(key) })
	if f.Mount != nil || err != nil {
		return f, err
	}
	if plain, mask, locale := formats.SplitVariant(key); plain != key {
		f, err = n.topmost(mounts, plain,
			func(e *formats.Entry) bool { return e.Platform == mask && e.Locale == locale },
			func(m *Mount) ([]formats.Entry, error) { return m.lookup(plain) })
		f.Address = f.Name()
	} else if digits := strings.TrimPrefix(key, "-"); digits != "" && strings.Trim(digits, "0123456789") == "" {
		f, err = n.topmost(mounts, key, n.eligible, func(m *Mount) ([]formats.Entry, error) {
			if ids, ok := m.Container.(formats.IDFinder); ok {
				return m.placed(ids.LookupID(key))
			}
			return nil, nil
		})
		f.Address = key
	}
	f.Pinned = true
	return f, err
}

// topmost returns the best wanted entry of the latest mount that has one.
func (n *Namespace) topmost(mounts []*Mount, key string, wanted func(*formats.Entry) bool, entriesOf func(*Mount) ([]formats.Entry, error)) (Found, error) {
	var removed []formats.Entry
	for _, m := range slices.Backward(mounts) {
		entries, err := entriesOf(m)
		if err != nil {
			return Found{}, fmt.Errorf("%s: %w", m.Location, err)
		}
		if e := best(entries, removed, key, wanted); e != nil {
			return n.found(m, e, entries), nil
		}
		for _, e := range entries {
			if e.Removed {
				removed = append(removed, e)
			}
		}
	}
	return Found{}, nil
}

// found describes e, which is one of the entries that m has for its key.
func (n *Namespace) found(m *Mount, e *formats.Entry, entries []formats.Entry) Found {
	twin := len(entries) > 1 && slices.ContainsFunc(entries, func(o formats.Entry) bool { return o.Key != e.Key })
	return Found{Entry: *e, Mount: m, Address: e.Key, Twin: twin, limits: n.Limits}
}

// Beneath returns what f's key would mean without f's mount and those above it.
func (n *Namespace) Beneath(f *Found) (Found, error) {
	return n.Over(n.Mounts[:max(slices.Index(n.Mounts, f.Mount), 0)]).Resolve(f.String())
}

// Versions returns every entry for a key that this platform and locale accept,
// from the one that counts least to the one that Resolve gives.
func (n *Namespace) Versions(key string) ([]Found, error) {
	top, err := n.Resolve(key)
	if err != nil || top.Pinned {
		return []Found{top}, err
	}
	var versions []Found
	for _, m := range n.Mounts {
		entries, err := m.lookup(formats.Clean(top.Key))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", m.Location, err)
		}
		sorting.Stable(entries, func(a, b formats.Entry) int { return compare(&a, &b, top.Key) })
		for _, e := range entries {
			if e.Removed {
				versions = slices.DeleteFunc(versions, func(f Found) bool { return sameVariant(&f.Entry, &e) })
			} else if n.eligible(&e) {
				versions = append(versions, n.found(m, &e, entries))
			}
		}
	}
	return versions, nil
}
