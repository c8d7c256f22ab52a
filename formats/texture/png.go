package texture

import (
	"image"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/texture/internal/png"
)

func decodePNG(data []byte, limits formats.Limits) (*Image, error) {
	f, err := png.Parse(data)
	if err != nil {
		return nil, err
	}
	if err := limits.CheckImage(f.Width, f.Height); err != nil {
		return nil, err
	}
	img, scratch := new(Image), new(Image)
	defer scratch.Release()
	pix, err := f.Decode(img.borrow, scratch.borrow)
	if err != nil {
		return nil, err
	}
	img.Layers = [][]*image.NRGBA{{pictureOf(pix, f.Width, f.Height)}}
	return upright(img, f.EXIF), nil
}
