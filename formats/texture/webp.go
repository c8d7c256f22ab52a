//go:build !satchel_lite

package texture

import (
	"encoding/binary"
	"image"

	"golang.org/x/image/webp"

	"github.com/satchel/satchel/formats"
)

func decodeWebP(data []byte, limits formats.Limits) (*Image, error) {
	src, err := library{webp.DecodeConfig, webp.Decode, 0}.read(data, limits)
	if err != nil {
		return nil, err
	}
	var img *Image
	switch src := src.(type) {
	case *image.YCbCr:
		img = fromVideoRange(src, nil, 0)
	case *image.NYCbCrA:
		img = fromVideoRange(&src.YCbCr, src.A, src.AStride)
	default:
		img = From(src)
	}
	return upright(img, webpChunk(data, "EXIF")), nil
}

// fromVideoRange converts a lossy picture, with or without alpha. Its luma runs
// from 16 to 235 (BT.601), whereas image.YCbCr assumes JPEG's 0 to 255 and so
// washes it out. Chroma has half the resolution and is interpolated.
func fromVideoRange(src *image.YCbCr, alpha []byte, alphaStride int) *Image {
	width, height := src.Rect.Dx(), src.Rect.Dy()
	img, dst := newFlat(width, height)
	inBands(height, dst.Stride, func(from, to int) {
		// Cb and Cr share a word, and the first and last are repeated at the ends.
		chroma := make([]uint32, (width+1)/2+2)
		for y := from; y < to; y++ {
			near, far := y/2*src.CStride, min(max(y/2+y%2*2-1, 0), (height-1)/2)*src.CStride
			for i := range len(chroma) - 2 {
				chroma[1+i] = 3*uint32(src.Cb[near+i]) + uint32(src.Cb[far+i]) + (3*uint32(src.Cr[near+i])+uint32(src.Cr[far+i]))<<16
			}
			chroma[0], chroma[len(chroma)-1] = chroma[1], chroma[len(chroma)-2]
			pix := row(dst, y)
			for x, luma := range src.Y[y*src.YStride:][:width] {
				c := (3*chroma[1+x>>1] + chroma[x>>1+x&1*2] + 0x00080008) >> 4
				binary.LittleEndian.PutUint32(pix[4*x:], videoToRGB(int32(luma)-16, int32(c&255)-128, int32(c>>16&255)-128))
			}
			for x := 0; alpha != nil && x < width; x++ {
				pix[4*x+3] = alpha[y*alphaStride+x]
			}
		}
	})
	return img
}

// videoToRGB returns an opaque pixel as a little-endian word. The factors have 16 bits of fraction.
func videoToRGB(y, cb, cr int32) uint32 {
	y = 76309*y + 1<<15
	return clampSample(y+104597*cr) | clampSample(y-25675*cb-53279*cr)<<8 | clampSample(y+132201*cb)<<16 | 255<<24
}

func clampSample(v int32) uint32 { return uint32(min(max(v>>16, 0), 255)) }
