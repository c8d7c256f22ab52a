// Package pool reuses byte buffers, since clearing and faulting in fresh ones
// costs as much as decoding into them.
package pool

import (
	"math/bits"
	"sync"
)

// classes[n] holds buffers of 1<<n bytes. Larger ones are too rare to keep.
var classes [26]sync.Pool

// Get returns a buffer of n bytes that are not cleared.
func Get(n int) *[]byte {
	class := bits.Len(uint(max(n, 256) - 1))
	if class >= len(classes) {
		return new(make([]byte, n))
	}
	buffer, ok := classes[class].Get().(*[]byte)
	if !ok {
		buffer = new(make([]byte, 1<<class))
	}
	*buffer = (*buffer)[:n]
	return buffer
}

// Put takes back a buffer from Get. Nothing may use its memory afterwards.
func Put(buffer *[]byte) {
	if class := bits.Len(uint(cap(*buffer) - 1)); class < len(classes) {
		classes[class].Put(buffer)
	}
}
