package loader

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/resolve"
)

// Batch is a Preload in progress. It holds its assets, so none is evicted while the game keeps it.
type Batch struct {
	request  *request
	patterns []string
	planned  chan struct{}
	done     chan struct{}
	end      func()
	tasks    []task // those not yet started; guarded by the Manager's workers
	foreseen func() map[resolve.Source]bool

	total, loaded atomic.Int64 // in bytes
	toldOfStop    atomic.Bool
	waiting       atomic.Int64 // goroutines that wait for another's work

	mu       sync.Mutex
	left     int // tasks not yet finished, and one for the planning
	progress float64
	errs     []error
}

// Preload loads what patterns match, as [Manager.Find] reads them, in the
// background and on every core. While the game calls Update, uploads are paced
// to keep its frame rate. Cancelling ctx stops the work.
//
// A pattern that matches nothing is an error that wraps [io/fs.ErrNotExist].
// Globs and tags pass over formats that have no decoder.
func (m *Manager) Preload(ctx context.Context, patterns ...string) *Batch {
	ctx, cancel := context.WithCancelCause(ctx)
	b := &Batch{request: m.newRequest(ctx), patterns: slices.Clone(patterns), planned: make(chan struct{}), done: make(chan struct{}), left: 1}
	b.request.batch = b
	unhookClose := context.AfterFunc(m.ctx, func() { cancel(ErrClosed) })
	unhookCancel := context.AfterFunc(ctx, func() {
		defer m.pacer.Hurry()() // what is half uploaded must not wait for more ticks
		_ = b.Wait()
	})
	b.end = func() {
		unhookClose()
		unhookCancel()
		cancel(nil)
		close(b.done)
	}
	plan := func() {
		m.lookAgain(nil) // for what Default could not mount
		tasks, err := b.plan()
		m.enqueue(b, tasks)
		close(b.planned)
		b.finish(err)
	}
	if !m.spawn(plan) {
		plan() // fails at once
	}
	return b
}

// Progress returns the share of the bytes that are loaded, dependencies
// included. It never goes backwards, and is 1 once the batch is done.
func (b *Batch) Progress() float64 {
	if b.Done() {
		return 1
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if loaded := b.loaded.Load(); loaded > 0 {
		b.progress = max(b.progress, min(float64(loaded)/float64(b.total.Load()), 0.999))
	}
	return b.progress
}

// Done reports whether every asset has loaded or failed, or the batch has been cancelled and has stopped.
func (b *Batch) Done() bool {
	select {
	case <-b.done:
		return true
	default:
		return false
	}
}

// Err returns the failures so far, joined.
func (b *Batch) Err() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return errors.Join(b.errs...)
}

// Wait finishes the batch at full speed, ahead of any others, and returns Err.
// It may be called inside the game's Update.
func (b *Batch) Wait() error {
	if !b.Done() {
		m := b.request.m
		defer m.pacer.Hurry()()
		<-b.planned
		m.help(b)
		<-b.done
	}
	return b.Err()
}

// task is one asset to load.
type task struct {
	*resolve.Found
	in      *view // where it was found
	rank    int64
	matched bool // by a pattern; a dependency's failure is for its user to report
}

func (b *Batch) run(t task) {
	var res *result
	s, err := b.request.begin()
	if err == nil {
		res = s.loadTask(t)
		s.release()
		err = res.err
	}
	b.loaded.Add(weight(t.Found))
	switch {
	case isStopped(err) || errors.Is(err, ErrClosed):
		if b.toldOfStop.Swap(true) {
			err = nil
		}
	case err == nil || res.value != nil || !t.matched || lacksDecoder(err) && !b.names(t):
		err = nil
	default:
		err = link("load", t.String(), err)
	}
	b.finish(err)
}

// idle lends the caller's worker while it waits, but only to so many: when every
// task needs the same slow asset, each new worker would read its file and wait too.
func (b *Batch) idle() (resume func()) {
	takeBack := func() {}
	if b.waiting.Add(1) <= int64(8+runtime.GOMAXPROCS(0)) {
		takeBack = b.request.m.lendWorker()
	}
	return func() {
		b.waiting.Add(-1)
		takeBack()
	}
}

// names reports whether the game asked for t by its own key, and not by a glob or tag.
func (b *Batch) names(t task) bool {
	return slices.ContainsFunc(b.patterns, func(pattern string) bool { return formats.Fold(pattern) == formats.Fold(t.String()) })
}

func (s scope) loadTask(t task) *result {
	if err := context.Cause(s.ctx); err != nil {
		return failure(&stopped{err})
	}
	if s.view != t.in {
		return s.loadKey(t.String(), nil)
	}
	f := s.fileOf(t.Found)
	r, err := s.recordOf(f, nil)
	if err != nil {
		return failure(err)
	}
	return s.obtain(r, f, nil)
}

// weight is an entry's share of the progress. An empty file has one too.
func weight(f *resolve.Found) int64 { return f.Size + 1 }

// discover counts a dependency that the plan did not foresee, and returns the function that counts it as loaded.
func (b *Batch) discover(f *resolve.Found) (loaded func()) {
	if b.foreseen()[f.Source()] {
		return func() {}
	}
	b.total.Add(weight(f))
	return func() { b.loaded.Add(weight(f)) }
}

func (b *Batch) finish(err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err != nil {
		b.errs = append(b.errs, err)
	}
	if b.left--; b.left == 0 {
		b.foreseen = nil
		b.end()
	}
}
