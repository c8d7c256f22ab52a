package loader

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/satchel/satchel/cache"
	"github.com/satchel/satchel/internal/door"
	"github.com/satchel/satchel/resolve"
)

// request is one Load, Preload or reload, with every asset that it has come to need.
type request struct {
	m       *Manager
	ctx     context.Context
	batch   *Batch   // of a Preload
	staging *staging // of a reload, whose results wait for Update
	decoded atomic.Bool

	mu      sync.Mutex
	results map[*record]*result // so that none is evicted, or fails, twice
}

func (m *Manager) newRequest(ctx context.Context) *request { return &request{m: m, ctx: ctx} }

// scope is a request at work in one view.
type scope struct {
	*request
	*view
}

// begin returns a scope, which the caller must release.
func (q *request) begin() (scope, error) {
	v, err := q.m.acquire()
	return scope{q, v}, err
}

type (
	flight    = cache.Flight[flightKey, *result]
	flightKey struct {
		record  *record
		least   uint64
		staging *staging
	}
	choiceKey struct {
		name string
		view *view
	}
	choice struct {
		record *record
		err    error
	}
)

func failure(err error) *result { return &result{edition: &edition{err: err}} }

// least returns the number of the oldest view whose assets will do.
func (s scope) least() uint64 {
	if s.staging != nil {
		return s.number
	}
	return s.layout
}

// loadKey loads a key as the game spells it.
func (s scope) loadKey(key string, as reflect.Type) *result {
	r := s.index.Get(key, as)
	if r != nil {
		return s.obtain(r, nil, nil)
	}
	f, err := s.file(byKey(key))
	if err == nil {
		if r, err = s.recordOf(f, as); err == nil && key != f.Address {
			s.index.Put(key, as, r)
		}
	} else if errors.Is(err, fs.ErrNotExist) {
		r = s.m.records.findMissing(key, as)
	}
	if r == nil {
		return failure(err)
	}
	return s.obtain(r, f, nil)
}

// recordOf returns the record for an entry.
func (s scope) recordOf(f *file, as reflect.Type) (*record, error) {
	name := f.String()
	if r := s.index.Get(name, as); r != nil {
		return r, nil
	}
	if as != nil {
		r := s.m.records.find(s.view, f.Found, as)
		s.index.Put(name, as, r)
		return r, nil
	}
	// Telling the type can take a read, which those who ask together share.
	c, _ := s.m.choosing.Do(choiceKey{name, s.view}, nil, s.idle, func(*cache.Flight[choiceKey, choice]) choice {
		if r := s.index.Get(name, nil); r != nil {
			return choice{record: r}
		}
		d, err := decoderFor(f, nil)
		if err != nil {
			return choice{err: err}
		}
		r := s.m.records.find(s.view, f.Found, d.Asset)
		if f.early.Load() != nil {
			r.opened.Store(&opened{f, s.view}) // before others can find r, since any of them may be the one to decode it
		}
		s.index.Put(name, nil, r)
		s.index.Put(name, d.Asset, r)
		return choice{record: r}
	})
	return c.record, c.err
}

func decoderFor(f *file, as reflect.Type) (*door.Decoder, error) {
	d, err := door.Choose(&f.Entry, f.Part != "", as, func() ([]byte, error) {
		data, err := f.bytes(nil)
		if err == nil {
			f.early.Store(&data)
		}
		return data, err
	})
	if d == nil && err == nil {
		err = fmt.Errorf("%q has no part %q of this type: %w", f.Key, f.Part, fs.ErrNotExist)
	}
	return d, err
}

// obtain returns r's asset, decoding it if no one else has or is. f, which may
// be nil, is what r's key means. by is the job that needs it, if any.
func (s scope) obtain(r *record, f *file, by *job) *result {
	defer r.opened.Store(nil)
	if res := s.ready(r); res != nil {
		return res
	}
	var waiter *flight
	depth := 0
	if by != nil {
		waiter, depth = by.flight, by.depth+1
	}
	for {
		if err := context.Cause(s.ctx); err != nil {
			return failure(&stopped{err})
		}
		res, cycle := s.m.flights.Do(flightKey{r, s.least(), s.staging}, waiter, s.idle, func(own *flight) *result {
			if res := s.ready(r); res != nil {
				return res
			}
			if o := r.opened.Swap(nil); o != nil && o.in == s.view {
				f = o.file
			}
			res := s.build(r, f, s.newJob(own, depth))
			if !isStopped(res.err) {
				s.remember(r, res) // before the flight ends, or a latecomer would decode it again
			}
			return res
		})
		if cycle != nil {
			var keys []string
			for _, k := range cycle {
				keys = append(keys, k.record.key())
			}
			return failure(resolve.Cycle(keys))
		}
		if !isStopped(res.err) { // else it was another request that gave up
			return s.remember(r, res)
		}
	}
}

// ready returns r's result if that takes no decoding.
func (s scope) ready(r *record) *result {
	s.mu.Lock()
	res := s.results[r]
	s.mu.Unlock()
	if res != nil && res.upToDate(s.view, s.least()) {
		return res
	}
	res = r.current()
	if res == nil || res.value == nil || !res.upToDate(s.view, s.least()) {
		return nil
	}
	if s.staging == nil {
		s.m.use(r, res)
	}
	return s.remember(r, res)
}

func (s scope) remember(r *record, res *result) *result {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.results == nil {
		s.results = map[*record]*result{}
	}
	if s.staging != nil && s.results[r] != res {
		s.staging.order = append(s.staging.order, r)
	}
	s.results[r] = res
	return res
}

// idle is called before waiting for another goroutine's work.
func (s scope) idle() (resume func()) {
	switch {
	case s.staging != nil:
		return func() {}
	case s.batch != nil:
		return s.batch.idle()
	}
	return s.m.pacer.Hurry()
}
