package asset

import (
	"slices"
	"weak"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/texture"
)

// Texture is an image on the GPU, with its import flags applied.
//
// Holding Image, or a sub-image of it, counts as holding the Texture. A reload
// that keeps the size keeps the same images, so sub-images follow it; after
// any other, read Image again.
type Texture struct {
	Key    string
	Image  *ebiten.Image   // bounds start at (0, 0); of the first layer, if there are layers
	Levels []*ebiten.Image // Levels[0] is Image; more with the mipmap flag or from a DDS file
	Layers []*Texture      // of an array, cubemap or 3D texture; nil for a flat one
	Kind   texture.Kind

	grid   texture.Grid
	pixels [][]byte // of small Levels, from a reload until replace has used them
}

// Frames returns the number of cells in a sprite grid, which is a texture with
// a flag such as frames=32x32. Any other texture has one.
func (t *Texture) Frames() int { return max(t.grid.Count, 1) }

// Frame returns cell i of a sprite grid as a sub-image, counting along the rows
// from the top left. It wraps around, so any i is valid.
func (t *Texture) Frame(i int) *ebiten.Image {
	if t.grid.Count == 0 {
		return t.Image
	}
	return t.Image.SubImage(t.grid.Cell(i)).(*ebiten.Image)
}

func init() {
	Register(Decoder[Texture]{
		Type: formats.Texture, Input: Borrowed, Decode: decodeTexture,
		Replace: (*Texture).replace, SameShape: (*Texture).sameShape, Keep: (*Texture).keep,
		Placeholder: func(c *Context) (*Texture, error) { return uploadTexture(c, texture.Checker()) },
	})
}

func decodeTexture(data []byte, c *Context) (*Texture, error) {
	img, err := texture.Decode(data, c.Entry.Flags, c.Limits)
	if err != nil {
		return nil, err
	}
	grid, err := img.Grid(c.Entry.Flags)
	if err != nil {
		return nil, err
	}
	t, err := uploadTexture(c, img)
	if err != nil {
		return nil, err
	}
	t.grid = grid
	for _, layer := range t.Layers {
		layer.grid = grid
	}
	return t, nil
}

// rewrittenBelow is the size in bytes under which a reload writes an image's pixels
// again. Drawing on it would move it off its atlas, which for thousands takes a second.
const rewrittenBelow = 1 << 20

// uploadTexture puts img on the GPU. It uses img up: its pixels are not valid afterwards.
func uploadTexture(c *Context, img *texture.Image) (*Texture, error) {
	defer img.Release()
	layers := make([]*Texture, len(img.Layers))
	for i, pictures := range img.Layers {
		levels := make([]*ebiten.Image, len(pictures))
		var pixels [][]byte
		for j, p := range pictures {
			texture.Premultiply(p.Pix)
			var err error
			if levels[j], err = c.host.Upload(p.Pix, p.Rect.Dx(), p.Rect.Dy()); err != nil {
				return nil, err
			}
			if len(pictures[0].Pix) < rewrittenBelow && c.host.File().Replacing {
				pixels = append(pixels, slices.Clone(p.Pix))
			}
		}
		layers[i] = &Texture{Key: c.Key, Image: levels[0], Levels: levels, pixels: pixels}
	}
	if img.Kind == texture.Flat {
		return layers[0], nil
	}
	return &Texture{Key: c.Key, Image: layers[0].Image, Levels: layers[0].Levels, Layers: layers, Kind: img.Kind}, nil
}

func (t *Texture) sameShape(fresh *Texture) bool {
	return t.Image.Bounds() == fresh.Image.Bounds() && len(t.Levels) == len(fresh.Levels) &&
		len(t.Layers) == len(fresh.Layers) && t.Kind == fresh.Kind && t.grid == fresh.grid
}

func (t *Texture) replace(fresh *Texture) {
	pixels := fresh.pixels
	fresh.pixels = nil
	next := *fresh
	if len(fresh.Layers) == 0 {
		next.Levels = replaceImages(t.Levels, fresh.Levels, pixels)
	} else {
		held := t.Layers
		if held == nil {
			held = []*Texture{{Levels: t.Levels}}
		}
		next.Layers = slices.Clone(fresh.Layers)
		for i, layer := range next.Layers {
			next.Layers[i] = new(Texture)
			if i < len(held) {
				next.Layers[i] = held[i]
			}
			next.Layers[i].replace(layer)
		}
		next.Levels = next.Layers[0].Levels
	}
	next.Image = next.Levels[0]
	*t = next
}

// replaceImages returns images that look like fresh, drawing over those of
// held that have the right size. pixels are those of fresh, or nil.
func replaceImages(held, fresh []*ebiten.Image, pixels [][]byte) []*ebiten.Image {
	images := slices.Clone(fresh)
	for i, img := range held[:min(len(held), len(fresh))] {
		if img == fresh[i] || img.Bounds() != fresh[i].Bounds() {
			continue
		}
		if images[i] = img; pixels != nil {
			img.WritePixels(pixels[i])
		} else {
			img.DrawImage(fresh[i], &ebiten.DrawImageOptions{Blend: ebiten.BlendCopy})
		}
	}
	return images
}

func (t *Texture) keep() func() *Texture {
	piece, rest := weak.Make(t.Image), t.around(nil)
	return func() *Texture {
		if img := piece.Value(); img != nil {
			return rest.around(img)
		}
		return nil
	}
}

// around returns a copy of t with img wherever t has its Image.
func (t *Texture) around(img *ebiten.Image) *Texture {
	c := *t
	c.Image, c.Levels, c.Layers = img, slices.Clone(t.Levels), slices.Clone(t.Layers)
	c.Levels[0] = img
	if len(c.Layers) > 0 {
		c.Layers[0] = c.Layers[0].around(img)
	}
	return &c
}
