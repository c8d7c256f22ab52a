package sound

import (
	"errors"
	"math/bits"
)

var errFLACBlock = errors.New("it is damaged")

// decodeBlock fills c.planes, and returns the block's size in bytes.
func (c *flac) decodeBlock(offset int64, h flacHeader) (int, error) {
	const leftSide, sideRight, midSide = 8, 9, 10
	// An encoder stores the samples as they are, sooner than let them grow. This allows twice that.
	r := bitReader{data: c.file.at(offset, 1024+h.frames*len(c.planes)*(c.depth+1)/4), position: 8 * uint(h.size)}
	for channel := range c.planes {
		depth := uint(c.depth)
		if h.stereo == sideRight && channel == 0 || (h.stereo == leftSide || h.stereo == midSide) && channel == 1 {
			depth++
		}
		c.planes[channel] = resize(c.planes[channel], h.frames)
		if !r.subframe(c.planes[channel], depth) && !r.overrun() {
			return 0, errFLACBlock
		}
	}
	size := int(r.position+7)/8 + 2
	if size > len(r.data) {
		return 0, errTruncated
	}
	if flacCRC16().update(0, r.data[:size]) != 0 {
		return 0, errors.New("it fails its checksum")
	}
	if h.stereo < leftSide {
		return size, nil
	}
	left, right := c.planes[0], c.planes[1]
	for i, a := range left {
		switch b := right[i]; h.stereo {
		case leftSide:
			right[i] = a - b
		case sideRight:
			left[i] = a + b
		case midSide:
			sum := a<<1 | b&1
			left[i], right[i] = (sum+b)>>1, (sum-b)>>1
		}
	}
	return size, nil
}

// bitReader reads each byte's top bit first, and zeros after the end.
type bitReader struct {
	data     []byte
	position uint
}

func (r *bitReader) overrun() bool { return r.position > 8*uint(len(r.data)) }

// peek returns at least the next 57 bits, at the top of a word.
func (r *bitReader) peek() uint64 {
	at := r.position / 8
	if at+8 <= uint(len(r.data)) {
		return be.Uint64(r.data[at:]) << (r.position % 8)
	}
	var tail [8]byte
	copy(tail[:], r.data[min(at, uint(len(r.data))):])
	return be.Uint64(tail[:]) << (r.position % 8)
}

func (r *bitReader) unsigned(width uint) uint {
	n := r.peek() >> (64 - width)
	r.position += width
	return uint(n)
}

// signed fills dst with numbers of one width.
func (r *bitReader) signed(dst []int64, width uint) {
	if width == 0 {
		clear(dst)
		return
	}
	for i := range dst {
		dst[i] = int64(r.peek()) >> (64 - width)
		r.position += width
	}
}

// unary counts the zeros before the next one.
func (r *bitReader) unary() (zeros uint) {
	for !r.overrun() {
		n := min(uint(bits.LeadingZeros64(r.peek())), 56)
		zeros, r.position = zeros+n, r.position+n
		if n < 56 {
			r.position++
			break
		}
	}
	return zeros
}

// The predictors that need no coefficients in the file, oldest sample first.
var fixedPredictors = [][]int64{{}, {1}, {-1, 2}, {1, -3, 3}, {-1, 4, -6, 4}}

// subframe reads one channel of a block, and reports whether it is valid.
func (r *bitReader) subframe(samples []int64, depth uint) bool {
	kind, wasted := int(r.unsigned(7)), uint(0)
	if r.unsigned(1) == 1 {
		if wasted = r.unary() + 1; wasted >= depth {
			return false
		}
		depth -= wasted
	}
	switch {
	case kind == 0:
		r.signed(samples[:1], depth)
		for i := range samples {
			samples[i] = samples[0]
		}
	case kind == 1:
		r.signed(samples, depth)
	case kind >= 8 && kind <= 12 && kind-8 <= len(samples):
		r.signed(samples[:kind-8], depth)
		if !r.predicted(samples, fixedPredictors[kind-8], 0) {
			return false
		}
	case kind >= 32 && kind < 64 && kind-31 <= len(samples):
		weights := make([]int64, kind-31, 32)
		r.signed(samples[:len(weights)], depth)
		precision, shift := r.unsigned(4)+1, r.unsigned(5)
		for i := len(weights) - 1; i >= 0; i-- {
			r.signed(weights[i:i+1], precision)
		}
		if !r.predicted(samples, weights, shift) {
			return false
		}
	default:
		return false
	}
	if wasted > 0 {
		for i := range samples {
			samples[i] <<= wasted
		}
	}
	return true
}

// predicted reads the errors of a prediction from the samples before, and adds the prediction.
func (r *bitReader) predicted(samples, weights []int64, shift uint) bool {
	method, partitions := r.unsigned(2), 1<<r.unsigned(4)
	size := len(samples) / partitions
	if method > 1 || size*partitions != len(samples) || size < len(weights) {
		return false
	}
	for p := range partitions {
		part := samples[max(p*size, len(weights)) : (p+1)*size]
		if k := r.unsigned(4 + method); k == 16<<method-1 {
			r.signed(part, r.unsigned(5))
		} else {
			r.rice(part, k)
		}
	}
	for i := range len(samples) - len(weights) {
		var sum int64
		past := samples[i:][:len(weights)]
		for j, w := range weights {
			sum += w * past[j]
		}
		samples[i+len(weights)] += sum >> (shift & 63)
	}
	return true
}

// rice reads numbers whose low k bits follow the rest in unary, and whose lowest bit is the sign.
func (r *bitReader) rice(dst []int64, k uint) {
	for i := range dst {
		var n uint64
		word := r.peek()
		if zeros := uint(bits.LeadingZeros64(word)); zeros+k < 56 {
			n = uint64(zeros)<<k | word<<(zeros+1)>>(64-k)
			r.position += zeros + 1 + k
		} else {
			n = uint64(r.unary())<<k | uint64(r.unsigned(k))
		}
		dst[i] = int64(n>>1) ^ -int64(n&1)
	}
}
