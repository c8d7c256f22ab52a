package texture

import (
	"image"

	"github.com/satchel/satchel/internal/pool"
)

// borrow returns n bytes, not cleared, that are img's until it is released.
func (img *Image) borrow(n int) []byte {
	buffer := pool.Get(n)
	img.borrowed = append(img.borrowed, buffer)
	return (*buffer)[:n:n]
}

// newPicture returns a picture in borrowed memory. The caller must set every pixel.
func (img *Image) newPicture(width, height int) *image.NRGBA {
	return pictureOf(img.borrow(4*width*height), width, height)
}

func pictureOf(pix []byte, width, height int) *image.NRGBA {
	return &image.NRGBA{Pix: pix, Stride: 4 * width, Rect: image.Rect(0, 0, width, height)}
}

// newFlat returns a flat image and its one picture, whose every pixel the caller must set.
func newFlat(width, height int) (*Image, *image.NRGBA) {
	img := new(Image)
	p := img.newPicture(width, height)
	img.Layers = [][]*image.NRGBA{{p}}
	return img, p
}

// Release lets later images reuse img's memory, which makes decoding them
// faster. It is optional. None of img's pictures may be used afterwards.
func (img *Image) Release() {
	for _, buffer := range img.borrowed {
		pool.Put(buffer)
	}
	img.Layers, img.borrowed = nil, nil
}
