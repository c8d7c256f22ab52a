package bpkg

import (
	"fmt"
	"sync"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"
)

const (
	// writtenBlockSize lets a large asset keep every core busy, and a seek cost a fraction of a millisecond.
	writtenBlockSize = 256 << 10

	minBlockSize = 1 << 10
	maxBlockSize = 16 << 20
)

// frameSlack bounds how much larger than its content a frame may be.
func frameSlack(size int64) int64 { return size/128 + 64 }

// Block is one zstd frame in a pack's file.
type Block struct {
	Offset, Size int64
	Hash         uint64 // XXH3-64 of those bytes
}

// Check returns an error unless frame is the block's bytes.
func (b Block) Check(frame []byte) error {
	if xxh3.Hash(frame) != b.Hash {
		return damaged("the block at byte %d fails its checksum", b.Offset)
	}
	return nil
}

// decode checks frame and inflates it to fill plain.
func (b Block) decode(plain, frame []byte) error {
	if err := b.Check(frame); err != nil {
		return err
	}
	if err := decompress(plain, frame); err != nil {
		return damaged("the block at byte %d: %v", b.Offset, err)
	}
	return nil
}

var decoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderLowmem(false))
})

// overrun is the spare capacity with which zstd may copy whole vectors, and is faster.
const overrun = 32

// decompress fills plain exactly. It may scribble on the next few bytes, if plain has the capacity.
func decompress(plain, frame []byte) error {
	d, err := decoder()
	if err != nil {
		return err
	}
	got, err := d.DecodeAll(frame, plain[:0:min(cap(plain), len(plain)+overrun)])
	if err != nil {
		return err
	}
	if len(got) != len(plain) {
		return fmt.Errorf("it holds %d bytes, not %d", len(got), len(plain))
	}
	copy(plain, got) // free, unless the decoder has moved them
	return nil
}
