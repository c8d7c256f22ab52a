package texture

import (
	"fmt"
	"image"
	"math/bits"
	"slices"
	"strconv"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/texture/internal/pixel"
)

// fullChain returns the number of levels from a size down to 1×1.
func fullChain(size image.Point) int { return bits.Len(uint(max(size.X, size.Y))) }

func levelSize(size image.Point, level int) image.Point {
	return image.Pt(max(size.X>>level, 1), max(size.Y>>level, 1))
}

// levelCount returns how many levels the flags ask for, given how many there are.
func levelCount(flags formats.Flags, size image.Point, have int) (int, error) {
	value, ok := flags.Value("mipmap")
	if !ok {
		return have, nil
	}
	if value == "" {
		return fullChain(size), nil
	}
	n, err := strconv.Atoi(value)
	if err != nil || n < 1 {
		return 0, fmt.Errorf("the flag mipmap=%s needs a number of levels, such as mipmap=3, or no value for all", value)
	}
	return min(n, fullChain(size)), nil
}

// halved returns the level after src. An odd last row or column is left out.
func (img *Image) halved(src *image.NRGBA) *image.NRGBA {
	size := levelSize(src.Rect.Size(), 1)
	dst := img.newPicture(size.X, size.Y)
	inBands(size.Y, 2*src.Stride, func(from, to int) {
		for y := from; y < to; y++ {
			upper, lower := row(src, 2*y), row(src, min(2*y+1, src.Rect.Dy()-1))
			if src.Rect.Dx() == 1 {
				upper, lower = slices.Repeat(upper, 2), slices.Repeat(lower, 2)
			}
			pixel.Halve(row(dst, y), upper, lower)
		}
	})
	return dst
}
