// Package remote reads a .bpkg pack from any static web server, with Range
// requests. Every block is checked against the pack's index, and kept in a disk
// cache. In a browser it uses fetch, and does not link net/http.
package remote

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"time"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/bpkg"
	"github.com/satchel/satchel/internal/diskcache"
)

// ErrChanged is wrapped by the error for an asset that cannot be read because
// the server now has another pack. Opening it again gives the new one.
var ErrChanged = errors.New("the pack was replaced on the server; mount it again")

// Options say how a pack is fetched. The zero value works, without a disk cache.
type Options struct {
	Header map[string]string // sent with every request
	Client Client            // nil means one that honours the environment's proxy settings

	// Timeout is how long a server may stay silent, before or during its answer; 0 means 15 s.
	Timeout time.Duration
	// Attempts is how often a request is tried in all; 0 means 4.
	Attempts int

	CacheDir   string // "" means no disk cache
	CacheBytes int64  // for all the packs that share CacheDir; 0 means 1 GiB

	Limits formats.Limits
	// Warn is told of faults that loading goes on in spite of. It may be nil.
	Warn func(error)
}

// Pack is a pack on a server: a [formats.Container] and a [formats.Prefetcher].
type Pack struct {
	*bpkg.Pack
	server *server
	blocks *blockStore
}

// Open fetches a pack's index, with two requests, or with one if the cache has
// it. If the server cannot be reached, it opens the version last seen.
// No error holds the URL's user, password or query.
func Open(location string, o Options) (*Pack, error) {
	o.Timeout, o.Attempts = cmp.Or(o.Timeout, 15*time.Second), cmp.Or(o.Attempts, 4)
	if o.Warn == nil {
		o.Warn = func(error) {}
	}
	address, err := parseAddress(location)
	if err != nil {
		return nil, err
	}
	p := &Pack{server: newServer(address, o)}
	p.blocks = newBlockStore(p.server, diskcache.Open(o.CacheDir, cmp.Or(o.CacheBytes, 1<<30)))
	if err = p.openIndex(true); errors.Is(err, bpkg.ErrDamaged) || errors.Is(err, ErrChanged) {
		err = p.openIndex(false) // it may have been replaced between the two requests
	}
	if err != nil {
		p.Close()
		if status, ok := errors.AsType[statusError](err); ok && status == 404 {
			err = fmt.Errorf("%w (%w)", fs.ErrNotExist, err)
		}
		return nil, err
	}
	if p.server.copy.file() != nil {
		p.keepAll()
	}
	return p, nil
}

// openIndex gives bpkg.Open the header and index, which the cache keeps as one record.
func (p *Pack) openIndex(useCache bool) error {
	s, key, ctx := p.server, p.indexKey(), p.blocks.ctx
	var cached []byte
	attempts := s.Attempts
	if useCache {
		if cached, _ = p.blocks.disk.Get(key, nil); len(cached) > bpkg.HeaderSize {
			attempts = min(attempts, 2)
		}
	}
	var size int64
	err := s.retry(ctx, attempts, func() (err error) {
		s.header, size, err = s.readHeader(ctx)
		return err
	})
	if isTransient(err) && len(cached) > bpkg.HeaderSize {
		s.Warn(fmt.Errorf("using the cached copy: %w", err))
		s.header, err = cached[:bpkg.HeaderSize], nil
	}
	if err != nil {
		return err
	}
	record := s.header
	file := &packFile{func(to []byte, offset int64) (err error) {
		switch index, same := bytes.CutPrefix(cached, s.header); {
		case offset == 0:
			copy(to, s.header)
		case same && len(index) == len(to):
			copy(to, index)
		default:
			err = s.retry(ctx, s.Attempts, func() error { return s.readAt(ctx, to, offset) })
			record = append(bytes.Clone(s.header), to...)
		}
		return err
	}}
	if size = cmp.Or(size, math.MaxInt64); len(s.header) < bpkg.HeaderSize {
		size = int64(len(s.header))
	}
	if p.Pack, err = bpkg.Open(file, size, s.Limits); err != nil {
		return err
	}
	if len(record) > len(s.header) {
		p.blocks.save(key, record)
	}
	file.read = p.blocks.readAt
	return nil
}

func (p *Pack) indexKey() string { return "index " + p.server.address.identity }

// packFile is the pack as bpkg reads it: first the index, and then blocks.
type packFile struct {
	read func(to []byte, offset int64) error
}

func (f *packFile) ReadAt(to []byte, offset int64) (int, error) {
	if err := f.read(to, offset); err != nil {
		return 0, err
	}
	return len(to), nil
}

// keepAll moves a pack that had to be downloaded whole into the disk cache, in the background.
func (p *Pack) keepAll() {
	if p.blocks.disk == nil {
		return
	}
	p.blocks.work.Go(func() {
		entries, _ := p.Entries() // a damaged index is reported when it is used
		for i := range entries {
			for _, b := range p.Blocks(&entries[i]) {
				data := make([]byte, b.Size)
				if _, err := p.server.copy.file().ReadAt(data, b.Offset); err == nil && b.Check(data) == nil {
					p.blocks.save(p.blocks.key(b), data)
				}
			}
		}
	})
}

// ReadEntry returns an entry's bytes, with one request unless some of them are cached.
func (p *Pack) ReadEntry(e *formats.Entry, buf []byte) ([]byte, error) {
	p.blocks.learn(p.Blocks(e))
	return p.Pack.ReadEntry(e, buf)
}

// Open streams an entry, fetching a few megabytes ahead of where it is read.
func (p *Pack) Open(e *formats.Entry) (io.ReadSeekCloser, error) {
	r, err := p.Pack.Open(e)
	if err != nil {
		return nil, err
	}
	blocks := p.Blocks(e)
	p.blocks.learn(blocks)
	return &stream{ReadSeekCloser: r, store: p.blocks, blocks: blocks, blockSize: p.BlockSize()}, nil
}

// Prefetch starts fetching entries. Neighbours share a request, and several requests run at once.
func (p *Pack) Prefetch(ctx context.Context, entries []formats.Entry) {
	var blocks []bpkg.Block
	for i := range entries {
		blocks = append(blocks, p.Blocks(&entries[i])...)
	}
	p.blocks.prefetch(ctx, blocks)
}

// Close stops all requests, and finishes writing to the cache.
func (p *Pack) Close() error {
	p.blocks.close()
	p.blocks.disk.Get(p.indexKey(), nil) // counts as a use, so that the index outlasts the blocks
	p.blocks.disk.Close()
	return p.server.close()
}
