package bpkg

import (
	"sync"

	"github.com/klauspost/compress/zstd"
)

// Pools let the collector have the encoders' tables, 34 MB at the best level, once a pack is written.
var quickEncoders, bestEncoders sync.Pool

// compress returns plain as one frame.
func compress(plain []byte) []byte {
	quick := encode(&quickEncoders, zstd.SpeedBetterCompression, plain)
	if len(quick) < 256 || len(quick) >= len(plain)-len(plain)/100 {
		return quick // too small to gain from the best level, or compressed already, as audio is
	}
	// The best level's many short matches are slower to inflate, so they have to earn their place.
	if best := encode(&bestEncoders, zstd.SpeedBestCompression, plain); len(best) < len(quick)-len(quick)/25 {
		return best
	}
	return quick
}

func encode(encoders *sync.Pool, level zstd.EncoderLevel, plain []byte) []byte {
	e, ok := encoders.Get().(*zstd.Encoder)
	if !ok {
		// Only an option out of range is an error.
		e, _ = zstd.NewWriter(nil, zstd.WithEncoderLevel(level), zstd.WithEncoderConcurrency(1),
			zstd.WithWindowSize(writtenBlockSize), zstd.WithSingleSegment(true),
			zstd.WithEncoderCRC(false), zstd.WithAllLitEntropyCompression(true))
	}
	defer encoders.Put(e)
	return e.EncodeAll(plain, nil)
}
