package remote

import (
	"math"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// memory holds blocks by offset, and drops the least recently used when they exceed a size.
type memory struct {
	*simplelru.LRU[int64, []byte]
	size, limit int
}

func newMemory(limit int) *memory {
	m := &memory{limit: limit}
	m.LRU, _ = simplelru.NewLRU(math.MaxInt, func(_ int64, data []byte) { m.size -= len(data) }) // fails only for a size below 1
	return m
}

func (m *memory) add(offset int64, data []byte) {
	m.Remove(offset)
	m.Add(offset, data)
	for m.size += len(data); m.size > m.limit; {
		m.RemoveOldest()
	}
}

// take removes a block and returns it, or nil.
func (m *memory) take(offset int64) []byte {
	data, _ := m.Peek(offset)
	m.Remove(offset)
	return data
}
