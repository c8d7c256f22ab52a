//go:build !js

// Package cookcache keeps the cooked form of loose files on the disk, so that a
// later run skips decoding them. A file is found by its content, its import
// flags and the cooker's version, so nothing here is ever stale.
package cookcache

import (
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/klauspost/compress/s2"
	"github.com/zeebo/xxh3"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/diskcache"
	"github.com/satchel/satchel/internal/parallel"
	"github.com/satchel/satchel/internal/pool"
)

const (
	maxBytes = 1 << 30
	// smallest is the size below which decoding a file is quicker than opening another.
	smallest = 1 << 10
	// quiet is how long loading must pause before cooking takes a core.
	quiet = 250 * time.Millisecond
)

// Cache is safe for concurrent use. A nil Cache stores nothing.
type Cache struct {
	disk     *diskcache.Cache
	limits   formats.Limits
	lastLoad atomic.Int64 // since start
	start    time.Time
	closed   chan struct{}

	mu      sync.Mutex
	queue   []order
	queued  map[string]bool
	failed  bool // the disk is read-only or full, so cooking more is wasted
	cooking bool
	cook    sync.WaitGroup
}

type order struct {
	entry  formats.Entry
	format *formats.Format
	read   func() ([]byte, error)
}

// Open returns the cache under dir, without touching the disk. An empty dir gives nil.
func Open(dir string, limits formats.Limits) *Cache {
	if dir == "" {
		return nil
	}
	disk := diskcache.Open(filepath.Join(dir, "cooked"), maxBytes)
	return &Cache{disk: disk, limits: limits, start: time.Now(), closed: make(chan struct{}), queued: map[string]bool{}}
}

func key(e *formats.Entry, f *formats.Format, data []byte) string {
	sum := xxh3.Hash128(data).Bytes()
	return string(sum[:]) + strconv.Itoa(formats.CookerVersion) + "\x00" + f.Name + "\x00" + string(e.Flags)
}

// Get returns, in a buffer from [pool.Get], the cooked form of an entry that is
// to be decoded as typ. If there is none yet it returns nil, and may return a
// function that asks for one: call that if the source decodes, with a way to read it again.
func (c *Cache) Get(e *formats.Entry, typ formats.Type, data []byte) (cooked *[]byte, request func(read func() ([]byte, error))) {
	if c == nil || e.Cooked {
		return nil, nil
	}
	c.lastLoad.Store(int64(time.Since(c.start)))
	if len(data) < smallest {
		return nil, nil
	}
	f := formats.Identify(e, data)
	if f == nil || f.CookFast == nil || f.Type != typ {
		return nil, nil
	}
	name := key(e, f, data)
	if cooked = c.read(name); cooked != nil {
		return cooked, nil
	}
	return nil, func(read func() ([]byte, error)) { c.enqueue(name, order{*e, f, read}) }
}

// A stored file's last byte says whether the rest is compressed.
const plain, compressed = 0, 1

// encode compresses only what shrinks a lot. Anything else inflates more slowly than a disk reads.
func encode(cooked []byte) []byte {
	if s2.MaxEncodedLen(len(cooked)) >= 0 {
		if small := s2.Encode(nil, cooked); len(small) < len(cooked)/16 {
			return append(small, compressed)
		}
	}
	return append(cooked, plain)
}

func (c *Cache) read(name string) *[]byte {
	stored := c.disk.Borrow(name)
	if stored == nil || len(*stored) == 0 {
		return nil
	}
	last := len(*stored) - 1
	form := (*stored)[last]
	if *stored = (*stored)[:last]; form == plain {
		return stored
	}
	defer pool.Put(stored)
	if size, err := s2.DecodedLen(*stored); err == nil && c.limits.CheckBytes(int64(size)) == nil {
		cooked := pool.Get(size)
		if _, err := s2.Decode(*cooked, *stored); err == nil {
			return cooked
		}
	}
	return nil
}

func (c *Cache) enqueue(name string, o order) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.failed || c.queued == nil || c.queued[name] {
		return
	}
	c.queued[name], c.queue = true, append(c.queue, o)
	if !c.cooking {
		c.cooking = true
		c.cook.Go(c.cookWhenQuiet)
	}
}

func (c *Cache) cookWhenQuiet() {
	for {
		if wait := quiet - time.Since(c.start) + time.Duration(c.lastLoad.Load()); wait > 0 {
			select {
			case <-c.closed:
				return
			case <-time.After(wait):
				continue
			}
		}
		c.mu.Lock()
		if len(c.queue) == 0 || c.queued == nil {
			clear(c.queued)
			c.cooking = false
			c.mu.Unlock()
			return
		}
		o := c.queue[0]
		c.queue[0], c.queue = order{}, c.queue[1:]
		c.mu.Unlock()
		c.store(o)
	}
}

// store passes over a file that can no longer be read or cooked: the next load will say why.
func (c *Cache) store(o order) {
	defer func() { _ = recover() }() // the file may have changed since it decoded
	data, err := o.read()
	if err != nil {
		return
	}
	cooked, err := o.format.CookFast(data, o.entry.Flags, c.limits)
	if cooked == nil || err != nil {
		return
	}
	if c.disk.Put(key(&o.entry, o.format, data), encode(cooked)) != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.failed, c.queue = true, nil
	}
}

// Close cooks what is still waiting, on every core.
func (c *Cache) Close() {
	if c == nil {
		return
	}
	c.mu.Lock()
	if c.queued != nil {
		c.queued = nil
		close(c.closed)
	}
	waiting := c.queue
	c.queue = nil
	c.mu.Unlock()
	_ = parallel.For(len(waiting), func(i int) error { // store has no error to give
		c.mu.Lock()
		failed := c.failed
		c.mu.Unlock()
		if !failed {
			c.store(waiting[i])
		}
		return nil
	})
	c.cook.Wait()
	c.disk.Close()
}
