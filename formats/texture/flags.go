package texture

import (
	"fmt"
	"image"
	"math/bits"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/texture/internal/pixel"
)

// Apply changes img, and its pictures in place, as the import flags say. It
// first cuts a strip into layers, and then applies to each of them mirrorY,
// normalsDX, sRgbToLinear, padPowerOf2 and mipmap, in that order.
func (img *Image) Apply(flags formats.Flags, limits formats.Limits) error {
	if flags == "" {
		return nil
	}
	if err := img.cutStrip(flags, limits); err != nil {
		return err
	}
	size, padded := img.size(), img.size()
	if flags.Has("padPowerOf2") {
		padded = image.Pt(1<<bits.Len(uint(size.X-1)), 1<<bits.Len(uint(size.Y-1)))
	}
	levels, err := levelCount(flags, padded, len(img.Layers[0]))
	if err != nil {
		return err
	}
	if err := checkLayers(padded, int64(len(img.Layers)), levels, limits); err != nil {
		return err
	}
	e := edit{mirror: flags.Has("mirrorY"), invertGreen: flags.Has("normalsDX"), toLinear: flags.Has("sRgbToLinear")}
	for i, layer := range img.Layers {
		layer = layer[:min(len(layer), levels)]
		if padded != size {
			// A file's own levels no longer fit, and are made again.
			p := img.newPicture(padded.X, padded.Y)
			e.into(p, layer[0])
			layer = []*image.NRGBA{p}
		} else {
			for _, p := range layer {
				e.inPlace(p)
			}
		}
		for len(layer) < levels {
			layer = append(layer, img.halved(layer[len(layer)-1]))
		}
		img.Layers[i] = layer
	}
	img.Padding = img.Padding.Add(padded.Sub(size))
	_, err = img.Grid(flags)
	return err
}

// checkLayers applies the limits to a whole texture.
func checkLayers(size image.Point, layers int64, levels int, limits formats.Limits) error {
	if err := limits.CheckImage(size.X, size.Y); err != nil {
		return err
	}
	var layerSize int64
	for level := range levels {
		s := levelSize(size, level)
		layerSize += 4 * int64(s.X) * int64(s.Y)
	}
	if most := limits.OrDefault().ImageSide; layers > most { // they are the third side
		return fmt.Errorf("%d layers is %w of %d (Limits.ImageSide)", layers, formats.ErrLimit, most)
	}
	return limits.CheckBytes(layers * layerSize)
}

// An edit is the flags that work row by row. Doing them together reads and writes each pixel once.
type edit struct{ mirror, invertGreen, toLinear bool }

func (e edit) row(dst, src []byte) { pixel.Recolor(dst, src, e.invertGreen, e.toLinear) }

func (e edit) inPlace(p *image.NRGBA) {
	height := p.Rect.Dy()
	switch {
	case e.mirror:
		inBands((height+1)/2, 2*p.Stride, func(from, to int) {
			spare := make([]byte, p.Stride)
			for y := from; y < to; y++ {
				upper, lower := row(p, y), row(p, height-1-y)
				copy(spare, upper)
				e.row(upper, lower)
				e.row(lower, spare)
			}
		})
	case e != edit{}:
		inBands(height, p.Stride, func(from, to int) {
			band := p.Pix[from*p.Stride : to*p.Stride]
			e.row(band, band)
		})
	}
}

// into puts src at the top left of dst, and clears the rest.
func (e edit) into(dst, src *image.NRGBA) {
	height := src.Rect.Dy()
	inBands(dst.Rect.Dy(), dst.Stride, func(from, to int) {
		for y := from; y < to; y++ {
			var pix []byte
			if y < height && e.mirror {
				pix = row(src, height-1-y)
			} else if y < height {
				pix = row(src, y)
			}
			e.row(row(dst, y), pix)
			clear(row(dst, y)[len(pix):])
		}
	})
}
