package fres

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/satchel/satchel/internal/vfs"
)

// toEnd stands for the end of the inflated data, which only inflating finds.
const toEnd = math.MaxInt64

// batch inflates a .cpkg once, as far as it has been asked to, and keeps the result.
type batch struct {
	library *Library
	offsets func() []uint64 // sorted

	mu       sync.Mutex
	packed   []byte
	inflater io.ReadCloser // nil before the first read and after the last
	plain    []byte        // only ever appended to
	stopped  error         // io.EOF, or a lasting fault
}

func newBatch(l *Library) (*batch, error) {
	size, err := l.fileSize()
	if err != nil {
		return nil, err
	}
	return &batch{library: l, offsets: sync.OnceValue(func() []uint64 {
		offsets := make([]uint64, len(l.resources))
		for i := range l.resources {
			offsets[i] = l.resources[i].DataOffset
		}
		slices.Sort(offsets)
		return offsets
	})}, l.Descriptor.checkSize(size)
}

func (b *batch) end(r *Resource) int64 {
	if r.DataSize != 0 {
		return int64(r.DataOffset + r.DataSize)
	}
	offsets := b.offsets()
	if next, _ := slices.BinarySearch(offsets, r.DataOffset+1); next < len(offsets) {
		return int64(offsets[next])
	}
	return toEnd
}

func (b *batch) size(r *Resource) (int64, error) {
	if end := b.end(r); end != toEnd {
		return end - int64(r.DataOffset), nil
	}
	data, err := b.read(r)
	return int64(len(data)), err
}

// read returns a resource's bytes, which are shared.
func (b *batch) read(r *Resource) ([]byte, error) {
	start, end := int64(r.DataOffset), b.end(r)
	claimed := end
	if end == toEnd {
		claimed = start
	}
	if err := b.library.files.Limits.CheckBytes(claimed); err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for int64(len(b.plain)) < end {
		if b.stopped == nil {
			err := b.inflate(end)
			if _, unread := errors.AsType[*fs.PathError](err); unread || err != nil && !errors.Is(err, io.EOF) && !vfs.Lasting(err) {
				return nil, err // the next read tries again
			}
			if b.stopped = err; err != nil {
				b.closeInflater()
			}
			continue
		}
		if !errors.Is(b.stopped, io.EOF) {
			return nil, b.stopped
		}
		if end = int64(len(b.plain)); claimed > end {
			return nil, vfs.Faultf("it inflates to %d bytes, but %q reaches to byte %d", end, r.ResourceKey, claimed)
		}
	}
	return b.plain[start:end:end], nil
}

// inflate takes one step towards end.
func (b *batch) inflate(end int64) error {
	if b.inflater == nil {
		if err := b.start(); err != nil {
			return err
		}
	}
	if len(b.plain) == cap(b.plain) {
		if err := b.grow(); err != nil {
			return err
		}
	}
	n, err := b.inflater.Read(b.plain[len(b.plain):min(int64(cap(b.plain)), end)])
	b.plain = b.plain[:len(b.plain)+n]
	if over := b.library.files.Limits.CheckBytes(int64(len(b.plain))); over != nil {
		return over
	}
	return err
}

func (b *batch) start() error {
	l := b.library
	packed, err := l.files.ReadFile(l.DataFile)
	if err != nil {
		return err
	}
	if err := l.Descriptor.checkSize(int64(len(packed))); err != nil {
		return err
	}
	if err := l.Descriptor.checkHash(xxh3.Hash(packed)); err != nil {
		return err
	}
	b.packed = packed
	b.inflater, err = vfs.Inflate(bytes.NewReader(packed))
	return err
}

// grow makes room in b.plain. The descriptor's sizes are only a hint, and data
// that swells far beyond the usual is measured before it gets the memory.
func (b *batch) grow() error {
	limit := b.library.files.Limits.OrDefault().Bytes
	usual, have := 16<<20+8*int64(len(b.packed)), int64(len(b.plain))
	hint := min(b.library.Descriptor.UncompressedFileSize, uint64(usual))
	size := min(max(int64(hint), 2*have, int64(len(b.packed))), usual, limit)
	if have >= usual {
		z, err := vfs.Inflate(bytes.NewReader(b.packed))
		if err != nil {
			return err
		}
		defer z.Close()
		if size, err = io.Copy(io.Discard, io.LimitReader(z, min(limit, toEnd-1)+1)); err != nil {
			return err
		}
		if err := b.library.files.Limits.CheckBytes(size); err != nil {
			return fmt.Errorf("it inflates too far: %w", err)
		}
	}
	b.plain = append(make([]byte, 0, size+1), b.plain...) // the spare byte meets the end without growing
	return nil
}

func (b *batch) closeInflater() {
	if b.inflater != nil {
		_ = b.inflater.Close() // it only recycles memory
	}
	b.inflater, b.packed = nil, nil
}

// release frees the memory. A later read starts again.
func (b *batch) release() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closeInflater()
	b.plain, b.stopped = nil, nil
}
