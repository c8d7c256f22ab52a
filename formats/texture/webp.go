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
			videoToRGB(pix, src.Y[y*src.YStride:][:width], chroma)
			for x := 0; alpha != nil && x < width; x++ {
				pix[4*x+3] = alpha[y*alphaStride+x]
			}
		}
	})
	return img
}

// videoToRGB makes a row of opaque pixels. The factors have 16 bits of fraction.
func videoToRGB(pix, luma []byte, chroma []uint32) {
	for x, sample := range luma {
		c := 3*chroma[1+x>>1] + chroma[x>>1+x&1*2] + 0x00080008
		y, cb, cr := 76309*(int32(sample)-16)+1<<15, int32(byte(c>>4))-128, int32(byte(c>>20))-128
		r, g, b := y+104597*cr, y-25675*cb-53279*cr, y+132201*cb
		const most = 1<<24 - 1
		if uint32(r|g|b) > most {
			r, g, b = min(max(r, 0), most), min(max(g, 0), most), min(max(b, 0), most)
		}
		binary.LittleEndian.PutUint32(pix[4*x:4*x+4:4*x+4], uint32(r>>16|g>>16<<8|b>>16<<16)|255<<24)
	}
}
