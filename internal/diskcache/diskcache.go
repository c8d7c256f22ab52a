//go:build !js

// Package diskcache keeps byte strings in a folder of bounded size. Several
// processes may share the folder, and nothing in it is trusted: a damaged file
// is a miss.
package diskcache

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/satchel/satchel/internal/pool"
)

// A file is its data followed by a checksum, under a hash of its key.
const (
	sumSize    = 8
	nameLength = 32
	extension  = ".satchel"
	unfinished = ".tmp"
	// A use is recorded in the file's time, but no more often than this.
	touchEvery = time.Minute
)

// Cache is safe for concurrent use. A nil Cache stores nothing.
type Cache struct {
	dir      string
	maxBytes int64

	mu      sync.Mutex
	counted bool
	found   int64 // in the folder at the last count
	written int64 // by this Cache since then
}

// Open returns the cache in dir, without touching the disk. An empty dir gives one that stores nothing.
func Open(dir string, maxBytes int64) *Cache {
	if dir == "" {
		return nil
	}
	return &Cache{dir: dir, maxBytes: maxBytes}
}

// path hashes the key, so that a name is always valid and gives nothing away.
func (c *Cache) path(key string) string {
	sum := sha256.Sum256([]byte(key))
	return filepath.Join(c.dir, hex.EncodeToString(sum[:nameLength/2])+extension)
}

// checksum covers the key, so that one entry's file cannot pass for another's.
func checksum(key string, data []byte) uint64 { return xxh3.Hash(data) ^ xxh3.HashString(key) }

// Has reports whether key is probably stored, without reading it.
func (c *Cache) Has(key string) bool {
	if c == nil {
		return false
	}
	_, err := os.Lstat(c.path(key))
	return err == nil
}

// Get returns what was put under key, in buf's memory if that is large enough.
func (c *Cache) Get(key string, buf []byte) ([]byte, bool) {
	return c.read(key, func(size int) []byte { return slices.Grow(buf[:0], size)[:size] })
}

// Borrow is Get into a buffer from [pool.Get]. It returns nil for a miss.
func (c *Cache) Borrow(key string) (borrowed *[]byte) {
	data, ok := c.read(key, func(size int) []byte {
		borrowed = pool.Get(size)
		return *borrowed
	})
	if !ok {
		return nil
	}
	*borrowed = data
	return borrowed
}

func (c *Cache) read(key string, memory func(size int) []byte) ([]byte, bool) {
	if c == nil {
		return nil, false
	}
	path := c.path(key)
	f, err := os.Open(path)
	if err != nil {
		return nil, false
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil || info.Size() < sumSize || info.Size() > c.maxBytes {
		return nil, false
	}
	buf := memory(int(info.Size()))
	if _, err := io.ReadFull(f, buf); err != nil {
		return nil, false
	}
	data := buf[:len(buf)-sumSize]
	if binary.LittleEndian.Uint64(buf[len(data):]) != checksum(key, data) {
		return nil, false
	}
	if now := time.Now(); now.Sub(info.ModTime()).Abs() > touchEvery {
		_ = os.Chtimes(path, now, now) // a read-only cache still serves
	}
	return data, true
}

// Put stores data under key, whole or not at all. Data too large for the cache is left out.
func (c *Cache) Put(key string, data []byte) error {
	size := int64(len(data)) + sumSize
	if c == nil || size > c.maxBytes {
		return nil
	}
	if err := c.write(key, data); err != nil {
		return fmt.Errorf("writing to the cache: %w", err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.written += size
	// Counting again now and then takes in what other processes have written.
	if !c.counted || c.found+c.written > c.maxBytes || c.written > c.maxBytes/4 {
		c.trim()
	}
	return nil
}

// write does not sync: the checksum catches what a power cut leaves.
func (c *Cache) write(key string, data []byte) error {
	path := c.path(key)
	pattern := filepath.Base(path) + unfinished + "*"
	f, err := os.CreateTemp(c.dir, pattern)
	if errors.Is(err, os.ErrNotExist) {
		if err = os.MkdirAll(c.dir, 0o700); err == nil {
			f, err = os.CreateTemp(c.dir, pattern)
		}
	}
	if err != nil {
		return err
	}
	if _, err = f.Write(data); err == nil {
		_, err = f.Write(binary.LittleEndian.AppendUint64(nil, checksum(key, data)))
	}
	if err = errors.Join(err, f.Close()); err == nil {
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name())
	}
	return err
}

// Close brings a folder that this Cache has written to within its bound.
func (c *Cache) Close() {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.written > 0 {
		c.trim()
	}
}
