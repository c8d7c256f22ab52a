package resolve

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/parallel"
	"github.com/satchel/satchel/internal/sorting"
	"github.com/satchel/satchel/platform"
)

// Merged returns the entries of one container that would stand for the whole
// stack, on every platform and in every locale, in a fixed order. A mount that
// cannot list its keys is an error.
func (n *Namespace) Merged() ([]Found, error) {
	var all []Found
	err := n.eachKey(true, func(entries int) { all = make([]Found, 0, entries) }, func(_ string, layers []layer) {
		var variants []Found
		for _, l := range layers {
			variants = n.overlay(variants, l)
		}
		sorting.Sort(variants, func(a, b Found) int {
			return cmp.Or(strings.Compare(a.Key, b.Key), strings.Compare(a.Locale, b.Locale), cmp.Compare(a.Platform, b.Platform))
		})
		all = append(all, variants...)
	})
	return all, err
}

// overlay puts one mount's variants of a key on those beneath.
func (n *Namespace) overlay(beneath []Found, l layer) []Found {
	beneath = slices.DeleteFunc(beneath, func(f Found) bool {
		return slices.ContainsFunc(l.entries, func(e formats.Entry) bool {
			if e.Removed {
				return e.Key == f.Key && sameVariant(&e, &f.Entry)
			}
			return serves(&e, f.Platform, f.Locale)
		})
	})
	merged := beneath
	add := func(e formats.Entry) {
		f := n.found(l.mount, &e, l.entries)
		if e.Platform != 0 || e.Locale != "" {
			f.Address, f.Pinned = e.Name(), true
		}
		merged = append(merged, f)
	}
	for _, e := range l.entries {
		if !e.Removed {
			add(e)
		}
	}
	if len(beneath) == 0 {
		return merged
	}
	// Where variants of both mounts apply, the later mount wins, but within one
	// container the more specific variant does. So the winner is repeated for each such case.
	for _, both := range overlaps(merged) {
		applies := func(e *formats.Entry) bool { return serves(e, both.Platform, both.Locale) }
		winner := best(l.entries, nil, "", applies)
		if winner == nil {
			continue
		}
		var top *Found
		for i := range merged {
			if f := &merged[i]; applies(&f.Entry) && (top == nil || compare(&f.Entry, &top.Entry, "") > 0) {
				top = f
			}
		}
		if top.Mount != l.mount || top.Handle != winner.Handle || top.Path != winner.Path {
			repeat := *winner
			repeat.Platform, repeat.Locale = both.Platform, both.Locale
			add(repeat)
		}
	}
	return merged
}

// overlaps returns each case in which several variants may apply, the least specific first.
func overlaps(variants []Found) (cases []formats.Entry) {
	masks, locales := []platform.Flags{0}, []string{""}
	for _, f := range variants {
		for _, mask := range masks {
			if both := mask | f.Platform; possible(both) && !slices.Contains(masks, both) {
				masks = append(masks, both)
			}
		}
		if !slices.Contains(locales, f.Locale) {
			locales = append(locales, f.Locale)
		}
	}
	for _, mask := range masks {
		for _, locale := range locales {
			cases = append(cases, formats.Entry{Platform: mask, Locale: locale})
		}
	}
	sorting.Sort(cases, func(a, b formats.Entry) int { return cmp.Or(compare(&a, &b, ""), strings.Compare(a.Locale, b.Locale)) })
	return cases
}

// possible reports whether one process can have all of f.
func possible(f platform.Flags) bool {
	return bits.OnesCount32(uint32(f&platform.Graphics)) <= 1 && bits.OnesCount32(uint32(f&^platform.Graphics)) <= 1
}

// Fingerprint identifies a set of entries by their names, import flags and
// source content, so a folder and the pack made from it have the same one. It is never 0.
func Fingerprint(entries []Found) (uint64, error) {
	var sum atomic.Uint64
	err := parallel.For(len(entries), func(i int) error {
		f := &entries[i]
		if slices.ContainsFunc(strings.Split(f.Key, "/"), formats.IsClutter) {
			return nil // a pack leaves it out
		}
		hash := f.Hash
		if hash == 0 {
			data, err := f.Read(nil)
			if err != nil {
				return fmt.Errorf("read %q: %w", f.Key, err)
			}
			hash = xxh3.Hash(data)
		}
		name := strings.TrimPrefix(f.Name(), f.Mount.Prefix+"/") + "\x00" + string(f.Flags.Without())
		sum.Add(xxh3.Hash(binary.LittleEndian.AppendUint64([]byte(name), hash)))
		return nil
	})
	return max(sum.Load(), 1), err
}

// CheckPatch refuses m if it is a patch, unless some run of n's mounts is the base that it was made for.
func (n *Namespace) CheckPatch(m *Mount) error {
	want := formats.Describe(m.Container).Base
	if want == 0 {
		return nil
	}
	for end := len(n.Mounts); end > 0; end-- {
		for start := range end {
			entries, err := n.Over(n.Mounts[start:end]).Merged()
			if err != nil {
				continue // a mount that cannot be listed is no patch's base
			}
			if got, err := Fingerprint(entries); got == want || err != nil {
				return err
			}
		}
	}
	return errors.New("this patch was made for another base than what is mounted; mount that base first")
}
