package texture

import (
	"encoding/binary"
	"fmt"
	"image"
	"math"
	"strings"

	"github.com/satchel/satchel/formats"
)

// A ddsEncoding stores single pixels or 4×4 blocks.
type ddsEncoding struct {
	size   int                   // of a pixel or a block, in bytes
	expand func(dst, src []byte) // turns a row of pixels into RGBA
	block  func(dst *block, src []byte)
}

func (e ddsEncoding) measure(size image.Point) (rows, rowSize int) {
	if e.block != nil {
		size = size.Add(image.Pt(3, 3)).Div(4)
	}
	return size.Y, size.X * e.size
}

// decode fills dst, and returns the rest of src.
func (e ddsEncoding) decode(dst *image.NRGBA, src []byte) []byte {
	rows, rowSize := e.measure(dst.Rect.Size())
	inBands(rows, len(dst.Pix)/rows, func(from, to int) {
		var b block
		for y := from; y < to; y++ {
			line := src[y*rowSize:][:rowSize]
			if e.block == nil {
				e.expand(row(dst, y), line)
				continue
			}
			for x := 0; len(line) > 0; x, line = x+4, line[e.size:] {
				e.block(&b, line)
				b.put(dst, x, 4*y)
			}
		}
	})
	return src[rows*rowSize:]
}

func (m masks) encoding() ddsEncoding { return ddsEncoding{size: m.size, expand: m.expand} }

type ddsPixelFormat struct {
	_, Flags         uint32
	FourCC           [4]byte
	Bits, R, G, B, A uint32
}

// name returns the FourCC, or "" if the masks count instead.
func (p *ddsPixelFormat) name() string {
	if p.Flags&0x4 == 0 {
		return ""
	}
	return strings.TrimRight(string(p.FourCC[:]), "\x00")
}

// fourCCs gives the DXGI format for each older name. Direct3D 9's numbers serve as names too.
var fourCCs = map[string]uint32{
	"DXT1": 71, "DXT2": 74, "DXT3": 74, "DXT4": 77, "DXT5": 77,
	"ATI1": 80, "BC4U": 80, "BC4S": 81, "ATI2": 83, "BC5U": 83, "BC5S": 84,
	"\x24": 11, "\x6f": 54, "\x70": 34, "\x71": 10, "\x72": 41, "\x73": 16, "\x74": 2,
}

func (p *ddsPixelFormat) encoding() (ddsEncoding, error) {
	const hasAlpha, onlyAlpha, rgb, luminance = 0x1, 0x2, 0x40, 0x20000
	if name := p.name(); name != "" {
		if format, ok := fourCCs[name]; ok {
			return dxgiEncoding(format)
		}
		return ddsEncoding{}, unsupportedDDS(fmt.Sprintf("the encoding %q", name))
	}
	if p.Flags&(onlyAlpha|rgb|luminance) == 0 || p.Bits%8 != 0 || p.Bits == 0 || p.Bits > 32 {
		return ddsEncoding{}, unsupportedDDS(fmt.Sprintf("the %d-bit pixel format with flags %#x", p.Bits, p.Flags))
	}
	m := masks{int(p.Bits / 8), p.R, p.G, p.B, p.A}
	if p.Flags&(hasAlpha|onlyAlpha) == 0 {
		m.a = 0
	}
	if p.Flags&luminance != 0 || m.g|m.b == 0 {
		m.g, m.b = m.r, m.r
	}
	return m.encoding(), nil
}

// dxgiEncoding takes a DXGI_FORMAT. The typeless, plain and sRGB forms of one store the same bytes.
func dxgiEncoding(format uint32) (ddsEncoding, error) {
	if m, ok := dxgiMasks[format]; ok {
		return m.encoding(), nil
	}
	if w, ok := dxgiWide[format]; ok {
		return ddsEncoding{size: w.channels * w.size, expand: w.expand}, nil
	}
	switch format {
	case 70, 71, 72:
		return ddsEncoding{size: 8, block: (*block).bc1}, nil
	case 73, 74, 75:
		return ddsEncoding{size: 16, block: (*block).bc2}, nil
	case 76, 77, 78:
		return ddsEncoding{size: 16, block: (*block).bc3}, nil
	case 79, 80, 81:
		return ddsEncoding{size: 8, block: func(b *block, src []byte) { b.bc4(src, format == 81) }}, nil
	case 82, 83, 84:
		return ddsEncoding{size: 16, block: func(b *block, src []byte) { b.bc5(src, format == 84) }}, nil
	case 94, 95, 96:
		return ddsEncoding{}, unsupportedDDS("BC6H")
	case 97, 98, 99:
		return ddsEncoding{}, unsupportedDDS("BC7")
	}
	return ddsEncoding{}, unsupportedDDS(fmt.Sprintf("DXGI format %d", format))
}

func unsupportedDDS(what string) error {
	return fmt.Errorf("%s %w; export it uncompressed or as BC1 to BC5", what, formats.ErrUnsupported)
}

var (
	bgrx8     = masks{4, 0xff0000, 0xff00, 0xff, 0}
	dxgiMasks = map[uint32]masks{
		24: {4, 0x3ff, 0x3ff << 10, 0x3ff << 20, 3 << 30},
		27: rgba8, 28: rgba8, 29: rgba8,
		35: {4, 0xffff, 0xffff0000, 0, 0},
		49: {2, 0xff, 0xff00, 0, 0},
		56: {2, 0xffff, 0xffff, 0xffff, 0},
		61: grey8,
		65: {1, 0, 0, 0, 0xff},
		85: bgr565, 86: bgr5a1,
		87: bgra8, 90: bgra8, 91: bgra8,
		88: bgrx8, 92: bgrx8, 93: bgrx8,
		115: {2, 0xf00, 0xf0, 0xf, 0xf000},
	}
	dxgiWide = map[uint32]wide{
		2: {4, 4, float32Sample}, 6: {3, 4, float32Sample}, 16: {2, 4, float32Sample}, 41: {1, 4, float32Sample},
		10: {4, 2, float16Sample}, 34: {2, 2, float16Sample}, 54: {1, 2, float16Sample},
		11: {4, 2, func(b []byte) byte { return b[1] }},
	}
)

// wide describes pixels whose channels, from red on, are too large for masks.
type wide struct {
	channels, size int
	sample         func([]byte) byte
}

func (w wide) expand(dst, src []byte) {
	for ; len(dst) >= 4; dst = dst[4:] {
		dst[2], dst[3] = 0, 255
		for i := range w.channels {
			dst[i], src = w.sample(src), src[w.size:]
		}
		if w.channels == 1 {
			dst[1], dst[2] = dst[0], dst[0]
		}
	}
}

func float32Sample(b []byte) byte { return unit(math.Float32frombits(binary.LittleEndian.Uint32(b))) }

// float16Sample moves the fields to where a float32 has them, and corrects for the exponent's bias.
func float16Sample(b []byte) byte {
	half := uint32(binary.LittleEndian.Uint16(b))
	return unit(math.Float32frombits(half&0x8000<<16|half&0x7fff<<13) * 0x1p112)
}

// unit maps 0 to 1 onto a byte, and clamps the rest.
func unit(v float32) byte {
	if v > 0 { // which NaN is not
		return byte(math.Round(255 * float64(min(v, 1))))
	}
	return 0
}
