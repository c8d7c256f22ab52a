// Package alpha premultiplies 8-bit RGBA, in Go, AVX2 and NEON.
// The build tag purego leaves the assembly out.
package alpha

import "encoding/binary"

// Premultiply scales each pixel's colour by its alpha, in place, rounding to the nearest value.
func Premultiply(pix []byte) { premultiply(pix[premultiplyVector(pix):]) }

func premultiply(pix []byte) {
	const alphas = 0xFF000000_FF000000
	for ; len(pix) >= 8; pix = pix[8:] {
		// Most of a sprite is either opaque or clear.
		switch two := binary.LittleEndian.Uint64(pix); two & alphas {
		case alphas:
		case 0:
			binary.LittleEndian.PutUint64(pix, 0)
		default:
			binary.LittleEndian.PutUint64(pix, uint64(scale(uint32(two)))|uint64(scale(uint32(two>>32)))<<32)
		}
	}
	if len(pix) >= 4 {
		binary.LittleEndian.PutUint32(pix, scale(binary.LittleEndian.Uint32(pix)))
	}
}

// scale spreads the channels 16 bits apart, to multiply them at once.
// With t = c*a + 128, (t + t>>8) >> 8 is c*a/255 rounded.
func scale(pixel uint32) uint32 {
	const channels = 0xFF_00FF_00FF // green, blue, red
	t := (uint64(pixel)|uint64(pixel)<<24)&channels*uint64(pixel>>24) + 0x80_0080_0080
	t = (t + t>>8&channels) >> 8 & channels
	return uint32(t|t>>24) | pixel&0xFF000000
}
