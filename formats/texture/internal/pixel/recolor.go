// Package pixel holds the inner loops over rows of 8-bit RGBA. Each is written
// in Go, and again for AVX2 and NEON. A vector version does as much of a row
// as it can and says how far it got, and the Go version does the rest.
// The build tag purego leaves the assembly out.
package pixel

import (
	"encoding/binary"
	"math"
)

// linear maps an sRGB sample to a linear one (IEC 61966-2-1). No value is near
// enough to a half for rounding to differ between machines.
var linear = func() (table [256]byte) {
	for i := range table {
		v := float64(i) / 255
		if v <= 0.04045 {
			v /= 12.92
		} else {
			v = math.Pow((v+0.055)/1.055, 2.4)
		}
		table[i] = byte(math.Round(255 * v))
	}
	return table
}()

// Recolor copies src to dst, which may be the same slice, inverting green and
// then decoding red, green and blue from sRGB, as asked.
func Recolor(dst, src []byte, invertGreen, toLinear bool) {
	dst = dst[:len(src)]
	var flip uint32
	if invertGreen {
		flip = 0xff00
	}
	switch {
	case toLinear:
		done := linearizeVector(dst, src, flip)
		linearize(dst[done:], src[done:], flip)
	case invertGreen:
		xor(dst, src, flip)
	default:
		copy(dst, src)
	}
}

// linearize flips bits of green, and then decodes from sRGB.
func linearize(dst, src []byte, flip uint32) {
	for i := 0; i+4 <= len(src); i += 4 {
		v := binary.LittleEndian.Uint32(src[i:i+4:i+4]) ^ flip
		v = uint32(linear[byte(v)]) | uint32(linear[byte(v>>8)])<<8 | uint32(linear[byte(v>>16)])<<16 | v&0xff000000
		binary.LittleEndian.PutUint32(dst[i:i+4:i+4], v)
	}
}

// xor flips bits of each pixel. In whole words it is as fast as memory, so it has no vector version.
func xor(dst, src []byte, flip uint32) {
	both := uint64(flip)<<32 | uint64(flip)
	i := 0
	for ; i+8 <= len(src); i += 8 {
		binary.LittleEndian.PutUint64(dst[i:i+8:i+8], binary.LittleEndian.Uint64(src[i:i+8:i+8])^both)
	}
	if i < len(src) {
		binary.LittleEndian.PutUint32(dst[i:], binary.LittleEndian.Uint32(src[i:])^flip)
	}
}
