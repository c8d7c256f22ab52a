package loader

import (
	"reflect"
	"time"
)

// Load returns the asset for a key from the [Default] manager, as the type that
// its file implies: *asset.Texture, *asset.Model and so on.
func Load(key string) (any, error) { return Default().Load(key) }

// Get is [From] on the [Default] manager.
func Get[T any](key string) (*T, error) { return From[T](Default(), key) }

// Load returns the asset for a key, as the type that its file implies. A file
// that is not recognised is an *asset.Data.
func (m *Manager) Load(key string) (any, error) { return m.load(key, nil) }

// From returns the asset for a key as a T, whatever the file is called. A T that
// is no asset type is decoded from JSON or CSV; see [asset.Context.Unmarshal].
func From[T any](m *Manager, key string) (*T, error) {
	v, err := m.load(key, reflect.TypeFor[*T]())
	typed, _ := v.(*T)
	return typed, err
}

// Decode is [From] for a private copy, which the game may change. It is neither
// cached nor reloaded. Assets that it refers to are shared as ever.
func Decode[T any](m *Manager, key string) (copied T, err error) {
	as := reflect.TypeFor[*T]()
	v, err := attempt(m.newRequest(m.ctx), func(s scope) (any, error) {
		j := s.newJob(nil, 0)
		defer j.finish()
		v, err := j.decodeOwn(byKey(key), as, nil)
		if err == nil {
			return v, nil
		}
		if v = j.decodeBeneath(as); v == nil {
			return nil, err
		}
		m.warn(standsIn, key, j.inOwnMount(err))
		return v, nil
	})
	if err != nil {
		return copied, link("load", key, err)
	}
	return *v.(*T), nil
}

// Must returns v, and panics if there is an error. It is for package-level variables.
func Must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// Key is a key with the type of its asset. "satchel keys" writes one for each asset.
type Key[T any] string

// Get loads the asset from the [Default] manager.
func (k Key[T]) Get() (*T, error) { return Get[T](string(k)) }

// From loads the asset from m.
func (k Key[T]) From(m *Manager) (*T, error) { return From[T](m, string(k)) }

// load takes the pointer type wanted, or nil for the file's own.
func (m *Manager) load(key string, as reflect.Type) (any, error) {
	v := m.view.Load()
	if r := v.index.Get(key, as); r != nil {
		if !m.cache.Recent(&r.item) {
			m.cache.Get(&r.item)
		}
		if res := r.item.Peek(); res != nil && res.checked.Load() >= v.layout {
			m.hits.Raise()
			return res.value, nil
		}
	}
	return m.loadUncached(key, as)
}

func (m *Manager) loadUncached(key string, as reflect.Type) (any, error) {
	start, q := time.Now(), m.newRequest(m.ctx)
	v, err := attempt(q, func(s scope) (any, error) {
		res := s.loadKey(key, as)
		if res.value == nil {
			return nil, res.err
		}
		return res.value, nil
	})
	if tell := m.lateLoad.Load(); tell != nil && q.decoded.Load() {
		(*tell)(LateLoad{Key: key, Took: time.Since(start)})
	}
	if err != nil {
		return nil, link("load", key, err)
	}
	return v, nil
}
