package cache

import (
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// Index maps a name and a Go type to a value. Reading takes no lock and
// allocates nothing. The zero Index is empty.
type Index[V any] struct {
	table atomic.Pointer[table[V]]

	mu    sync.Mutex
	count int
}

// table is open-addressed: its length is a power of two, and at least three
// quarters of it are empty, since each extra probe is a mispredicted branch.
type table[V any] []atomic.Pointer[row[V]]

type row[V any] struct {
	hash  uint64
	name  string
	typ   reflect.Type
	value *V
}

// identity returns the word of an interface that tells one type from another. Comparing the interfaces takes a call.
func identity(typ *reflect.Type) uintptr { return (*[2]uintptr)(unsafe.Pointer(typ))[1] }

func hashOf(name string, typ reflect.Type) uint64 {
	return xxh3.HashString(name) ^ uint64(identity(&typ)>>5)
}

// Get returns what was put under name and typ, or nil.
func (x *Index[V]) Get(name string, typ reflect.Type) *V {
	t := x.table.Load()
	if t == nil {
		return nil
	}
	if r, _ := t.find(hashOf(name, typ), name, typ); r != nil {
		return r.value
	}
	return nil
}

// find returns the row for a key and its place, or nil and the place for it.
func (t table[V]) find(hash uint64, name string, typ reflect.Type) (*row[V], uint64) {
	mask := uint64(len(t) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		if r := t[i].Load(); r == nil || r.hash == hash && identity(&r.typ) == identity(&typ) && r.name == name {
			return r, i
		}
	}
}

// Put sets the value for name and typ.
func (x *Index[V]) Put(name string, typ reflect.Type, v *V) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if t := x.table.Load(); t == nil || 4*x.count >= len(*t) {
		x.rebuild(func(string, reflect.Type, *V) bool { return false })
	}
	x.insert(*x.table.Load(), &row[V]{hashOf(name, typ), name, typ, v})
}

func (x *Index[V]) insert(t table[V], r *row[V]) {
	old, i := t.find(r.hash, r.name, r.typ)
	if t[i].Store(r); old == nil {
		x.count++
	}
}

// DeleteFunc removes the values for which drop is true.
func (x *Index[V]) DeleteFunc(drop func(name string, typ reflect.Type, v *V) bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.rebuild(drop)
}

func (x *Index[V]) rebuild(drop func(string, reflect.Type, *V) bool) {
	size := 64
	for size < 8*x.count {
		size *= 2
	}
	next := make(table[V], size)
	x.count = 0
	if t := x.table.Load(); t != nil {
		for i := range *t {
			if r := (*t)[i].Load(); r != nil && !drop(r.name, r.typ, r.value) {
				x.insert(next, r)
			}
		}
	}
	x.table.Store(&next)
}
