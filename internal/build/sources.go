// Package build reads containers and writes containers: it is the logic of
// satchel's pack, build, diff and extract commands.
package build

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/container"
	"github.com/satchel/satchel/formats/remote"
	"github.com/satchel/satchel/resolve"
)

// Sources is a stack of open containers, later ones overriding earlier ones.
// The variants of every platform resolve in it.
type Sources struct {
	*resolve.Namespace
	Locations []string // as given; a mount's Location leaves out a URL's credentials
	Options   container.Options
	// Warnings are faults that left the sources usable.
	Warnings []string

	hide    []string // files to leave out of folders
	mu      sync.Mutex
	skipped []string
}

// Open mounts locations in order. A patch is checked against those before it,
// if there are any. Folders are seen without clutter such as .git.
func Open(locations []string, o container.Options) (*Sources, error) {
	return open(locations, o, nil)
}

func open(locations []string, o container.Options, hide []string) (*Sources, error) {
	s := &Sources{Namespace: &resolve.Namespace{Platform: Widen(0), Limits: o.Limits}, Locations: locations, Options: o, hide: hide}
	for _, location := range locations {
		if err := s.mount(location); err != nil {
			return nil, errors.Join(err, s.Close())
		}
	}
	return s, nil
}

func (s *Sources) mount(location string) error {
	c, err := s.openContainer(location)
	if err != nil {
		return err
	}
	if remote.IsURL(location) {
		location = remote.Redact(location)
	}
	m := resolve.NewMount(location, c)
	if len(s.Mounts) > 0 {
		if err := s.CheckPatch(m); err != nil {
			return errors.Join(fmt.Errorf("%s: %w", location, err), c.Close())
		}
	}
	s.Namespace = s.Over(append(s.Mounts, m))
	for _, w := range formats.Describe(c).Warnings {
		s.Warnings = append(s.Warnings, fmt.Sprintf("%s: %v", location, w))
	}
	return nil
}

func (s *Sources) openContainer(location string) (formats.Container, error) {
	if remote.IsURL(location) {
		pack, err := remote.Open(location, remote.Options{Limits: s.Limits})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", remote.Redact(location), err)
		}
		return pack, nil
	}
	if info, err := os.Stat(location); err != nil || !info.IsDir() {
		return container.Open(location, s.Options)
	}
	c, err := openFolder(location, s.Options, s.hide, func(path string) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.skipped = append(s.skipped, path)
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", location, err)
	}
	return c, nil
}

// Contents returns every variant of every asset. If the lowest source is a
// patch, its removals follow: they still have a base to act on.
func (s *Sources) Contents() ([]resolve.Found, error) {
	found, err := s.Merged()
	lowest := s.Mounts[0]
	if err != nil || formats.Describe(lowest.Container).Base == 0 {
		return found, err
	}
	entries, err := formats.List(lowest.Container)
	kept := ByKey(found)
	for _, e := range entries {
		if e.Removed && !hasVariant(kept, &e) {
			found = append(found, resolve.Found{Entry: e, Mount: lowest})
		}
	}
	return found, err
}

// Close closes every container.
func (s *Sources) Close() error {
	var errs []error
	for _, m := range s.Mounts {
		errs = append(errs, m.Container.Close())
	}
	return errors.Join(errs...)
}

// ByKey groups variants by folded key, and keeps their order.
func ByKey(found []resolve.Found) map[string][]*resolve.Found {
	groups := make(map[string][]*resolve.Found, len(found))
	for i := range found {
		key := formats.Fold(found[i].Key)
		groups[key] = append(groups[key], &found[i])
	}
	return groups
}

func hasVariant(groups map[string][]*resolve.Found, e *formats.Entry) bool {
	return slices.ContainsFunc(groups[formats.Fold(e.Key)], func(f *resolve.Found) bool { return f.Name() == e.Name() })
}
