package texture

import (
	"bytes"
	"encoding/binary"
	"errors"

	"github.com/satchel/satchel/formats"
)

// The image types of TGA, and the bits of its descriptor byte.
const (
	tgaMapped, tgaColor, tgaGrey, tgaRunLength = 1, 2, 3, 8
	tgaAlphaBits, tgaFromRight, tgaFromTop     = 0x0f, 0x10, 0x20
)

type tgaHeader struct {
	IDSize, HasMap, Type byte
	MapFirst, MapCount   uint16
	MapDepth             byte
	_, _, Width, Height  uint16
	Depth, Descriptor    byte
}

var (
	tgaColors = map[byte]masks{15: bgr5a1, 16: bgr5a1, 24: bgr8, 32: bgra8}
	tgaGreys  = map[byte]masks{8: grey8, 16: greyAlpha8}
)

// parseTGA returns the header, the layout of the file's colours, and what follows the header.
// TGA has no signature, so a header that makes sense is all that tells it from other files.
func parseTGA(data []byte) (h tgaHeader, colors masks, rest []byte, ok bool) {
	n, err := binary.Decode(data, binary.LittleEndian, &h)
	switch h.Type &^ tgaRunLength {
	case tgaMapped:
		colors, ok = tgaColors[h.MapDepth]
		ok = ok && h.HasMap == 1 && (h.Depth == 8 || h.Depth == 16)
	case tgaColor:
		colors, ok = tgaColors[h.Depth]
	case tgaGrey:
		colors, ok = tgaGreys[h.Depth]
	}
	return h, colors, data[n:], ok && err == nil && h.HasMap <= 1 && h.Width > 0 && h.Height > 0
}

func isTGA(data []byte) bool {
	_, _, _, ok := parseTGA(data)
	return ok
}

func decodeTGA(data []byte, limits formats.Limits) (*Image, error) {
	h, colors, rest, _ := parseTGA(data)
	width, height, size := int(h.Width), int(h.Height), (int(h.Depth)+7)/8
	mapSize := int(h.HasMap) * int(h.MapCount) * ((int(h.MapDepth) + 7) / 8)
	const longestRun = 128
	if err := checkSize(width, height, longestRun*int64(len(data)), limits); err != nil {
		return nil, err
	}
	if len(rest) < int(h.IDSize)+mapSize {
		return nil, errShort
	}
	colorMap, pixels := rest[h.IDSize:][:mapSize], rest[int(h.IDSize)+mapSize:]
	scratch := new(Image)
	defer scratch.Release()
	if h.Type&tgaRunLength != 0 {
		pixels = expandRuns(scratch.borrow(width*height*size), pixels, size)
	}
	if len(pixels) < width*height*size {
		return nil, errShort
	}
	if h.Type&^tgaRunLength == tgaMapped {
		indices := pixels[:width*height*size]
		pixels = scratch.borrow(width * height * colors.size)
		if err := h.lookUp(pixels, indices, colorMap, colors.size); err != nil {
			return nil, err
		}
	}

	img, dst := newFlat(width, height)
	inBands(height, dst.Stride, func(from, to int) {
		for y := from; y < to; y++ {
			stored := height - 1 - y
			if h.Descriptor&tgaFromTop != 0 {
				stored = y
			}
			colors.expand(row(dst, y), pixels[stored*width*colors.size:])
		}
	})
	h.settleAlpha(dst.Pix, colors, data)
	if h.Descriptor&tgaFromRight != 0 {
		defer img.Release()
		return reoriented(dst, true, false, false), nil
	}
	return img, nil
}

// expandRuns fills dst with pixels of a size, and returns nil if src has too few.
// A packet may run on into the next row.
func expandRuns(dst, src []byte, size int) []byte {
	for at := 0; at < len(dst); {
		if len(src) == 0 {
			return nil
		}
		packet := dst[at:min(at+(int(src[0]&0x7f)+1)*size, len(dst))]
		stored := len(packet)
		if src[0]&0x80 != 0 {
			stored = size
		}
		if len(src) <= stored {
			return nil
		}
		for n := copy(packet, src[1:1+stored]); n < len(packet); n *= 2 {
			copy(packet[n:], packet[:n])
		}
		at, src = at+len(packet), src[1+stored:]
	}
	return dst
}

// lookUp fills dst with the map's entries, of a size, that indices name.
func (h *tgaHeader) lookUp(dst, indices, colorMap []byte, size int) error {
	for ; len(indices) > 0; dst, indices = dst[size:], indices[h.Depth/8:] {
		index := int(indices[0])
		if h.Depth == 16 {
			index |= int(indices[1]) << 8
		}
		if index -= int(h.MapFirst); index < 0 || index >= int(h.MapCount) {
			return errors.New("a pixel is outside the colour map")
		}
		copy(dst[:size], colorMap[index*size:])
	}
	return nil
}

// settleAlpha decides what the fourth channel means. Writers are careless of
// the fields that should say, so where those deny alpha the pixels have a say too.
func (h *tgaHeader) settleAlpha(pix []byte, colors masks, file []byte) {
	const undefined, retained, premultiplied = 1, 2, 4
	declared := h.Descriptor&tgaAlphaBits != 0
	switch kind := tgaAlphaKind(file); {
	case colors.a == 0:
	case kind == premultiplied:
		straighten(pix)
	case colors == bgr5a1 && !declared, kind == undefined:
		fillAlpha(pix)
	case colors == bgr5a1, !declared, kind == retained:
		fillUnusedAlpha(pix)
	}
}

// tgaAlphaKind returns the attributes type of version 2's extension area, or 0.
func tgaAlphaKind(file []byte) byte {
	const footerSize, field = 26, 494
	if len(file) < footerSize || !bytes.HasSuffix(file, []byte("TRUEVISION-XFILE.\x00")) {
		return 0
	}
	area := int64(binary.LittleEndian.Uint32(file[len(file)-footerSize:]))
	if area == 0 || area+field >= int64(len(file)) {
		return 0
	}
	return file[area+field]
}
