// Package band stores a run of RGBA pixels, without loss, in the layout that
// zstd will shrink most. Undoing any layout costs about a cycle a pixel.
// The layouts are specified in docs/bpkg.md.
package band

import (
	"errors"
	"math/bits"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// MaxPixels is the most that a band holds. A picture is cut into bands so that
// each stays in a core's cache, and so that all cores can work on one picture.
const MaxPixels = 1 << 18

// A band's first byte has its layout in the lower half, and which planes it stores in the upper.
const (
	verbatim     = iota // the pixels themselves
	indexed             // a palette, and an index for each pixel
	indexedSteps        // a palette, and each index less the one before
	leftward            // planes of each pixel less the one before
	gradient            // planes of each pixel less its left and upper neighbours' prediction
)

// ErrInvalid is the error for bytes that are not a band of the expected size.
var ErrInvalid = errors.New("the cooked texture's pixels are cut short or not valid")

// AppendVerbatim adds pix as a band that takes no work to write or read.
func AppendVerbatim(to, pix []byte) []byte { return append(append(to, verbatim), pix...) }

// IsVerbatim reports whether data starts with a band of the pixels themselves.
func IsVerbatim(data []byte) bool { return len(data) > 0 && data[0] == verbatim }

// Encode returns the best band for pix, whose rows are stride bytes long, and about how large it is once compressed.
func Encode(pix []byte, stride int) (best []byte, compressed int) {
	candidates := [][]byte{AppendVerbatim(nil, pix), splitPlanes(leftward, pix)}
	if stride < len(pix) {
		candidates = append(candidates, splitPlanes(gradient, subtractRows(pix, stride)))
	}
	candidates = append(candidates, paletteBands(pix)...)

	e := estimators.Get().(*estimator)
	defer estimators.Put(e)
	leastCost := 0
	for _, c := range candidates {
		e.frame = e.EncodeAll(c, e.frame[:0])
		// Of two that shrink about as well, the shorter inflates sooner.
		if cost := len(e.frame) + len(c)/64; best == nil || cost < leastCost {
			best, compressed, leastCost = c, len(e.frame), cost
		}
	}
	return best, compressed
}

// estimator ranks layouts nearly as zstd's best level would, in a tenth of the time.
type estimator struct {
	*zstd.Encoder
	frame []byte
}

var estimators = sync.Pool{New: func() any {
	// Only an option out of range is an error.
	e, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(MaxPixels),
		zstd.WithEncoderCRC(false), zstd.WithAllLitEntropyCompression(true))
	return &estimator{Encoder: e}
}}

// Cut splits a band of n pixels from the start of data.
func Cut(data []byte, n int) (band, rest []byte, err error) {
	if len(data) == 0 {
		return nil, nil, ErrInvalid
	}
	size, planes := 0, bits.OnesCount8(data[0]>>4)
	switch layout := data[0] & 15; {
	case data[0] == verbatim:
		size = 1 + 4*n
	case layout == leftward || layout == gradient:
		size = 1 + planes*n
	case (layout == indexed || layout == indexedSteps) && len(data) > 1:
		size = 2 + planes*(int(data[1])+1) + n
	}
	if size == 0 || size > len(data) {
		return nil, nil, ErrInvalid
	}
	return data[:size], data[size:], nil
}

// Decode fills pix, whose rows are stride bytes long, from a band that [Cut] gave for as many pixels.
func Decode(pix, band []byte, stride int) {
	switch layout, planes := band[0]&15, band[0]>>4; layout {
	case verbatim:
		copy(pix, band[1:])
	case leftward:
		mergePlanes(pix, planes, band[1:])
	case gradient:
		mergePlanes(pix, planes, band[1:])
		addRows(pix, stride)
	default:
		decodeIndexed(pix, band)
	}
}
