package loader

import (
	"slices"
	"sync/atomic"

	"github.com/satchel/satchel/cache"
	"github.com/satchel/satchel/resolve"
)

// view is what keys mean at one time. Each change makes a new one, so a load
// sees the same mounts from start to end, and keeps them open.
type view struct {
	*resolve.Namespace
	mounts []*mount // those of the Namespace

	// Views are numbered. A load must see every change up to layout: mounts,
	// locale and graphics API. Later ones only changed files, and wait for Update.
	number, layout uint64

	index *cache.Index[record] // by key as asked; shared by the views of one layout
	users users
}

// newView returns a view with one user: the Manager.
func newView(n *resolve.Namespace, mounts []*mount, number uint64) *view {
	n.Mounts = nil
	for _, mt := range mounts {
		mt.users.count.Add(1)
		n.Mounts = append(n.Mounts, mt.Mount)
	}
	v := &view{Namespace: n, mounts: mounts, number: number, layout: number, index: new(cache.Index[record])}
	v.users.count.Add(1)
	return v
}

func (v *view) release() {
	if v.users.release() {
		for _, mt := range v.mounts {
			mt.release()
		}
	}
}

// mountOf returns the mount of an entry that v found.
func (v *view) mountOf(f *resolve.Found) *mount { return v.mounts[slices.Index(v.Mounts, f.Mount)] }

// acquire returns the current view, which the caller must release.
func (m *Manager) acquire() (*view, error) {
	m.correctGraphics()
	for m.ctx.Err() == nil {
		if v := m.view.Load(); v.users.acquire() {
			return v, nil
		}
	}
	return nil, ErrClosed
}

// rearrange moves on to a new layout, if edit changes the mounts, locale or platform.
func (m *Manager) rearrange(edit func(next *view) error) error { return m.advance(true, edit) }

// advance moves on to a new view, and starts bringing loaded assets up to it.
func (m *Manager) advance(isLayout bool, edit func(next *view) error) error {
	m.mounts.mu.Lock()
	old := m.view.Load()
	draft := &view{Namespace: old.Over(old.Mounts), mounts: slices.Clone(old.mounts), number: old.number + 1}
	err := ErrClosed
	if m.ctx.Err() == nil {
		err = edit(draft)
	}
	same := draft.Locale == old.Locale && draft.Platform == old.Platform && slices.Equal(draft.mounts, old.mounts)
	if err != nil || isLayout && same {
		m.mounts.mu.Unlock()
		return err
	}
	next := newView(draft.Namespace, draft.mounts, draft.number)
	if !isLayout {
		next.layout, next.index = old.layout, old.index
	}
	m.view.Store(next)
	m.mounts.mu.Unlock()

	old.release()
	if isLayout {
		m.watchMounts()
	}
	m.startReload()
	return nil
}

// users counts those who need something kept open.
type users struct{ count atomic.Int64 }

// acquire adds a user, unless the last has already gone.
func (u *users) acquire() bool {
	for {
		if n := u.count.Load(); n == 0 || u.count.CompareAndSwap(n, n+1) {
			return n != 0
		}
	}
}

func (u *users) release() (wasLast bool) { return u.count.Add(-1) == 0 }
