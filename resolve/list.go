package resolve

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/parallel"
	"github.com/satchel/satchel/internal/sorting"
)

// listing holds what each key means, in the order of the folded keys.
type listing struct {
	winners []Found
	folded  []string

	tagged      func() map[string][]*Found // by tag, in lower case
	suggestions suggestions
}

func (l *listing) indexTags() map[string][]*Found {
	tagged := map[string][]*Found{}
	for i := range l.winners {
		for _, tag := range l.winners[i].Tags {
			tag = strings.ToLower(tag)
			tagged[tag] = append(tagged[tag], &l.winners[i])
		}
	}
	return tagged
}

// layer is one mount's entries for a key.
type layer struct {
	mount   *Mount
	entries []formats.Entry
}

// eachKey calls do for each folded key in order, with the mounts that have it,
// earliest first, after telling expect how many entries there are. Unless strict,
// entries may be skimmed, and mounts that cannot list their keys are passed over.
func (n *Namespace) eachKey(strict bool, expect func(entries int), do func(folded string, layers []layer)) error {
	type row struct {
		folded string
		mount  int
		entry  *formats.Entry
	}
	list := formats.Skim
	if strict {
		list = formats.List
	}
	var rows []row
	for i, m := range n.Mounts {
		entries, err := m.placed(list(m.Container))
		if err != nil && (strict || !errors.Is(err, formats.ErrUnlisted)) {
			return fmt.Errorf("%s: %w", m.Location, err)
		}
		rows = slices.Grow(rows, len(entries))
		for j := range entries {
			rows = append(rows, row{formats.Fold(entries[j].Key), i, &entries[j]})
		}
	}
	sorting.Sort(rows, func(a, b row) int {
		if c := strings.Compare(a.folded, b.folded); c != 0 {
			return c
		}
		if a.mount != b.mount {
			return a.mount - b.mount
		}
		return compare(a.entry, b.entry, "")
	})
	expect(len(rows))
	var (
		layers  []layer
		entries []formats.Entry
		start   int
	)
	for i, r := range rows {
		entries = append(entries, *r.entry)
		lastOfKey := i+1 == len(rows) || rows[i+1].folded != r.folded
		if lastOfKey || rows[i+1].mount != r.mount {
			layers, start = append(layers, layer{n.Mounts[r.mount], entries[start:]}), len(entries)
		}
		if lastOfKey {
			do(r.folded, layers)
			layers, entries, start = layers[:0], entries[:0], 0
		}
	}
	return nil
}

// list is worked out when first needed, so that mounting costs nothing for each entry.
func (n *Namespace) list() (*listing, error) {
	if l := n.listing.Load(); l != nil {
		return l, nil
	}
	l := &listing{suggestions: suggestions{byKey: map[string][]string{}}}
	l.tagged = sync.OnceValue(l.indexTags)
	expect := func(entries int) { l.winners, l.folded = make([]Found, 0, entries), make([]string, 0, entries) }
	err := n.eachKey(false, expect, func(folded string, layers []layer) {
		var removed []formats.Entry
		for _, top := range slices.Backward(layers) {
			before := len(l.winners)
			for i := range top.entries {
				// Each spelling of a key is listed, since an exact match wins.
				e := &top.entries[i]
				if best(top.entries, removed, e.Key, func(o *formats.Entry) bool { return o.Key == e.Key && n.eligible(o) }) == e {
					l.winners, l.folded = append(l.winners, n.found(top.mount, e, top.entries)), append(l.folded, folded)
				}
			}
			if len(l.winners) > before {
				return
			}
			removed = append(removed, slices.DeleteFunc(slices.Clone(top.entries), func(e formats.Entry) bool { return !e.Removed })...)
		}
	})
	if err != nil {
		return nil, err
	}
	n.listing.Store(l)
	return l, nil
}

// under returns the range of l whose folded keys start with prefix.
func (l *listing) under(prefix string) (from, to int) {
	from, _ = slices.BinarySearch(l.folded, prefix)
	to = from
	for to < len(l.folded) && strings.HasPrefix(l.folded[to], prefix) {
		to++
	}
	return from, to
}

// Under returns what each key inside a folder means, at any depth.
// The slice is shared, and its entries may be Skimmed.
func (n *Namespace) Under(folder string) ([]Found, error) {
	l, err := n.list()
	if err != nil {
		return nil, err
	}
	from, to := l.under(strings.TrimPrefix(formats.Fold(folder)+"/", "./"))
	return l.winners[from:to:to], nil
}

// Match returns the entries that keys, folders, globs ("levels/1/**") and tags
// ("#music") mean, sorted by key. With no patterns it returns them all. Each
// pattern that matches nothing adds an error, beside what the others found.
func (n *Namespace) Match(patterns ...string) ([]Found, error) {
	shared, err := n.MatchShared(patterns...)
	matches := make([]Found, len(shared))
	for i, f := range shared {
		matches[i] = *f
	}
	return matches, err
}

// MatchShared is Match without copying the entries, which must not be changed.
func (n *Namespace) MatchShared(patterns ...string) ([]*Found, error) {
	all, err := n.MatchSkimmed(patterns...)
	if !slices.ContainsFunc(all, func(f *Found) bool { return f.Skimmed }) {
		return all, err
	}
	if failure := parallel.For(len(all), func(i int) error {
		if !all[i].Skimmed {
			return nil
		}
		whole, err := n.Resolve(all[i].Address)
		all[i] = &whole
		return err
	}); failure != nil {
		return nil, errors.Join(err, failure)
	}
	return all, err
}

// MatchSkimmed is MatchShared for a caller that can do with Skimmed entries.
func (n *Namespace) MatchSkimmed(patterns ...string) ([]*Found, error) {
	var (
		all  []*Found
		errs []error
	)
	if len(patterns) == 0 {
		everything, err := n.Under(".")
		all, errs = appendEach(nil, everything), []error{err}
	}
	for _, pattern := range patterns {
		f, err := n.Resolve(pattern)
		if err == nil {
			all = append(all, &f)
			continue
		}
		if _, missing := errors.AsType[*NotFoundError](err); missing {
			before := len(all)
			var listErr error
			if all, listErr = n.search(all, pattern); listErr != nil {
				err = listErr
			} else if len(all) > before {
				continue
			}
		}
		errs = append(errs, patternError{pattern, err})
	}
	sorting.Sort(all, func(a, b *Found) int { return strings.Compare(a.String(), b.String()) })
	return slices.CompactFunc(all, func(a, b *Found) bool { return a.String() == b.String() }), errors.Join(errs...)
}

// patternError makes its text only when asked, since a missing key's costs a search.
type patternError struct {
	pattern string
	err     error
}

func (e patternError) Error() string { return fmt.Sprintf("%q: %v", e.pattern, e.err) }
func (e patternError) Unwrap() error { return e.err }

func appendEach(to []*Found, entries []Found) []*Found {
	to = slices.Grow(to, len(entries))
	for i := range entries {
		to = append(to, &entries[i])
	}
	return to
}

// search appends the entries that a tag, folder or glob means.
func (n *Namespace) search(to []*Found, pattern string) ([]*Found, error) {
	if inside, err := n.Under(pattern); len(inside) > 0 || err != nil {
		return appendEach(to, inside), err
	}
	l, err := n.list()
	if err != nil {
		return to, err
	}
	if tag, ok := strings.CutPrefix(pattern, "#"); ok {
		return append(to, l.tagged()[strings.ToLower(tag)]...), nil
	}
	glob := formats.Fold(pattern)
	wild := strings.IndexAny(glob, "*?[{")
	if wild < 0 {
		return to, nil
	}
	if !doublestar.ValidatePattern(glob) {
		return to, doublestar.ErrBadPattern
	}
	from, end := l.under(glob[:wild])
	if glob[wild:] == "**" && (wild == 0 || glob[wild-1] == '/') {
		return appendEach(to, l.winners[from:end]), nil
	}
	for i := from; i < end; i++ {
		if doublestar.MatchUnvalidated(glob, l.folded[i]) {
			to = append(to, &l.winners[i])
		}
	}
	return to, nil
}
