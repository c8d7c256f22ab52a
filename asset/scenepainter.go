//go:build !satchel_lite

package asset

import (
	"cmp"
	"image"
	"math"
	"sync"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/formats/tiled"
)

// mapPainter draws one layer, with one call to Ebitengine for each run of quads from one image.
type mapPainter struct {
	scene    *Scene
	dst, src *ebiten.Image
	time     time.Duration
	camera   ebiten.GeoM // from the layer's pixels to dst's
	from, to tiled.Vec   // what dst shows, in the layer's pixels
	tint     ebiten.ColorScale
	options  ebiten.DrawTrianglesOptions

	cells    []tiled.Cell
	vertices []ebiten.Vertex
	indices  []uint32
}

var mapPainters = sync.Pool{New: func() any { return new(mapPainter) }}

func (s *Scene) newPainter(dst *ebiten.Image, l *tiled.Layer, t time.Duration, op *ebiten.DrawImageOptions) *mapPainter {
	if op == nil {
		op = &ebiten.DrawImageOptions{}
	}
	p := mapPainters.Get().(*mapPainter)
	p.scene, p.dst, p.time, p.tint = s, dst, t, op.ColorScale
	p.options = ebiten.DrawTrianglesOptions{
		ColorScaleMode: ebiten.ColorScaleModePremultipliedAlpha, Blend: op.Blend, Filter: op.Filter, DisableMipmaps: op.DisableMipmaps,
	}
	offset, parallax := tiled.Vec{}, tiled.Vec{X: 1, Y: 1}
	for ; l != nil; l = l.Parent {
		offset = tiled.Vec{X: offset.X + l.Offset.X, Y: offset.Y + l.Offset.Y}
		parallax = tiled.Vec{X: parallax.X * l.Parallax.X, Y: parallax.Y * l.Parallax.Y}
		p.tint.ScaleWithColor(l.Tint)
		p.tint.ScaleAlpha(float32(l.Opacity))
		p.options.Blend = cmp.Or(p.options.Blend, layerBlends[l.Blend])
	}
	from, to := viewOf(dst, op.GeoM)
	offset.X += (1 - parallax.X) * ((from.X+to.X)/2 - s.ParallaxOrigin.X)
	offset.Y += (1 - parallax.Y) * ((from.Y+to.Y)/2 - s.ParallaxOrigin.Y)
	p.from, p.to = tiled.Vec{X: from.X - offset.X, Y: from.Y - offset.Y}, tiled.Vec{X: to.X - offset.X, Y: to.Y - offset.Y}
	p.camera.Reset()
	p.camera.Translate(offset.X, offset.Y)
	p.camera.Concat(op.GeoM)
	return p
}

// viewOf returns the corners of a rectangle around all that camera puts on dst.
func viewOf(dst *ebiten.Image, camera ebiten.GeoM) (from, to tiled.Vec) {
	if !camera.IsInvertible() {
		return from, to
	}
	camera.Invert()
	b := dst.Bounds()
	from, to = tiled.Vec{X: math.Inf(1), Y: math.Inf(1)}, tiled.Vec{X: math.Inf(-1), Y: math.Inf(-1)}
	for _, corner := range [...]image.Point{b.Min, b.Max, {b.Min.X, b.Max.Y}, {b.Max.X, b.Min.Y}} {
		x, y := camera.Apply(float64(corner.X), float64(corner.Y))
		from, to = tiled.Vec{X: min(from.X, x), Y: min(from.Y, y)}, tiled.Vec{X: max(to.X, x), Y: max(to.Y, y)}
	}
	return from, to
}

func (p *mapPainter) tiles(l *tiled.Layer) {
	s := p.scene
	p.cells = s.AppendCells(p.cells[:0], l, tiled.Vec{X: p.from.X - s.reach, Y: p.from.Y - s.reach}, tiled.Vec{X: p.to.X + s.reach, Y: p.to.Y + s.reach})
	var recent [64]tileQuad
	for _, cell := range p.cells {
		q := &recent[cell.GID%64]
		if q.gid != cell.GID {
			*q = p.shape(cell.GID, tiled.Vec{}, true)
		}
		at := s.Anchor(cell.X, cell.Y)
		at.Y -= q.size.Y
		if at.X+q.reach > p.from.X && at.X-q.reach < p.to.X && at.Y+q.reach > p.from.Y && at.Y-q.reach < p.to.Y {
			p.add(q, at, &p.camera, p.tint)
		}
	}
}

func (p *mapPainter) object(o *tiled.Object) {
	q := p.shape(o.GID, tiled.Vec{X: o.Width, Y: o.Height}, false)
	at := p.scene.Project(o.X, o.Y)
	var g ebiten.GeoM
	g.Rotate(o.Rotation * math.Pi / 180)
	g.Translate(at.X, at.Y)
	g.Concat(p.camera)
	tint := p.tint
	tint.ScaleAlpha(float32(o.Opacity))
	p.add(&q, tiled.Vec{X: -q.alignment.X * q.size.X, Y: -q.alignment.Y * q.size.Y}, &g, tint)
}

// picture draws an image layer: along an axis where it repeats, as many whole copies as cover the view.
func (p *mapPainter) picture(l *tiled.Layer) {
	img := p.scene.Textures[l.Image].Image
	span := func(repeats bool, from, to float64, side int) (start float64, length int) {
		if !repeats {
			return 0, side
		}
		p.options.Address = ebiten.AddressRepeat
		first, last := math.Floor(from/float64(side)), math.Ceil(to/float64(side))
		return first * float64(side), int(min((last-first)*float64(side), 1<<30))
	}
	x, width := span(l.RepeatX, p.from.X, p.to.X, img.Bounds().Dx())
	y, height := span(l.RepeatY, p.from.Y, p.to.Y, img.Bounds().Dy())
	w, h := float64(width), float64(height)
	q := tileQuad{image: img, source: image.Rect(0, 0, width, height), corners: [4]tiled.Vec{{}, {X: w}, {Y: h}, {X: w, Y: h}}}
	p.add(&q, tiled.Vec{X: x, Y: y}, &p.camera, p.tint)
}

// tileQuad is a tile, flipped and sized within a box whose top left corner is the origin.
type tileQuad struct {
	gid       tiled.GID
	image     *ebiten.Image // nil if there is nothing to draw
	source    image.Rectangle
	corners   [4]tiled.Vec // of source, in reading order
	size      tiled.Vec    // of the box
	reach     float64      // how far the corners are from the origin, along either axis
	alignment tiled.Vec
}

// shape fits a tile to a box of the given size. A side of 0 means the tile's own.
func (p *mapPainter) shape(g tiled.GID, size tiled.Vec, inCell bool) tileQuad {
	s, q := p.scene, tileQuad{gid: g}
	tile := s.Tile(g)
	_, still := s.source(&tile)
	tile = tile.At(p.time)
	if q.image, q.source = s.source(&tile); q.image == nil {
		return q
	}
	ts, w, h := tile.Tileset, float64(q.source.Dx()), float64(q.source.Dy())
	if inCell && ts.FitGrid {
		size = tiled.Vec{X: float64(s.TileWidth), Y: float64(s.TileHeight)}
	}
	q.size, q.alignment = tiled.Vec{X: cmp.Or(size.X, float64(still.Dx())), Y: cmp.Or(size.Y, float64(still.Dy()))}, ts.Alignment
	scale := tiled.Vec{X: q.size.X / w, Y: q.size.Y / h}
	if ts.KeepAspect {
		scale = tiled.Vec{X: min(scale.X, scale.Y), Y: min(scale.X, scale.Y)}
	}
	centre := tiled.Vec{X: q.size.X/2 + float64(ts.Offset.X)*scale.X, Y: q.size.Y/2 + float64(ts.Offset.Y)*scale.Y}
	hexagonal := s.Orientation == tiled.Hexagonal
	swapped := g&tiled.FlipDiagonal != 0 && !hexagonal
	if swapped { // the bottom left corner stays where it is
		centre = tiled.Vec{X: centre.X + (q.size.Y-q.size.X)/2, Y: centre.Y + (q.size.Y-q.size.X)/2}
	}
	var turn ebiten.GeoM
	if hexagonal {
		turn.Rotate(math.Pi / 3 * (float64(g&tiled.FlipDiagonal/tiled.FlipDiagonal) + 2*float64(g&tiled.Rotate120/tiled.Rotate120)))
	}
	for i := range q.corners {
		x, y := (float64(i&1)-0.5)*w*scale.X, (float64(i>>1)-0.5)*h*scale.Y
		if swapped {
			x, y = y, x
		}
		if g&tiled.FlipX != 0 {
			x = -x
		}
		if g&tiled.FlipY != 0 {
			y = -y
		}
		x, y = turn.Apply(x, y)
		q.corners[i] = tiled.Vec{X: centre.X + x, Y: centre.Y + y}
		q.reach = max(q.reach, math.Abs(centre.X+x), math.Abs(centre.Y+y))
	}
	return q
}

func (p *mapPainter) add(q *tileQuad, at tiled.Vec, g *ebiten.GeoM, tint ebiten.ColorScale) {
	const mostVertices = 1 << 16
	if q.image == nil {
		return
	}
	if q.image != p.src || len(p.vertices) >= mostVertices {
		p.flush()
		p.src = q.image
	}
	n := uint32(len(p.vertices))
	p.indices = append(p.indices, n, n+1, n+2, n+1, n+2, n+3)
	for i, corner := range q.corners {
		x, y := g.Apply(at.X+corner.X, at.Y+corner.Y)
		p.vertices = append(p.vertices, ebiten.Vertex{
			DstX: float32(x), DstY: float32(y),
			SrcX: float32(q.source.Min.X + i&1*q.source.Dx()), SrcY: float32(q.source.Min.Y + i>>1*q.source.Dy()),
			ColorR: tint.R(), ColorG: tint.G(), ColorB: tint.B(), ColorA: tint.A(),
		})
	}
}

func (p *mapPainter) flush() {
	if len(p.indices) > 0 {
		p.dst.DrawTriangles32(p.vertices, p.indices, p.src, &p.options)
	}
	p.vertices, p.indices = p.vertices[:0], p.indices[:0]
}

func (p *mapPainter) finish() {
	p.flush()
	p.scene, p.dst, p.src = nil, nil, nil
	mapPainters.Put(p)
}
