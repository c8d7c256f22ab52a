package build

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/parallel"
	"github.com/satchel/satchel/resolve"
)

// difference returns the entries that turn old into fresh, and old's fingerprint.
func (r *run) difference(old *Sources, fresh []resolve.Found) ([]resolve.Found, uint64, error) {
	stale, err := old.Contents()
	if err != nil {
		return nil, 0, err
	}
	if slices.ContainsFunc(slices.Concat(stale, fresh), func(f resolve.Found) bool { return f.Removed }) {
		return nil, 0, errors.New("a patch cannot be compared without its base; pack the two together first")
	}
	if err := cmp.Or(r.hash(stale), r.hash(fresh)); err != nil {
		return nil, 0, err
	}
	base, err := resolve.Fingerprint(stale)
	if err != nil {
		return nil, 0, err
	}
	before, after := ByKey(stale), ByKey(fresh)
	var patch []resolve.Found
	// A mount's least specific variant hides every variant beneath it, so a
	// key that has changed at all brings all of its variants.
	for _, f := range fresh {
		key := formats.Fold(f.Key)
		if slices.EqualFunc(before[key], after[key], same) {
			continue
		}
		patch = append(patch, f)
		if before[key] == nil {
			r.Added = append(r.Added, f.Key)
		} else {
			r.Changed = append(r.Changed, f.Key)
		}
	}
	r.oldNames = map[string]bool{}
	for _, f := range stale {
		r.oldNames[formats.Fold(f.Name())], r.oldNames[formats.Fold(f.Path)] = true, true
		if !hasVariant(after, &f.Entry) {
			r.Removed = append(r.Removed, f.Name())
			patch = append(patch, resolve.Found{Entry: formats.Entry{Key: f.Key, Path: f.Key, Platform: f.Platform, Locale: f.Locale, Removed: true}})
		}
	}
	return patch, base, nil
}

// hash fills in the hashes that the containers do not know.
func (r *run) hash(found []resolve.Found) error {
	return parallel.For(len(found), func(i int) error {
		f := &found[i]
		if f.Hash != 0 {
			return nil
		}
		data, err := r.read(f)
		if err != nil {
			return fmt.Errorf("%s: %w", f.Name(), err)
		}
		f.Hash = xxh3.Hash(data)
		return nil
	})
}

// same reports whether a game would get the same from both, though one may be cooked and the other not.
func same(a, b *resolve.Found) bool {
	sameType := a.Type == b.Type || formats.NeedsContent(&a.Entry) || formats.NeedsContent(&b.Entry)
	sameMIME := cmp.Or(a.MIME, formats.MIMEOf(a.Path)) == cmp.Or(b.MIME, formats.MIMEOf(b.Path))
	return a.Hash == b.Hash && a.Name() == b.Name() && path.Dir(a.Path) == path.Dir(b.Path) && sameType && sameMIME &&
		a.Flags.Without() == b.Flags.Without() && slices.Equal(a.Tags, b.Tags) && slices.Equal(a.Dependencies, b.Dependencies)
}
