package build

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/platform"
	"github.com/satchel/satchel/resolve"
)

// choose returns the entries of s that belong in the output.
func (r *run) choose(s *Sources) ([]resolve.Found, error) {
	found, err := s.Contents()
	if err != nil {
		return nil, err
	}
	if found, err = Excluding(found, r.Exclude, r.warn); err != nil {
		return nil, err
	}
	wanted := Widen(r.Platform)
	found = slices.DeleteFunc(found, func(f resolve.Found) bool { return !wanted.Has(f.Platform) })
	if r.format.flat && r.Platform != 0 {
		found = flatten(found, r.Platform)
	}
	return found, nil
}

// Widen adds every graphics API if f names none, and likewise every operating system.
func Widen(f platform.Flags) platform.Flags {
	for _, kind := range []platform.Flags{platform.Graphics, ^platform.Graphics} {
		if f&kind == 0 {
			f |= kind
		}
	}
	return f
}

// flatten keeps, of each key, the variant that platform p would choose, as a
// plain entry. It leaves the choices that p does not settle.
func flatten(found []resolve.Found, p platform.Flags) []resolve.Found {
	if bits.OnesCount32(uint32(p&^platform.Graphics)) > 1 || bits.OnesCount32(uint32(p&platform.Graphics)) > 1 {
		return found
	}
	p = p.WithGraphics()
	found = slices.DeleteFunc(found, func(f resolve.Found) bool { return !Widen(p).Has(f.Platform) })
	slices.SortStableFunc(found, func(a, b resolve.Found) int {
		return cmp.Or(bits.OnesCount32(uint32(b.Platform))-bits.OnesCount32(uint32(a.Platform)), cmp.Compare(b.Platform, a.Platform))
	})
	taken := map[string]bool{}
	var flat []resolve.Found
	for _, f := range found {
		if f.Platform &= ^p; !taken[f.Name()] {
			taken[f.Name()] = true
			flat = append(flat, f)
		}
	}
	slices.SortFunc(flat, func(a, b resolve.Found) int { return cmp.Compare(formats.Fold(a.Name()), formats.Fold(b.Name())) })
	return flat
}
