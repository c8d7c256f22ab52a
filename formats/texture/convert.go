package texture

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"io"

	"github.com/satchel/satchel/formats"
)

// library is a decoder in the style of the image package.
type library struct {
	config func(io.Reader) (image.Config, error)
	decode func(io.Reader) (image.Image, error)
	// density is the most pixels that one byte of a file can hold, or 0 if there is no such bound.
	density int64
}

// read decodes a file whose header is within the limits.
func (l library) read(data []byte, limits formats.Limits) (image.Image, error) {
	c, err := l.config(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if err := checkSize(c.Width, c.Height, l.density*int64(len(data)), limits); err != nil {
		return nil, err
	}
	return l.decode(bytes.NewReader(data))
}

// checkSize refuses a size that is over the limits, or has more pixels than
// its file has room for. A room of 0 is not checked.
func checkSize(width, height int, room int64, limits formats.Limits) error {
	if err := limits.CheckImage(width, height); err != nil {
		return err
	}
	if room != 0 && int64(width)*int64(height) > room {
		return errShort
	}
	return nil
}

// From returns a copy of src as a flat texture.
func From(src image.Image) *Image {
	bounds := src.Bounds()
	img, dst := newFlat(bounds.Dx(), bounds.Dy())
	var convert func(from, to int)
	switch src := src.(type) {
	case *image.NRGBA:
		convert = func(from, to int) {
			for y := from; y < to; y++ {
				copy(row(dst, y), src.Pix[y*src.Stride:])
			}
		}
	case *image.Paletted:
		var colors [256][4]byte
		for i, c := range src.Palette[:min(len(src.Palette), len(colors))] {
			n := color.NRGBAModel.Convert(c).(color.NRGBA)
			colors[i] = [4]byte{n.R, n.G, n.B, n.A}
		}
		convert = func(from, to int) {
			for y := from; y < to; y++ {
				pix := row(dst, y)
				for x, index := range src.Pix[y*src.Stride:][:bounds.Dx()] {
					*(*[4]byte)(pix[4*x:]) = colors[index]
				}
			}
		}
	default:
		// The draw package is fast only into RGBA, whose bytes are the same for opaque pixels.
		var target draw.Image = dst
		if o, ok := src.(interface{ Opaque() bool }); ok && o.Opaque() {
			target = (*image.RGBA)(dst)
		}
		convert = func(from, to int) {
			draw.Draw(target, image.Rect(0, from, bounds.Dx(), to), src, bounds.Min.Add(image.Pt(0, from)), draw.Src)
		}
	}
	inBands(bounds.Dy(), dst.Stride, convert)
	return img
}
