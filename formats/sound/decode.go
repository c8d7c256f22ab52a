package sound

import (
	"bytes"
	"runtime"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/parallel"
)

// Decode returns the whole of a file at the given rate. It decodes pieces of it on every core.
func Decode(file []byte, flags formats.Flags, rate int, limits formats.Limits) (Samples, error) {
	first, err := NewDecoder(bytes.NewReader(file), flags)
	if err != nil {
		return nil, err
	}
	frames := scale(first.Frames, int64(rate), int64(first.Rate))
	if err := limits.CheckBytes(FrameSize * frames); err != nil {
		return nil, err
	}
	// A piece under a quarter of a second is not worth its decoder. Ogg is left
	// whole: its positions are the encoder's word, and a wrong one would be a click.
	pieces := max(1, min(int64(runtime.GOMAXPROCS(0)), 4*frames/int64(rate)))
	if _, ok := first.codec.(*oggVorbis); ok {
		pieces = 1
	}
	all := make(Samples, 2*frames)
	return all, parallel.For(int(pieces), func(i int) (err error) {
		d := first
		if i > 0 {
			if d, err = NewDecoder(bytes.NewReader(file), flags); err != nil {
				return err
			}
		}
		from, to := frames*int64(i)/pieces, frames*int64(i+1)/pieces
		return Resample(d, d.Rate, rate).ReadFrames(all[2*from:2*to], from)
	})
}
