package loader

import (
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/satchel/satchel/cache"
	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/door"
	"github.com/satchel/satchel/resolve"
)

// record is one asset over time: a key as one Go type, whichever entry the key means.
type record struct {
	item    cache.Item[result]
	as      reflect.Type
	address atomic.Pointer[address]
	opened  atomic.Pointer[opened]

	mu     sync.Mutex
	latest *edition
	copies []held // the last is what a load returns; earlier ones predate a change of mounts
}

// opened is a file that was read to tell its type, and is yet to be decoded.
type opened struct {
	file *file
	in   *view
}

type address struct {
	key    string
	pinned bool // names one mount, variant or ID
}

func (r *record) key() string { return r.address.Load().key }

// resolve is the question of which entry r is.
func (r *record) resolve(n *resolve.Namespace) (resolve.Found, error) { return n.Resolve(r.key()) }

// result is the outcome of a load. It may have both a value and an error: the
// value is then the last good one, that of the mount beneath, or a placeholder.
type result struct {
	value any
	*edition
}

// held is an asset that the game may still hold.
type held struct {
	shows  *edition
	asset  cache.Weak
	revive func() any // from a piece of it; may be nil
}

func hold(value any, shows *edition) held {
	h := held{shows: shows, asset: cache.MakeWeak(value)}
	if keep := shows.decoder.Keep; keep != nil {
		h.revive = keep(value)
	}
	return h
}

// living forgets the copies that have been collected, and returns the values of the rest. r.mu must be held.
func (r *record) living() (values []any) {
	kept := r.copies[:0]
	for _, h := range r.copies {
		value := h.asset.Value()
		if value == nil && h.revive != nil {
			if value = h.revive(); value != nil {
				h.asset = cache.MakeWeak(value)
			}
		}
		if value != nil {
			kept, values = append(kept, h), append(values, value)
		}
	}
	clear(r.copies[len(kept):])
	if r.copies = kept; len(kept) == 0 && r.latest != nil && (r.latest.err == nil || r.latest.gone) {
		r.latest = nil
	}
	return values
}

// current returns the latest edition, with its value if that is still in memory, or nil.
func (r *record) current() *result {
	if res := r.item.Peek(); res != nil {
		return res
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	values := r.living()
	switch last := len(values) - 1; {
	case r.latest == nil:
		return nil
	case last >= 0 && r.copies[last].shows == r.latest.shows:
		return &result{values[last], r.latest}
	}
	return &result{nil, r.latest}
}

// install makes res what loads of r return, unless r has something newer.
func (m *Manager) install(r *record, res *result) {
	r.mu.Lock()
	newest := r.latest == nil || r.latest.checked.Load() <= res.checked.Load() || len(r.copies) == 0
	if newest {
		r.latest = res.edition
	}
	if res.value != nil && res.shows == res.edition {
		at := len(r.copies)
		if !newest {
			at--
		}
		r.copies = slices.Insert(r.copies, at, hold(res.value, res.edition))
	}
	evicted := newest && m.admit(r, res)
	r.mu.Unlock()

	if evicted {
		m.collector.wanted.Store(true)
	}
	m.promptCollector(res.gpuBytes)
	// A reload may have passed this record by while it was loading.
	if res.checked.Load() < m.view.Load().number || res.err != nil && res.value != nil {
		m.startReload()
	}
}

// admit holds res strongly, for as long as the budget allows. r.mu must be held.
func (m *Manager) admit(r *record, res *result) (evicted bool) {
	if res.value == nil || m.ctx.Err() != nil {
		m.cache.Remove(&r.item)
		return false
	}
	return m.cache.Put(&r.item, res, res.shows.cost)
}

// use counts a hit on res, and brings it back into the cache if it was evicted.
func (m *Manager) use(r *record, res *result) {
	if m.hits.Raise(); m.cache.Get(&r.item) != nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.latest == res.edition && res.shows.cost <= m.options.Budget {
		m.admit(r, res)
	}
}

// mostMissing bounds the records of keys that no mount has, which a game can make up without end.
const mostMissing = 1024

// records holds every record, by folded key.
type records struct {
	mu      sync.Mutex
	byKey   map[string][]*record
	all     []*record
	missing int
}

// find returns the record for an entry as a Go type. All the keys that mean the
// entry share one, and it follows the plain key if that is among them.
func (rs *records) find(v *view, f *resolve.Found, as reflect.Type) *record {
	want := &address{f.String(), f.Pinned}
	return rs.findOrAdd(formats.Fold(f.Key)+"#"+f.Part, want, as, false, func(others []*record) (best *record) {
		for _, r := range others {
			has := r.address.Load()
			if r.as != as {
				continue
			}
			if *has == *want {
				return r
			}
			if g, err := v.Resolve(has.key); err == nil && g.Source() == f.Source() && (best == nil || !has.pinned) {
				best = r
			}
		}
		if best != nil && !want.pinned {
			best.address.Store(want)
		}
		return best
	})
}

// findMissing returns the record for a key that resolves to nothing: that of a
// deleted file, or one that waits for the file to appear. It may return nil.
func (rs *records) findMissing(key string, as reflect.Type) *record {
	folded := formats.Fold(key)
	if as == nil {
		e := formats.Entry{Key: key, Path: key, Type: formats.TypeOf(key)}
		d, _ := door.Choose(&e, false, nil, func() ([]byte, error) { return nil, nil })
		if d == nil {
			return nil
		}
		as = d.Asset
	}
	return rs.findOrAdd(folded+"#", &address{key: key}, as, true, func(others []*record) *record {
		if i := slices.IndexFunc(others, func(r *record) bool { return r.as == as && formats.Fold(r.key()) == folded }); i >= 0 {
			return others[i]
		}
		return nil
	})
}

// findOrAdd calls pick without the lock, since it may read from a disk.
func (rs *records) findOrAdd(folded string, a *address, as reflect.Type, missing bool, pick func([]*record) *record) *record {
	rs.mu.Lock()
	for seen := 0; seen < len(rs.byKey[folded]); rs.mu.Lock() {
		others := rs.byKey[folded]
		seen = len(others)
		rs.mu.Unlock()
		if r := pick(others); r != nil {
			return r
		}
	}
	defer rs.mu.Unlock()
	if missing {
		if rs.missing == mostMissing {
			return nil
		}
		rs.missing++
	}
	if rs.byKey == nil {
		rs.byKey = map[string][]*record{}
	}
	r := &record{as: as}
	r.address.Store(a)
	rs.byKey[folded], rs.all = append(rs.byKey[folded], r), append(rs.all, r)
	return r
}

// list returns the records in the order of their first loads.
func (rs *records) list() []*record {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	return rs.all
}

func (rs *records) clear() {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	rs.byKey, rs.all = nil, nil
}
