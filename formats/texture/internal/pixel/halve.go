package pixel

import "encoding/binary"

// Halve sets each pixel of dst to the rounded average of a 2×2 square of two
// rows, which must be at least twice as long.
func Halve(dst, upper, lower []byte) {
	upper, lower = upper[:2*len(dst)], lower[:2*len(dst)]
	done := halveVector(dst, upper, lower)
	halve(dst[done:], upper[2*done:], lower[2*done:])
}

func halve(dst, upper, lower []byte) {
	const even = 0x00ff00ff00ff00ff
	for i := 0; i+4 <= len(dst); i += 4 {
		a, b := binary.LittleEndian.Uint64(upper[2*i:2*i+8:2*i+8]), binary.LittleEndian.Uint64(lower[2*i:2*i+8:2*i+8])
		// Sum in 16-bit lanes: first down, then across.
		rb, ga := a&even+b&even, a>>8&even+b>>8&even
		rb, ga = rb+rb>>32+0x00020002, ga+ga>>32+0x00020002
		binary.LittleEndian.PutUint32(dst[i:i+4:i+4], uint32(rb>>2&0x00ff00ff|ga<<6&0xff00ff00))
	}
}
