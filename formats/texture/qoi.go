package texture

import (
	"encoding/binary"
	"math"

	"github.com/satchel/satchel/formats"
)

// decodeQOI follows the specification at qoiformat.org.
func decodeQOI(data []byte, limits formats.Limits) (*Image, error) {
	const (
		headerSize, endSize, longestRun = 14, 8, 62
		opIndex, opDiff, opLuma         = 0, 1, 2
		opRGB, opRGBA                   = 0xfe, 0xff
	)
	if len(data) < headerSize+endSize {
		return nil, errShort
	}
	width, height := side(binary.BigEndian.Uint32(data[4:])), side(binary.BigEndian.Uint32(data[8:]))
	if err := checkSize(width, height, longestRun*int64(len(data)), limits); err != nil {
		return nil, err
	}
	img, dst := newFlat(width, height)
	var seen [64][4]byte
	r, g, b, a := byte(0), byte(0), byte(0), byte(255)
	data = data[headerSize:]
	for pix := dst.Pix; len(pix) > 0; {
		if len(data) <= endSize {
			return nil, errShort
		}
		op, size, run := data[0], 1, 1
		switch {
		case op == opRGB:
			r, g, b, size = data[1], data[2], data[3], 4
		case op == opRGBA:
			r, g, b, a, size = data[1], data[2], data[3], data[4], 5
		case op>>6 == opIndex:
			c := &seen[op&63]
			r, g, b, a = c[0], c[1], c[2], c[3]
		case op>>6 == opDiff:
			r, g, b = r+op>>4&3-2, g+op>>2&3-2, b+op&3-2
		case op>>6 == opLuma:
			dg := op&63 - 32
			r, g, b, size = r+dg+data[1]>>4-8, g+dg, b+dg+data[1]&15-8, 2
		default:
			run = min(int(op&63)+1, len(pix)/4)
		}
		data = data[size:]
		word := uint32(r) | uint32(g)<<8 | uint32(b)<<16 | uint32(a)<<24
		binary.LittleEndian.PutUint32(seen[(3*r+5*g+7*b+11*a)%64][:], word)
		for range run {
			binary.LittleEndian.PutUint32(pix, word)
			pix = pix[4:]
		}
	}
	if len(data) < endSize {
		return nil, errShort
	}
	return img, nil
}

// side makes an int of a size in a header, on 32-bit machines too.
func side(n uint32) int { return int(min(n, math.MaxInt32)) }
