package texture

import (
	"encoding/binary"
	"image"
)

// A block is the 4×4 pixels, row by row, that BC1 to BC5 compress together.
type block [16][4]byte

// put copies as much of b as fits to (x, y).
func (b *block) put(dst *image.NRGBA, x, y int) {
	for j := range min(4, dst.Rect.Dy()-y) {
		pix := row(dst, y+j)[4*x:]
		for i := range min(4, len(pix)/4) {
			*(*[4]byte)(pix[4*i:]) = b[4*j+i]
		}
	}
}

func (b *block) bc1(src []byte) { b.colors(src, true) }

func (b *block) bc2(src []byte) {
	b.colors(src[8:], false)
	alphas := binary.LittleEndian.Uint64(src)
	for i := range b {
		b[i][3] = byte(alphas>>(4*i)&15) * 17
	}
}

func (b *block) bc3(src []byte) {
	b.colors(src[8:], false)
	b.channel(3, src, false)
}

// bc4 gives grey, as image editors show it.
func (b *block) bc4(src []byte, signed bool) {
	b.channel(0, src, signed)
	for i := range b {
		b[i][1], b[i][2], b[i][3] = b[i][0], b[i][0], 255
	}
}

func (b *block) bc5(src []byte, signed bool) {
	b.channel(0, src, signed)
	b.channel(1, src[8:], signed)
	for i := range b {
		b[i][2], b[i][3] = 0, 255
	}
}

// colors reads two colours, and two bits a pixel that choose among them and
// two between. In BC1 alone, their order can ask for one between and transparency.
func (b *block) colors(src []byte, isBC1 bool) {
	first, second := binary.LittleEndian.Uint16(src), binary.LittleEndian.Uint16(src[2:])
	choices := [4][4]byte{from565(first), from565(second)}
	for c := range 4 {
		from, to := int(choices[0][c]), int(choices[1][c])
		if isBC1 && first <= second {
			choices[2][c] = byte((from + to + 1) / 2)
		} else {
			choices[2][c], choices[3][c] = byte((2*from+to+1)/3), byte((from+2*to+1)/3)
		}
	}
	indices := binary.LittleEndian.Uint32(src[4:])
	for i := range b {
		b[i] = choices[indices>>(2*i)&3]
	}
}

func from565(v uint16) [4]byte {
	r, g, b := byte(v>>11), byte(v>>5&63), byte(v&31)
	return [4]byte{r<<3 | r>>2, g<<2 | g>>4, b<<3 | b>>2, 255}
}

// channel reads two values, and three bits a pixel that choose among them and
// six between; or, by their order, four between and the two extremes.
// Signed values, from -127 to 127, are spread over 0 to 255.
func (b *block) channel(c int, src []byte, signed bool) {
	from, to := int(src[0]), int(src[1])
	sixBetween := from > to
	if signed {
		spread := func(v byte) int { return ((max(int(int8(v)), -127)+127)*255 + 127) / 254 }
		from, to, sixBetween = spread(src[0]), spread(src[1]), int8(src[0]) > int8(src[1])
	}
	choices := [8]byte{byte(from), byte(to), 6: 0, 7: 255}
	for i := 1; i <= 6; i++ {
		if sixBetween {
			choices[1+i] = byte(((7-i)*from + i*to + 3) / 7)
		} else if i <= 4 {
			choices[1+i] = byte(((5-i)*from + i*to + 2) / 5)
		}
	}
	indices := binary.LittleEndian.Uint64(src) >> 16
	for i := range b {
		b[i][c] = choices[indices>>(3*i)&7]
	}
}
