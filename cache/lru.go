// Package cache holds values up to a byte budget, finds them without a lock,
// and does the work for each key once. It knows nothing of assets.
package cache

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// Item is one value's place in an [LRU]. The zero Item is empty.
type Item[V any] struct {
	value atomic.Pointer[V]
	used  atomic.Uint64 // the LRU's epoch at the last use
}

// Peek returns the value, or nil, without counting as a use.
func (it *Item[V]) Peek() *V { return it.value.Load() }

// LRU keeps the most recently used values that fit its budget. It is safe for concurrent use.
//
// Only an item's first use since the last Put moves it up, so a game that asks
// for the same assets every frame takes no lock.
type LRU[V any] struct {
	epoch  atomic.Uint64
	budget int64

	mu    sync.Mutex
	order *simplelru.LRU[*Item[V], int64] // the value is the cost
	usage Usage
}

// Usage describes an [LRU].
type Usage struct{ Items, Bytes, Evictions int64 }

// NewLRU returns an empty cache.
func NewLRU[V any](budget int64) *LRU[V] {
	c := &LRU[V]{budget: budget}
	c.order, _ = simplelru.NewLRU(math.MaxInt, func(it *Item[V], cost int64) { // fails only for a size below 1
		it.value.Store(nil)
		c.usage.Bytes -= cost
	})
	return c
}

// Get returns an item's value, or nil if it is empty.
func (c *LRU[V]) Get(it *Item[V]) *V {
	if !c.Recent(it) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.order.Get(it)
		it.used.Store(c.epoch.Load())
	}
	return it.Peek()
}

// Recent reports whether Get would do no more than Peek. Unlike Get, both are inlined.
func (c *LRU[V]) Recent(it *Item[V]) bool { return it.used.Load() == c.epoch.Load() }

// Put fills an item, and reports whether anything was evicted. A value that
// costs more than the whole budget is evicted at once, and leaves the others alone.
func (c *LRU[V]) Put(it *Item[V], v *V, cost int64) (evicted bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if cost > c.budget {
		c.order.Remove(it)
		c.usage.Evictions++
		return true
	}
	c.epoch.Add(1)
	before, _ := c.order.Peek(it)
	c.order.Add(it, cost)
	it.value.Store(v)
	for c.usage.Bytes += cost - before; c.usage.Bytes > c.budget; evicted = true {
		c.order.RemoveOldest()
		c.usage.Evictions++
	}
	return evicted
}

// Remove empties an item.
func (c *LRU[V]) Remove(it *Item[V]) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.order.Remove(it)
}

// Clear empties every item.
func (c *LRU[V]) Clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.order.Purge()
}

// Usage returns the figures so far.
func (c *LRU[V]) Usage() Usage {
	c.mu.Lock()
	defer c.mu.Unlock()
	u := c.usage
	u.Items = int64(c.order.Len())
	return u
}
