package png

import (
	"encoding/binary"

	"github.com/satchel/satchel/formats/texture/internal/pixel"
)

// unfilter restores a row into dst, given the restored row above and the
// bytes in a pixel. It reports whether there is such a filter.
func unfilter(filter byte, dst, src, above []byte, size int) bool {
	src, above = src[:len(dst)], above[:len(dst)]
	switch filter {
	case 0:
		copy(dst, src)
	case 1:
		addLeft(dst, src, size)
	case 2:
		i := 0
		for ; i+8 <= len(dst); i += 8 {
			binary.LittleEndian.PutUint64(dst[i:], addBytes(binary.LittleEndian.Uint64(src[i:]), binary.LittleEndian.Uint64(above[i:])))
		}
		for ; i < len(dst); i++ {
			dst[i] = src[i] + above[i]
		}
	case 3:
		addAverage(dst, src, above, size)
	case 4:
		pixel.Paeth(dst, src, above, size)
	default:
		return false
	}
	return true
}

const topBits = 0x8080808080808080

// addBytes adds each byte of two words, without carries between them.
func addBytes(a, b uint64) uint64 { return (a&^topBits + b&^topBits) ^ (a^b)&topBits }

// addLeft and addAverage work on a word for each pixel, so that the pixel to
// the left stays in a register. What they write past a pixel, the next overwrites.
func addLeft(dst, src []byte, size int) {
	i := copy(dst, src[:size])
	if len(dst) >= 8 {
		for left := binary.LittleEndian.Uint64(dst); i+8 <= len(dst); i += size {
			left = addBytes(binary.LittleEndian.Uint64(src[i:]), left)
			binary.LittleEndian.PutUint64(dst[i:], left)
		}
	}
	for ; i < len(dst); i++ {
		dst[i] = src[i] + dst[i-size]
	}
}

func addAverage(dst, src, above []byte, size int) {
	i := 0
	for left := uint64(0); i+8 <= len(dst); i += size {
		up := binary.LittleEndian.Uint64(above[i:])
		left = addBytes(binary.LittleEndian.Uint64(src[i:]), left&up+(left^up)>>1&^topBits)
		binary.LittleEndian.PutUint64(dst[i:], left)
	}
	for ; i < size; i++ {
		dst[i] = src[i] + above[i]/2
	}
	for ; i < len(dst); i++ {
		dst[i] = src[i] + byte((int(dst[i-size])+int(above[i]))/2)
	}
}
