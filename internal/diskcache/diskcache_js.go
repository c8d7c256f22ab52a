package diskcache

// Cache stores nothing in a browser, which has no disk.
type Cache struct{}

// Open returns nil.
func Open(string, int64) *Cache { return nil }

// Has finds nothing.
func (*Cache) Has(string) bool { return false }

// Get finds nothing.
func (*Cache) Get(string, []byte) ([]byte, bool) { return nil, false }

// Put does nothing.
func (*Cache) Put(string, []byte) error { return nil }

// Close does nothing.
func (*Cache) Close() {}
