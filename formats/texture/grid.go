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

// GridOf returns the grid that a flag such as frames=32x32 lays over an image
// of the given size, or the zero Grid if there is no such flag. What is left
// over at the right and the bottom belongs to no cell.
func GridOf(flags formats.Flags, size image.Point) (Grid, error) {
	value, ok := flags.Value("frames")
	if !ok {
		return Grid{}, nil
	}
	across, down, _ := strings.Cut(strings.ToLower(value), "x")
	w, errW := strconv.Atoi(strings.TrimSpace(across))
	h, errH := strconv.Atoi(strings.TrimSpace(down))
	if errW != nil || errH != nil || w < 1 || h < 1 {
		return Grid{}, fmt.Errorf("the flag frames=%s needs the size of one frame, such as frames=32x32", value)
	}
	if w > size.X || h > size.Y {
		return Grid{}, fmt.Errorf("the flag frames=%s asks for frames larger than the %dx%d image", value, size.X, size.Y)
	}
	return Grid{Size: image.Pt(w, h), Columns: size.X / w, Count: (size.X / w) * (size.Y / h)}, nil
}

// Cell returns the bounds of cell i, counting along the rows from the top left
// and wrapping around. The grid must have cells.
func (g Grid) Cell(i int) image.Rectangle {
	i = (i%g.Count + g.Count) % g.Count
	corner := image.Pt(i%g.Columns*g.Size.X, i/g.Columns*g.Size.Y)
	return image.Rectangle{Min: corner, Max: corner.Add(g.Size)}
}
