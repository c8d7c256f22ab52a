package asset

import (
	"image"

	"github.com/satchel/satchel/formats/texture"
)

// Pixels is a texture on the CPU, with its import flags applied: for collision
// masks, window icons and tests. It needs no display, and its alpha is
// straight. Of a texture with layers or levels it is the first.
type Pixels struct{ *image.NRGBA }

func init() {
	Register(Decoder[Pixels]{
		Input: Borrowed, Decode: decodePixels, Replace: (*Pixels).replace,
		Placeholder: func(*Context) (*Pixels, error) { return &Pixels{texture.Checker().Layers[0][0]}, nil },
	})
}

func decodePixels(data []byte, c *Context) (*Pixels, error) {
	img, err := texture.Decode(data, c.Entry.Flags.Without("mipmap"), c.Limits)
	if err != nil {
		return nil, err
	}
	defer img.Release()
	first := img.Layers[0][0]
	p := image.NewNRGBA(first.Rect)
	copy(p.Pix, first.Pix)
	c.Charge(int64(len(p.Pix)))
	return &Pixels{p}, nil
}

// replace keeps the *image.NRGBA, which the game may hold by itself.
func (p *Pixels) replace(fresh *Pixels) { *p.NRGBA = *fresh.NRGBA }
