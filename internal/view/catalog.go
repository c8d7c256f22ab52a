package view

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/container"
	"github.com/satchel/satchel/formats/remote"
	"github.com/satchel/satchel/internal/build"
	"github.com/satchel/satchel/internal/watch"
	"github.com/satchel/satchel/resolve"
)

// entry is one variant of one asset: a row of the list.
type entry struct {
	formats.Entry
	name, folded string   // that loads this variant
	source       string   // the location of its mount
	variants     []*entry // of its key, itself included
}

// catalog is what the sources held at one time.
type catalog struct {
	sources  []string // without credentials
	entries  []*entry // by key
	warnings []string
	err      error
}

func readCatalog(locations []string, o container.Options) *catalog {
	s, err := build.Open(locations, o)
	if err != nil {
		return &catalog{err: err}
	}
	defer s.Close()
	found, err := s.Merged()
	c := &catalog{entries: make([]*entry, len(found)), warnings: s.Warnings, err: err}
	for _, m := range s.Mounts {
		c.sources = append(c.sources, m.Location)
	}
	detectTypes(found)
	entries := make([]entry, len(found))
	for i := range found {
		f := &found[i]
		entries[i] = entry{Entry: f.Entry, name: f.Name(), folded: formats.Fold(f.Name()), source: f.Mount.Location}
		c.entries[i] = &entries[i]
	}
	for rest := c.entries; len(rest) > 0; { // a key's variants are neighbours
		n := 1
		for n < len(rest) && rest[n].Key == rest[0].Key {
			n++
		}
		for _, e := range rest[:n] {
			e.variants = rest[:n]
		}
		rest = rest[n:]
	}
	return c
}

// detectTypes reads the files whose names do not tell their type, as far as that is quick.
func detectTypes(found []resolve.Found) {
	const perFile = 16 << 10
	left := int64(64 << 20)
	for i := range found {
		if f := &found[i]; formats.NeedsContent(&f.Entry) && f.Size+perFile <= left && !remote.IsURL(f.Mount.Location) {
			data, _ := f.Read(nil) // loading it will tell the fault
			f.Type, left = formats.Detect(&f.Entry, data), left-f.Size-perFile
		}
	}
}

// find returns the entry that a name or key means, or nil.
func find(entries []*entry, name string) *entry {
	file, _, _ := strings.Cut(name, "#")
	for _, is := range []func(*entry) bool{
		func(e *entry) bool { return e.name == name },
		func(e *entry) bool { return e.Key == name || e.Key == file },
	} {
		if i := slices.IndexFunc(entries, is); i >= 0 {
			return entries[i]
		}
	}
	return nil
}

// lister reads the catalog again whenever a source changes.
type lister struct {
	latest  atomic.Pointer[catalog] // for the window to take
	stop    context.CancelFunc
	running sync.WaitGroup
}

func newLister(locations []string, o container.Options) (*lister, *catalog, error) {
	w, err := watch.New()
	if err != nil {
		return nil, nil, err
	}
	var roots []watch.Root
	for _, location := range locations {
		if path, err := filepath.Abs(location); err == nil && !remote.IsURL(location) {
			roots = append(roots, watch.Root{Path: path, FollowLinks: o.FollowLinks})
		}
	}
	unwatched := w.Set(roots) // before the first listing, so that no change is missed
	first := readCatalog(locations, o)
	if unwatched != nil {
		first.warnings = append(first.warnings, unwatched.Error())
	}

	l := new(lister)
	var ctx context.Context
	ctx, l.stop = context.WithCancel(context.Background())
	l.running.Go(func() {
		w.Run(ctx, func(watch.Change) { l.latest.Store(readCatalog(locations, o)) }, func(err error) {
			l.latest.Store(&catalog{err: errors.Join(errors.New("some changes will be missed"), err)})
		})
	})
	if first.err != nil {
		l.close()
		return nil, nil, first.err
	}
	return l, first, nil
}

func (l *lister) close() {
	l.stop()
	l.running.Wait()
}
