package vfs

import (
	"hash/maphash"
	"iter"
	"sync"
)

// table finds places in a list of names. It is built at the first search,
// several times as fast as a map would be.
type table struct {
	once        sync.Once
	last, chain []int32 // one more than a place: the last in a bucket, and the one before it
}

var tableSeed = maphash.MakeSeed()

// find yields the places below n whose key is want, the last first.
func (t *table) find(want string, n int, key func(int) string) iter.Seq[int] {
	bucket := func(key string) *int32 { return &t.last[uint32(maphash.String(tableSeed, key))%uint32(len(t.last))] }
	t.once.Do(func() {
		t.last, t.chain = make([]int32, n+1), make([]int32, n)
		for i := range n {
			b := bucket(key(i))
			t.chain[i], *b = *b, int32(i+1)
		}
	})
	return func(yield func(int) bool) {
		for at := *bucket(want); at != 0; at = t.chain[at-1] {
			if i := int(at - 1); key(i) == want && !yield(i) {
				return
			}
		}
	}
}
