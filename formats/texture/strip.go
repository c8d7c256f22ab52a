package texture

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strconv"

	"github.com/satchel/satchel/formats"
)

// cutStrip makes layers of a flat image, as the flag layers, depth or cubemap says.
// An image that has layers already keeps them.
func (img *Image) cutStrip(flags formats.Flags, limits formats.Limits) (err error) {
	isArray, isCube, isVolume := flags.Has("layers"), flags.Has("cubemap"), flags.Has("depth")
	var shape image.Point // in cells
	switch {
	case img.Kind != Flat || !isArray && !isCube && !isVolume:
		return nil
	case isVolume && (isArray || isCube):
		return errors.New("the flag depth cannot go with layers or cubemap")
	case isVolume:
		img.Kind = Volume
		shape, err = stripShape(img.size(), flags, "depth")
	case isArray:
		img.Kind = Array
		shape, err = stripShape(img.size(), flags, "layers")
	default:
		shape, err = cubeShape(img.size())
	}
	if err != nil {
		return err
	}
	cell := image.Pt(img.size().X/shape.X, img.size().Y/shape.Y)
	if err := checkLayers(cell, int64(shape.X*shape.Y), 1, limits); err != nil {
		return err
	}
	img.cut(Grid{Size: cell, Columns: shape.X, Count: shape.X * shape.Y})
	if isCube {
		return img.foldCube(shape, !isArray)
	}
	return nil
}

// stripShape reads a flag such as layers=4x2, or layers=8 for a strip along the image's longer side.
func stripShape(size image.Point, flags formats.Flags, name string) (image.Point, error) {
	value, _ := flags.Value(name)
	var shapes []image.Point
	if shape, ok := parseSize(value); ok {
		shapes = []image.Point{shape}
	} else if n, err := strconv.Atoi(value); err == nil && n > 0 {
		shapes = []image.Point{{1, n}, {n, 1}}
	} else {
		return size, fmt.Errorf("the flag %s=%s needs a count, such as %[1]s=4, or columns and rows, such as %[1]s=4x2", name, value)
	}
	if size.X > size.Y {
		slices.Reverse(shapes)
	}
	for _, shape := range shapes {
		if size.X%shape.X == 0 && size.Y%shape.Y == 0 {
			return shape, nil
		}
	}
	return size, fmt.Errorf("the flag %s=%s does not divide the %dx%d image evenly", name, value, size.X, size.Y)
}

// crosses gives, for the two shapes of an unfolded cube, the cell that holds each face.
var crosses = map[image.Point][]int{{4, 3}: {6, 4, 1, 9, 5, 7}, {3, 4}: {5, 3, 1, 7, 4, 10}}

// cubeShape finds the arrangement that makes the faces square.
func cubeShape(size image.Point) (image.Point, error) {
	strip := size.Div(min(size.X, size.Y)) // of one cube or several
	for _, shape := range []image.Point{strip, {2, 3}, {3, 2}, {3, 4}, {4, 3}} {
		if shape.X*shape.Y%6 == 0 && shape.Mul(size.X/shape.X) == size {
			return shape, nil
		}
	}
	return size, fmt.Errorf("the flag cubemap needs six square faces in a strip, a 3x2 grid or a cross, which a %dx%d image is not", size.X, size.Y)
}

// cut replaces a flat image with its cells.
func (img *Image) cut(grid Grid) {
	src := img.Layers[0][0]
	img.Layers = make([][]*image.NRGBA, grid.Count)
	for i := range img.Layers {
		corner, p := grid.Cell(i).Min, img.newPicture(grid.Size.X, grid.Size.Y)
		for y := range grid.Size.Y {
			copy(row(p, y), src.Pix[src.PixOffset(corner.X, corner.Y+y):])
		}
		img.Layers[i] = []*image.NRGBA{p}
	}
}

// foldCube makes faces of cells that were cut in a shape.
func (img *Image) foldCube(shape image.Point, mayBeCross bool) error {
	img.Kind = Cube
	if cross := crosses[shape]; mayBeCross && cross != nil {
		cells := img.Layers
		img.Layers = nil
		for _, i := range cross {
			img.Layers = append(img.Layers, cells[i])
		}
		if shape.Y > shape.X { // the back face hangs at the bottom, upside down
			img.Layers[5] = reoriented(img.Layers[5][0], true, true, false).Layers[0]
		}
	}
	if size := img.size(); size.X != size.Y || len(img.Layers)%6 != 0 {
		return fmt.Errorf("the flag cubemap needs square faces in sixes, not %d of %dx%d", len(img.Layers), size.X, size.Y)
	}
	return nil
}
