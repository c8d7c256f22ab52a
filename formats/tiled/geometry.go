package tiled

import (
	"cmp"
	"image"
	"math"
	"slices"
	"strings"
)

// Cell is a cell of a tile layer that is not empty.
type Cell struct {
	X, Y int
	GID  GID
}

func (m *Map) isStaggered() bool { return m.Orientation == Staggered || m.Orientation == Hexagonal }

func (m *Map) isShifted(index int) bool { return (index&1 == 0) == m.StaggerEven }

// lattice returns, for a staggered or hexagonal map, the size of a cell and
// the distance between neighbouring columns and rows, rounded as Tiled does.
func (m *Map) lattice() (size, step Vec) {
	measure := func(length, side int, staggered bool) (size, step float64) {
		if !staggered {
			return float64(length / 2 * 2), float64(max(length/2*2, 1))
		}
		slope := (length - side) / 2
		return float64(2*slope + side), float64(max(slope+side, 1))
	}
	size.X, step.X = measure(m.TileWidth, m.HexSide, m.StaggerX)
	size.Y, step.Y = measure(m.TileHeight, m.HexSide, !m.StaggerX)
	return size, step
}

// Project returns where an object's position is in the picture of the map. The
// two differ only on isometric and oblique maps.
func (m *Map) Project(x, y float64) Vec {
	w, h := float64(m.TileWidth), float64(m.TileHeight)
	switch m.Orientation {
	case Isometric:
		return Vec{(x-y)/h*w/2 + math.Floor(float64(m.Height)*w/2), (x + y) / 2}
	case Oblique:
		return Vec{x + y/h*float64(m.Skew.X), y + x/w*float64(m.Skew.Y)}
	}
	return Vec{x, y}
}

// Anchor returns where the bottom left corner of a cell's tile is in the picture of the map.
func (m *Map) Anchor(column, row int) Vec {
	x, y, w, h := float64(column), float64(row), float64(m.TileWidth), float64(m.TileHeight)
	switch {
	case m.Orientation == Isometric:
		top := m.Project(x*h, y*h)
		return Vec{top.X - w/2, top.Y + h}
	case m.isStaggered():
		size, step := m.lattice()
		if m.StaggerX && m.isShifted(column) {
			y += 0.5
		} else if !m.StaggerX && m.isShifted(row) {
			x += 0.5
		}
		return Vec{x * step.X, y*step.Y + size.Y}
	}
	return m.Project(x*w, (y+1)*h)
}

// CellAt returns the cell under a point in the picture of the map.
func (m *Map) CellAt(x, y float64) (column, row int) {
	w, h := float64(m.TileWidth), float64(m.TileHeight)
	switch {
	case m.Orientation == Isometric:
		x -= m.Project(0, 0).X
		return floor(y/h + x/w), floor(y/h - x/w)
	case m.isStaggered():
		return m.staggeredCellAt(x, y)
	}
	skewX, skewY := float64(m.Skew.X), float64(m.Skew.Y)
	area := w*h - skewX*skewY
	return floor((x*h - y*skewX) / area), floor((y*w - x*skewY) / area)
}

// staggeredCellAt tries the cells around the point, and takes the one that it is furthest inside.
func (m *Map) staggeredCellAt(x, y float64) (column, row int) {
	size, step := m.lattice()
	best := math.Inf(1)
	for i := range 9 {
		c, r := floor(x/step.X)+i%3-1, floor(y/step.Y)+i/3-1
		corner := m.Anchor(c, r)
		// across and along run from 0 at the cell's centre to 1 at the edges of its box.
		across, along := math.Abs(2*(x-corner.X)/size.X-1), math.Abs(2*(corner.Y-y)/size.Y-1)
		straight := float64(m.HexSide) / size.Y
		if m.StaggerX {
			across, along, straight = along, across, float64(m.HexSide)/size.X
		}
		if d := max(across, along+across*(1-straight)); d < best {
			best, column, row = d, c, r
		}
	}
	return column, row
}

// floor stays within the range of cells, whatever v is.
func floor(v float64) int {
	const far = 1 << 30
	if math.IsNaN(v) {
		return 0
	}
	return int(math.Floor(min(max(v, -far), far)))
}

// Bounds returns the rectangle that the map's cells cover in its picture. For
// an infinite map those are the cells of its chunks.
func (m *Map) Bounds() image.Rectangle {
	cells := image.Rect(0, 0, m.Width, m.Height)
	if m.Infinite {
		cells = image.Rectangle{}
		for l := range m.AllLayers() {
			for _, c := range l.Chunks {
				cells = cells.Union(c.Rect)
			}
		}
	}
	size := Vec{float64(m.TileWidth), float64(m.TileHeight)}
	if m.isStaggered() {
		size, _ = m.lattice()
	}
	var bounds image.Rectangle
	// Two cells from each corner, since one of them may be shifted.
	for _, x := range [...]int{cells.Min.X, cells.Min.X + 1, cells.Max.X - 1} {
		for _, y := range [...]int{cells.Min.Y, cells.Min.Y + 1, cells.Max.Y - 1} {
			if a := m.Anchor(x, y); image.Pt(x, y).In(cells) {
				box := image.Rect(floor(a.X), floor(a.Y-size.Y), floor(a.X+size.X), floor(a.Y))
				box.Min.X, box.Max.X = box.Min.X-max(m.Skew.X, 0), box.Max.X-min(m.Skew.X, 0)
				box.Min.Y, box.Max.Y = box.Min.Y+min(m.Skew.Y, 0), box.Max.Y+max(m.Skew.Y, 0)
				bounds = bounds.Union(box)
			}
		}
	}
	return bounds
}

// AppendCells appends the cells of l that lie in a rectangle of the map's
// picture, and some around it, in the order in which Tiled draws them.
func (m *Map) AppendCells(cells []Cell, l *Layer, from, to Vec) []Cell {
	var view image.Rectangle
	for _, corner := range [...]Vec{from, to, {from.X, to.Y}, {to.X, from.Y}} {
		x, y := m.CellAt(corner.X, corner.Y)
		view = view.Union(image.Rect(x-1, y-1, x+2, y+2))
	}
	start := len(cells)
	for i := range l.Chunks {
		c := &l.Chunks[i]
		r := c.Rect.Intersect(view)
		for y := r.Min.Y; y < r.Max.Y; y++ {
			for x := r.Min.X; x < r.Max.X; x++ {
				if g := c.at(x, y); g.Plain() != 0 {
					cells = append(cells, Cell{x, y, g})
				}
			}
		}
	}
	slices.SortFunc(cells[start:], m.drawingOrder())
	return cells
}

func (m *Map) drawingOrder() func(a, b Cell) int {
	right, down := 1, 1
	switch {
	case m.Orientation == Isometric:
		return func(a, b Cell) int { return cmp.Or(cmp.Compare(a.X+a.Y, b.X+b.Y), cmp.Compare(a.X, b.X)) }
	case m.isStaggered() && m.StaggerX:
		lower := func(c Cell) int { // 1 in a shifted column
			if m.isShifted(c.X) {
				return 1
			}
			return 0
		}
		return func(a, b Cell) int { return cmp.Or(cmp.Compare(a.Y, b.Y), lower(a)-lower(b), cmp.Compare(a.X, b.X)) }
	case !m.isStaggered():
		if strings.HasPrefix(m.RenderOrder, "left") {
			right = -1
		}
		if strings.HasSuffix(m.RenderOrder, "up") {
			down = -1
		}
	}
	return func(a, b Cell) int { return cmp.Or(down*cmp.Compare(a.Y, b.Y), right*cmp.Compare(a.X, b.X)) }
}
