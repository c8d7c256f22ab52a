package loader

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/resolve"
)

// Batch is a Preload in progress. It holds its assets, so none is evicted while the game keeps it.
type Batch struct {
	request *request
	planned chan struct{}
	done    chan struct{}
	tasks   []task // those not yet started; guarded by the Manager's workers

	toldOfStop atomic.Bool

	mu           sync.Mutex
	left         int                     // tasks not yet finished, and one for the planning
	counted      map[resolve.Source]bool // true once loaded
	total, bytes int64
	progress     float64
	errs         []error
	end          func()
}

// Preload loads what patterns match, as [Manager.Find] reads them, in the
// background and on every core. While the game calls Update, uploads are paced
// to keep its frame rate. Cancelling ctx stops the work.
//
// A pattern that matches nothing is an error that wraps [io/fs.ErrNotExist].
// Globs and tags pass over formats that have no decoder.
func (m *Manager) Preload(ctx context.Context, patterns ...string) *Batch {
	ctx, cancel := context.WithCancelCause(ctx)
	b := &Batch{request: m.newRequest(ctx), planned: make(chan struct{}), done: make(chan struct{}), left: 1}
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
	patterns = slices.Clone(patterns)
	plan := func() {
		tasks, err := b.plan(patterns)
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
	if b.total > 0 {
		b.progress = max(b.progress, min(float64(b.bytes)/float64(b.total), 0.999))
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
	matched bool  // by a pattern; a dependency's failure is for its user to report
	exact   bool  // by its own key, not by a glob or tag
}

func (b *Batch) run(t task) {
	var res *result
	s, err := b.request.begin()
	if err == nil {
		res = s.loadTask(t)
		s.release()
		err = res.err
	}
	b.count(t.Found)()
	switch {
	case isStopped(err) || errors.Is(err, ErrClosed):
		if b.toldOfStop.Swap(true) {
			err = nil
		}
	case err == nil || res.value != nil || !t.matched || !t.exact && lacksDecoder(err):
		err = nil
	default:
		err = &loadError{"load", t.String(), err}
	}
	b.finish(err)
}

// lacksDecoder reports whether err says that the asset itself, not one that it needs, is of a format without a decoder.
func lacksDecoder(err error) bool {
	_, indirect := errors.AsType[*loadError](err)
	return !indirect && errors.Is(err, formats.ErrUnsupported)
}

func (s scope) loadTask(t task) *result {
	if err := context.Cause(s.ctx); err != nil {
		return failure(&stopped{err})
	}
	if s.view != t.in {
		return s.loadKey(t.String(), nil)
	}
	r, f, err := s.recordOf(s.fileOf(t.Found, nil), nil)
	if err != nil {
		return failure(err)
	}
	return s.obtain(r, f, nil)
}

// count adds an entry to the total, once, and returns the function that counts it as loaded.
func (b *Batch) count(f *resolve.Found) (loaded func()) {
	source, size := f.Source(), f.Size+1 // an empty file is progress too
	b.mu.Lock()
	defer b.mu.Unlock()
	if _, seen := b.counted[source]; !seen {
		b.counted[source] = false
		b.total += size
	}
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		if !b.counted[source] {
			b.counted[source] = true
			b.bytes += size
		}
	}
}

func (b *Batch) finish(err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err != nil {
		b.errs = append(b.errs, err)
	}
	if b.left--; b.left == 0 {
		b.counted = nil
		b.end()
	}
}
