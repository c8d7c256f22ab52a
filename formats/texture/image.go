// Package texture decodes still images to straight 8-bit RGBA, applies their
// import flags, and reads and writes the cooked form that packs store.
package texture

import "image"

// Kind says what the layers of a texture are.
type Kind uint8

// The kinds of texture.
const (
	Flat   Kind = iota // one picture
	Array              // pictures of one size
	Cube               // six faces for each cube: +X, -X, +Y, -Y, +Z, -Z
	Volume             // the slices of a 3D texture, front first
)

func (k Kind) String() string {
	if k > Volume {
		return "unknown"
	}
	return [...]string{"flat", "array", "cube", "volume"}[k]
}

// Image is a decoded texture.
type Image struct {
	Kind Kind
	// Layers holds each layer's mip levels, largest first. All layers have the
	// same size and number of levels, and each level halves the sides of the
	// one before, rounding down to no less than 1. Bounds start at (0, 0), and
	// rows have no gaps between them.
	Layers [][]*image.NRGBA
	// Padding is what the padPowerOf2 flag added to the width and height of
	// the largest level. A sprite grid leaves it out.
	Padding image.Point

	borrowed []*[]byte // from the pool, until Release
}

func flat(picture *image.NRGBA) *Image { return &Image{Layers: [][]*image.NRGBA{{picture}}} }

func (img *Image) size() image.Point { return img.Layers[0][0].Rect.Size() }

// row returns the pixels of one row of a picture.
func row(p *image.NRGBA, y int) []byte { return p.Pix[y*p.Stride:][:4*p.Rect.Dx()] }
