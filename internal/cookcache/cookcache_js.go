package cookcache

import "github.com/satchel/satchel/formats"

// Cache stores nothing in a browser, which has no disk.
type Cache struct{}

// Open returns nil.
func Open(string, formats.Limits) *Cache { return nil }

// Get finds nothing.
func (*Cache) Get(*formats.Entry, formats.Type, []byte) (*[]byte, func(func() ([]byte, error))) {
	return nil, nil
}

// Close does nothing.
func (*Cache) Close() {}
