package cache

import (
	"sync/atomic"
	"unsafe"
)

const stripeBits = 7

// Counter is a count that many goroutines raise without sharing a cache line.
type Counter struct {
	stripes [1 << stripeBits]struct {
		n atomic.Int64
		_ [56]byte
	}
}

// Raise adds one.
func (c *Counter) Raise() {
	// Each goroutine has its own stack, so a local's address tells them apart.
	var local byte
	stack := uint64(uintptr(unsafe.Pointer(&local))) >> 11
	c.stripes[stack*0x9e3779b97f4a7c15>>(64-stripeBits)].n.Add(1)
}

// Total returns the count.
func (c *Counter) Total() (n int64) {
	for i := range c.stripes {
		n += c.stripes[i].n.Load()
	}
	return n
}
