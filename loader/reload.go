package loader

import (
	"context"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/satchel/satchel/internal/parallel"
)

// Reload says that an asset has changed, or has failed to.
type Reload struct {
	Key   string // or the location of a mount that could not be read again
	Asset any    // what a load now returns; after a failure the last good one, or nil
	Err   error  // nil if it reloaded
}

// OnReload adds a function that Update calls for each asset that it has just
// changed, dependencies first, and for each that failed to reload.
func (m *Manager) OnReload(f func(Reload)) {
	m.reloader.mu.Lock()
	defer m.reloader.mu.Unlock()
	m.reloader.listeners = append(m.reloader.listeners, f)
}

// reloader brings loaded assets up to the latest view. It decodes in the
// background, and leaves the results for Update.
type reloader struct {
	staged   atomic.Pointer[scope] // finished, and waiting for Update
	watching atomic.Bool
	updated  atomic.Bool // Update has been called

	// lent is held for reading by decoders that are looking at other assets, and for writing by Update.
	lent sync.RWMutex

	mu        sync.Mutex
	running   bool
	again     bool
	interrupt context.CancelFunc
	listeners []func(Reload)
	faults    []Reload // of whole mounts, for the next Update to tell

	watchMu sync.Mutex
	rewatch func() // nil until Watch
}

func (rl *reloader) fault(e Reload) {
	rl.mu.Lock()
	defer rl.mu.Unlock()
	rl.faults = append(rl.faults[max(len(rl.faults)-100, 0):], e)
}

// staging is what a reload has ready for Update, beside its request's results.
type staging struct {
	order    []*record // as they finished, so dependencies first; guarded by the request
	shared   sync.Map  // of the *result whose values other new assets hold
	uploaded atomic.Int64
}

// isLarge counts an upload, and reports whether the change has outgrown one
// save, so that keeping the frame rate matters more than showing it soon.
func (st *staging) isLarge(bytes int) bool { return st.uploaded.Add(int64(bytes)) > 64<<20 }

// lend returns the value that a reloading dependant should hold: where it can,
// the one that the game has, which Update will bring up to res.
func (st *staging) lend(r *record, res *result) any {
	if now := r.current(); now != nil && now.value != nil {
		if same := res.shows.decoder.SameShape; now.value == res.value || same != nil && same(now.value, res.value) {
			return now.value
		}
	}
	st.shared.Store(res, nil)
	return res.value
}

// startReload has every loaded asset checked against the latest view.
func (m *Manager) startReload() {
	rl := &m.reloader
	rl.mu.Lock()
	defer rl.mu.Unlock()
	if rl.again = true; rl.running {
		if rl.interrupt != nil {
			rl.interrupt()
		}
	} else if len(m.records.list()) > 0 {
		rl.running = m.spawn(m.reload)
	}
}

// reload goes over the assets until it has done so without a new change coming.
func (m *Manager) reload() {
	rl := &m.reloader
	q := &request{m: m, staging: new(staging)}
	// Most of what waits for Update is still good after a save. After other changes
	// it is dropped, so that it cannot pile up in a game that never calls Update.
	if waiting := rl.staged.Swap(nil); waiting != nil && waiting.layout == m.view.Load().layout {
		q = waiting.request
	}
	for {
		s, err := q.begin()
		rl.mu.Lock()
		if err == nil && s.view != m.view.Load() {
			rl.mu.Unlock()
			s.release()
			continue
		}
		if err != nil {
			rl.running = false
			rl.mu.Unlock()
			return
		}
		ctx, cancel := context.WithCancel(m.ctx)
		q.ctx, rl.again = ctx, false
		rl.interrupt = func() {
			if m.view.Load().layout != s.layout { // so that an unmounted file is soon closed
				cancel()
			}
		}
		rl.mu.Unlock()

		s.stage()
		cancel()
		s.release()

		rl.mu.Lock()
		if !rl.again {
			rl.staged.Store(&s)
			rl.running, rl.interrupt = false, nil
			rl.mu.Unlock()
			return
		}
		rl.mu.Unlock()
	}
}

// stage decodes what is out of date.
func (s scope) stage() {
	all := s.m.records.list()
	_ = parallel.For(len(all), func(i int) error { // stops only when cancelled
		r := all[i]
		if now := r.current(); now != nil {
			if !now.upToDate(s.view, s.number) || r.lags(now) {
				s.obtain(r, nil, nil)
			} else if now.err != nil && !r.wasReported(now) {
				s.remember(r, now)
			}
		}
		return s.ctx.Err()
	})
}

// lags reports whether the game may hold a copy of r that is older than now.
func (r *record) lags(now *result) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return now.shows != nil && slices.ContainsFunc(r.copies, func(h held) bool { return h.shows != now.shows })
}

func (r *record) wasReported(now *result) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return now.reported
}

// commit applies a finished reload, whole.
func (m *Manager) commit() {
	rl := &m.reloader
	rl.updated.Store(true)
	rl.mu.Lock()
	events, listeners := rl.faults, rl.listeners
	rl.faults = nil
	rl.mu.Unlock()
	failures := slices.Clone(events)
	if rl.staged.Load() != nil && rl.lent.TryLock() {
		if s := rl.staged.Swap(nil); s != nil && s.layout == m.view.Load().layout {
			told, failed := s.apply()
			events, failures = append(events, told...), append(failures, failed...)
		}
		rl.lent.Unlock()
	}
	const mostLogged = 32 // more would stall the game
	for _, e := range failures[:min(len(failures), mostLogged)] {
		m.warn("an asset failed to reload", e.Key, e.Err)
	}
	if more := len(failures) - mostLogged; more > 0 {
		m.logger().Warn("more assets failed to reload", "count", more)
	}
	for _, e := range events {
		for _, tell := range listeners {
			tell(e)
		}
	}
}

// apply returns what to tell the game, and those of the events that are faults.
func (s scope) apply() (events, failures []Reload) {
	turn := make(map[*record]int, len(s.results)) // an asset that was decoded twice takes its later turn
	for i, r := range s.staging.order {
		turn[r] = i
	}
	changed := map[*record]bool{}
	for i, r := range s.staging.order {
		res := s.results[r]
		if turn[r] != i || res.checked.Load() < s.number {
			continue
		}
		if e, tell := s.replace(r, res); tell {
			if events, changed[r] = append(events, e), e.Err == nil; e.Err != nil && !res.gone {
				failures = append(failures, e)
			}
		}
	}
	// A file's own type may have changed with its content, and a new file may
	// have taken a key from the one that "base:a.png" still means.
	if len(changed) > 0 {
		s.index.DeleteFunc(func(name string, as reflect.Type, r *record) bool {
			return changed[r] && (as == nil || name != r.key())
		})
	}
	if s.number < s.m.view.Load().number {
		s.m.startReload()
	}
	return events, failures
}

// replace makes every copy of r equal to res.
func (s scope) replace(r *record, res *result) (e Reload, tell bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	values, before := r.living(), r.latest
	e = Reload{Key: r.key(), Asset: res.value}
	if res.value != nil {
		for i, value := range values {
			if r.copies[i].shows == res.shows {
				continue
			}
			if _, err := guard(func() (any, error) {
				res.shows.decoder.Replace(value, res.value)
				return nil, nil
			}); err != nil {
				e.Err = err
			}
			r.copies[i], tell = hold(value, res.shows), true
		}
		if _, shared := s.staging.shared.Load(res); (shared || len(values) == 0) && !slices.Contains(values, res.value) {
			r.copies = slices.Insert(r.copies, 0, hold(res.value, res.shows))
		}
		if len(values) > 0 {
			e.Asset = values[len(values)-1]
		}
	}
	r.latest = res.edition
	s.m.admit(r, &result{e.Asset, res.edition})

	failedBefore := before != nil && before != res.edition && before.err != nil
	if res.err != nil && !res.reported {
		res.reported = true
		e.Err = link("load", e.Key, res.err)
		return e, tell || !failedBefore || res.gone || before.err.Error() != res.err.Error()
	}
	return e, tell || failedBefore
}
