package texture

import (
	"fmt"
	"image"
	"strconv"
	"strings"

	"github.com/satchel/satchel/formats"
)

// Grid is a sprite sheet's division into cells of one size.
type Grid struct {
	Size           image.Point // of one cell
	Columns, Count int
}

// Grid returns the grid that a flag such as frames=32x32 lays over img, or
// the zero Grid if there is no such flag. Padding, and what is left over at the
// right and the bottom, belong to no cell.
func (img *Image) Grid(flags formats.Flags) (Grid, error) {
	value, ok := flags.Value("frames")
	if !ok {
		return Grid{}, nil
	}
	cell, ok := parseSize(value)
	if !ok {
		return Grid{}, fmt.Errorf("the flag frames=%s needs the size of one frame, such as frames=32x32", value)
	}
	size := img.size().Sub(img.Padding)
	if cell.X > size.X || cell.Y > size.Y {
		return Grid{}, fmt.Errorf("the flag frames=%s asks for frames larger than the %dx%d image", value, size.X, size.Y)
	}
	return Grid{Size: cell, Columns: size.X / cell.X, Count: (size.X / cell.X) * (size.Y / cell.Y)}, nil
}

// parseSize reads two positive numbers, as in "32x16".
func parseSize(text string) (image.Point, bool) {
	across, down, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(text), "×", "x"), "x")
	x, errX := strconv.Atoi(strings.TrimSpace(across))
	y, errY := strconv.Atoi(strings.TrimSpace(down))
	return image.Pt(x, y), errX == nil && errY == nil && x > 0 && y > 0
}

// Cell returns the bounds of cell i, counting along the rows from the top left
// and wrapping around. The grid must have cells.
func (g Grid) Cell(i int) image.Rectangle {
	i = (i%g.Count + g.Count) % g.Count
	corner := image.Pt(i%g.Columns*g.Size.X, i/g.Columns*g.Size.Y)
	return image.Rectangle{Min: corner, Max: corner.Add(g.Size)}
}
