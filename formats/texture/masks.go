package texture

import (
	"encoding/binary"
	"math/bits"
)

// masks describes little-endian pixels of 1 to 4 bytes by where each channel's bits are.
type masks struct {
	size       int
	r, g, b, a uint32
}

var (
	bgra8      = masks{4, 0xff0000, 0xff00, 0xff, 0xff000000}
	bgr8       = masks{3, 0xff0000, 0xff00, 0xff, 0}
	rgba8      = masks{4, 0xff, 0xff00, 0xff0000, 0xff000000}
	bgr5a1     = masks{2, 0x7c00, 0x3e0, 0x1f, 0x8000}
	bgr565     = masks{2, 0xf800, 0x7e0, 0x1f, 0}
	grey8      = masks{1, 0xff, 0xff, 0xff, 0}
	greyAlpha8 = masks{2, 0xff, 0xff, 0xff, 0xff00}
)

// expand fills dst with RGBA. A colour that the pixels lack is 0, and alpha 255.
func (m masks) expand(dst, src []byte) {
	switch m {
	case rgba8:
		copy(dst, src)
		return
	case bgra8:
		for i := 0; i < len(dst); i += 4 {
			binary.LittleEndian.PutUint32(dst[i:], bits.RotateLeft32(binary.BigEndian.Uint32(src[i:]), -8))
		}
		return
	case bgr8:
		for ; len(dst) >= 4; dst, src = dst[4:], src[3:] {
			dst[0], dst[1], dst[2], dst[3] = src[2], src[1], src[0], 255
		}
		return
	}
	r, g, b, a := scaleOf(m.r), scaleOf(m.g), scaleOf(m.b), scaleOf(m.a)
	for i := 0; i < len(dst); i, src = i+4, src[m.size:] {
		var v uint32
		for j, part := range src[:m.size] {
			v |= uint32(part) << (8 * j)
		}
		dst[i], dst[i+1], dst[i+2], dst[i+3] = r.of(v&m.r), g.of(v&m.g), b.of(v&m.b), a.of(v&m.a)
	}
	if m.a == 0 {
		fillAlpha(dst)
	}
}

// A scale maps 0 up to a mask onto 0 to 255. It has 48 bits of fraction.
type scale uint64

func scaleOf(mask uint32) scale { return 255 << 48 / scale(max(mask, 1)) }

func (s scale) of(v uint32) byte { return byte((scale(v)*s + 1<<47) >> 48) }
