package loader

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"sync"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/gpu"
	"github.com/satchel/satchel/internal/parallel"
	"github.com/satchel/satchel/internal/sorting"
	"github.com/satchel/satchel/resolve"
)

// Looking ahead reads a file twice, so it is kept to this many files of this
// size. The dependencies of the others are counted when their decoders ask.
const (
	mostScanned    = 512
	largestScanned = 256 << 10
)

// plan returns what to load, in the best order, and counts its bytes.
func (b *Batch) plan() ([]task, error) {
	s, err := b.request.begin()
	if err != nil {
		return nil, err
	}
	defer s.release()
	matches, err := s.MatchShared(b.patterns...)
	if err != nil {
		err = fmt.Errorf("preload %w", err)
	}
	tasks := make([]task, len(matches))
	for i, f := range matches {
		tasks[i] = task{Found: f, in: s.view, matched: true}
	}
	tasks = s.lookAhead(tasks)
	for _, t := range tasks {
		b.total.Add(weight(t.Found))
	}
	s.reserveAtlas(tasks)
	b.request.results = make(map[*record]*result, len(tasks))
	b.foreseen = sync.OnceValue(func() map[resolve.Source]bool { return sources(tasks) })
	for i := range tasks {
		tasks[i].rank = rank(tasks[i].Found)
	}
	sorting.Sort(tasks, func(a, b task) int { return cmp.Compare(b.rank, a.rank) })
	return tasks, err
}

// reserveAtlas makes room for the textures whose sizes a pack's index gives.
func (s scope) reserveAtlas(tasks []task) {
	var sizes []image.Point
	for _, t := range tasks {
		if t.Width > 0 && !s.m.options.Headless && !s.isLoaded(t.Found) {
			sizes = append(sizes, image.Pt(t.Width, t.Height))
		}
	}
	gpu.Reserve(sizes, s.m.options.Budget)
}

func sources(tasks []task) map[resolve.Source]bool {
	set := make(map[resolve.Source]bool, len(tasks))
	for _, t := range tasks {
		set[t.Source()] = true
	}
	return set
}

// rank is highest for what should load first: what needs nothing, and of
// images the longest, which packs an atlas best.
func rank(f *resolve.Found) int64 {
	if len(f.Dependencies) > 0 || resolve.MayRefer(f.Type) {
		return 0
	}
	return 1 + int64(max(f.Width, f.Height))<<32 + min(f.Size, 1<<31)
}

// lookAhead adds the dependencies that can be loaded before their users ask.
func (s scope) lookAhead(tasks []task) []task {
	var level []*resolve.Found
	for _, t := range tasks {
		level = append(level, t.Found)
	}
	var seen map[resolve.Source]bool
	for scans := 0; len(level) > 0 && s.ctx.Err() == nil; {
		s.prefetch(level)
		found := make([][]resolve.Found, len(level))
		var scanned []int
		for i, f := range level {
			if resolve.MayRefer(f.Type) && f.Size <= largestScanned && scans < mostScanned && !s.isLoaded(f) {
				scanned, scans = append(scanned, i), scans+1
				continue
			}
			for _, key := range f.Dependencies {
				if dep, err := s.Dependency(*f, key); err == nil {
					found[i] = append(found[i], dep)
				}
			}
		}
		_ = parallel.For(len(scanned), func(i int) error {
			// A fault is reported when the file is loaded.
			_, _ = guard(func() (_ any, err error) {
				found[scanned[i]], err = s.Direct(*level[scanned[i]], nil)
				return nil, err
			})
			return nil
		})
		deps := slices.Concat(found...)
		if seen == nil && len(deps) > 0 {
			seen = sources(tasks)
		}
		level = nil
		for i := range deps {
			if dep := &deps[i]; !seen[dep.Source()] {
				seen[dep.Source()], level = true, append(level, dep)
				// Only its user knows what to make of any other file: it may be an include.
				if !resolve.MayRefer(dep.Type) {
					tasks = append(tasks, task{Found: dep, in: s.view})
				}
			}
		}
	}
	return tasks
}

func (s scope) isLoaded(f *resolve.Found) bool {
	r := s.index.Get(f.String(), nil)
	return r != nil && r.item.Peek() != nil
}

// prefetch tells mounts that are far away what is about to be read.
func (s scope) prefetch(files []*resolve.Found) {
	for _, mt := range s.Mounts {
		far, ok := mt.Container.(formats.Prefetcher)
		if !ok {
			continue
		}
		var entries []formats.Entry
		for _, f := range files {
			if f.Mount == mt && !s.isLoaded(f) {
				entries = append(entries, f.Entry)
			}
		}
		if len(entries) > 0 {
			far.Prefetch(s.ctx, entries)
		}
	}
}
