package build

import (
	"fmt"
	"slices"

	"github.com/satchel/satchel/formats"
)

// pick narrows each source to the assets that the configuration lists for it.
func (r *run) pick(s *Sources) error {
	for i, patterns := range r.picks {
		m := s.Mounts[i]
		wanted, err := newPatterns(patterns, false)
		if err != nil {
			return err
		}
		entries, err := formats.List(m.Container)
		if err != nil {
			return fmt.Errorf("%s: %w", m.Location, err)
		}
		part := &subset{Container: m.Container, limits: s.Limits, byKey: map[string][]formats.Entry{}}
		for _, e := range entries {
			if wanted.match(&e) {
				key := formats.Fold(e.Key)
				part.entries, part.byKey[key] = append(part.entries, e), append(part.byKey[key], e)
			}
		}
		for _, pattern := range wanted.unused() {
			r.warn(fmt.Errorf("%s has no asset that matches %q", m.Location, pattern))
		}
		m.Container = part
	}
	return nil
}

// subset is some of a container's entries.
type subset struct {
	formats.Container
	limits  formats.Limits
	entries []formats.Entry
	byKey   map[string][]formats.Entry
}

func (s *subset) About() formats.About              { return formats.Describe(s.Container) }
func (s *subset) Entries() ([]formats.Entry, error) { return slices.Clone(s.entries), nil }

func (s *subset) Lookup(key string) ([]formats.Entry, error) {
	return slices.Clone(s.byKey[formats.Fold(key)]), nil
}

func (s *subset) LookupID(id string) ([]formats.Entry, error) {
	ids, ok := s.Container.(formats.IDFinder)
	if !ok {
		return nil, nil
	}
	entries, err := ids.LookupID(id)
	return slices.DeleteFunc(entries, func(e formats.Entry) bool { return s.byKey[formats.Fold(e.Key)] == nil }), err
}

func (s *subset) ReadEntry(e *formats.Entry, buf []byte) ([]byte, error) {
	return formats.Read(s.Container, e, buf, s.limits)
}
