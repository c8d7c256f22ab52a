package texture

import (
	"image"
	"image/color"
)

// Checker returns a new magenta and black chequerboard, to stand in for a texture that failed to load.
func Checker() *Image {
	const side, square = 32, 8
	p := image.NewNRGBA(image.Rect(0, 0, side, side))
	for y := range side {
		for x := range side {
			c := color.NRGBA{A: 255}
			if (x/square+y/square)%2 == 0 {
				c.R, c.B = 255, 255
			}
			p.SetNRGBA(x, y, c)
		}
	}
	return flat(p)
}
