package texture

import (
	"bytes"
	"encoding/binary"
	"image"
)

const exifPrefix = "Exif\x00\x00"

// orientation returns the value of EXIF's Orientation tag, or 0. Like a viewer, it ignores damaged EXIF.
func orientation(exif []byte) int {
	const tag, entrySize, long = 0x0112, 12, 4
	exif = bytes.TrimPrefix(exif, []byte(exifPrefix))
	if len(exif) < 8 {
		return 0
	}
	var order binary.ByteOrder = binary.BigEndian
	if exif[0] == 'I' {
		order = binary.LittleEndian
	}
	start := int64(order.Uint32(exif[4:]))
	if start+2 > int64(len(exif)) {
		return 0
	}
	entries := exif[start+2:]
	for n := order.Uint16(exif[start:]); n > 0 && len(entries) >= entrySize; n, entries = n-1, entries[entrySize:] {
		if order.Uint16(entries) != tag {
			continue
		}
		if order.Uint16(entries[2:]) == long {
			return int(order.Uint32(entries[8:]))
		}
		return int(order.Uint16(entries[8:]))
	}
	return 0
}

// upright returns a flat image as its EXIF says to show it, and uses img up.
func upright(img *Image, exif []byte) *Image {
	o := orientation(exif)
	if o < 2 || o > 8 {
		return img
	}
	defer img.Release()
	return reoriented(img.Layers[0][0], o == 2 || o == 3 || o >= 7, o == 3 || o == 4 || o == 6 || o == 7, o >= 5)
}

// reoriented returns a copy of src, flipped and then transposed as asked.
func reoriented(src *image.NRGBA, flipX, flipY, transpose bool) *Image {
	width, height := src.Rect.Dx(), src.Rect.Dy()
	origin, across, down := 0, 4, src.Stride // in src.Pix
	if flipX {
		origin, across = origin+(width-1)*across, -across
	}
	if flipY {
		origin, down = origin+(height-1)*down, -down
	}
	if transpose {
		width, height, across, down = height, width, down, across
	}
	img, dst := newFlat(width, height)
	inBands(height, dst.Stride, func(from, to int) {
		// Narrow columns keep what a transposition reads in the cache.
		const columns = 64
		for left := 0; left < width; left += columns {
			for y := from; y < to; y++ {
				pix := row(dst, y)
				for x := left; x < min(left+columns, width); x++ {
					*(*[4]byte)(pix[4*x:]) = [4]byte(src.Pix[origin+x*across+y*down:])
				}
			}
		}
	})
	return img
}
