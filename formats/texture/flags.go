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
		// A file's own levels no longer fit after padding, and are made again.
		source := layer[0]
		if padded != size {
			layer = []*image.NRGBA{img.newPicture(padded.X, padded.Y)}
		}
		for _, p := range layer[1:] {
			e.apply(p, p, nil)
		}
		var half *image.NRGBA
		if len(layer) == 1 && levels > 1 && padded.X > 1 && padded.Y%4 == 0 {
			half = img.newPicture(padded.X/2, padded.Y/2)
			layer = append(layer, half)
		}
		e.apply(layer[0], source, half)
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

// apply puts src at the top left of dst, which may be the same picture, and
// clears the rest. It fills half, if that is not nil, with dst's next level
// while the rows are still in the cache; dst's height must then divide by four.
func (e edit) apply(dst, src, half *image.NRGBA) {
	height := src.Rect.Dy()
	finished := func(y int) { // both rows of a pair, whichever came last
		if half != nil {
			pixel.Halve(row(half, y/2), row(dst, y&^1), row(dst, y|1))
		}
	}
	if dst == src && e.mirror {
		inPairs((height+1)/2, 2*src.Stride, func(from, to int) {
			spare := make([]byte, src.Stride)
			for y := from; y < to; y++ {
				upper, lower := row(dst, y), row(dst, height-1-y)
				copy(spare, upper)
				e.row(upper, lower)
				if e.row(lower, spare); y&1 == 1 {
					finished(y)
					finished(height - 1 - y)
				}
			}
		})
		return
	}
	inPairs(dst.Rect.Dy(), dst.Stride, func(from, to int) {
		for y := from; y < to; y++ {
			var pix []byte
			if y < height && e.mirror {
				pix = row(src, height-1-y)
			} else if y < height {
				pix = row(src, y)
			}
			if dst != src || e != (edit{}) {
				e.row(row(dst, y), pix)
			}
			if clear(row(dst, y)[len(pix):]); y&1 == 1 {
				finished(y)
			}
		}
	})
}

// inPairs is inBands with each band starting on an even row.
func inPairs(rows, rowSize int, do func(from, to int)) {
	inBands((rows+1)/2, 2*rowSize, func(from, to int) { do(2*from, min(2*to, rows)) })
}
