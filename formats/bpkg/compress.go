package bpkg

import (
	"sync"

	"github.com/klauspost/compress/zstd"
)

// Pools let the collector have the encoders' tables, 34 MB at the best level, once a pack is written.
var quickEncoders, bestEncoders sync.Pool

// compress returns plain as one frame.
func compress(plain []byte) []byte {
	// The best level takes twenty times as long to find that audio or JPEG does not shrink.
	const worthProbing = 16 << 10
	if len(plain) >= worthProbing {
		if frame := encode(&quickEncoders, zstd.SpeedFastest, plain); len(frame) > len(plain)/100*99 {
			return frame
		}
	}
	return encode(&bestEncoders, zstd.SpeedBestCompression, plain)
}

func encode(pool *sync.Pool, level zstd.EncoderLevel, plain []byte) []byte {
	e, ok := pool.Get().(*zstd.Encoder)
	if !ok {
		// Only an option out of range is an error.
		e, _ = zstd.NewWriter(nil, zstd.WithEncoderLevel(level), zstd.WithEncoderConcurrency(1),
			zstd.WithWindowSize(writtenBlockSize), zstd.WithSingleSegment(true),
			zstd.WithEncoderCRC(false), zstd.WithAllLitEntropyCompression(true))
	}
	defer pool.Put(e)
	return e.EncodeAll(plain, nil)
}
