package view

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/formats/tiled"
)

// mostLabels is how many objects or nodes are named before the names would hide the picture.
const mostLabels = 200

func mapPreview(m *asset.Scene) preview {
	layers := slices.Collect(m.AllLayers())
	p := preview{choices: []string{"all"}, facts: []string{
		fmt.Sprintf("%s, %d × %d cells of %d × %d", m.Orientation, m.Width, m.Height, m.TileWidth, m.TileHeight),
		count(len(layers), "layer") + ", " + count(len(m.Tilesets), "tileset"),
	}}
	for _, l := range layers {
		p.choices = append(p.choices, cmp.Or(l.Name, string(l.Kind)))
	}
	bounds := m.Bounds()
	p.draw = func(s *stage) {
		op := s.fit(bounds)
		s.chequer(onScreen(bounds, op))
		if s.choice == 0 {
			fill(s.dst, onScreen(bounds, op).Intersect(s.area), m.Background)
			m.Draw(s.dst, s.time, op)
			return
		}
		l := layers[s.choice-1]
		m.DrawLayer(s.dst, l, s.time, op)
		for _, o := range l.Objects {
			at := m.Project(o.X, o.Y)
			for in := l; in != nil; in = in.Parent {
				at = tiled.Vec{X: at.X + in.Offset.X, Y: at.Y + in.Offset.Y}
			}
			x, y := op.GeoM.Apply(at.X, at.Y)
			mark(s, x, y, cmp.Or(o.Name, o.Class), len(l.Objects))
		}
	}
	return p
}

// nodesPreview draws a tree's nodes where they are in 2D, with the textures and animations that they name.
func nodesPreview(root *asset.Node) preview {
	nodes, bounds := 0, image.Rect(-32, -32, 32, 32)
	for n, place := range asset.Placed(root) {
		nodes++
		size := image.Pt(1, 1)
		for _, img := range picturesOf(n, 0) {
			size = image.Pt(max(size.X, img.Bounds().Dx()), max(size.Y, img.Bounds().Dy()))
		}
		bounds = bounds.Union(onScreen(image.Rectangle{Max: size}, &ebiten.DrawImageOptions{GeoM: place}).Inset(-8))
	}
	return preview{facts: []string{count(nodes, "node")}, draw: func(s *stage) {
		view := s.fit(bounds)
		for n, place := range asset.Placed(root) {
			place.Concat(view.GeoM)
			for _, img := range picturesOf(n, s.time) {
				s.dst.DrawImage(img, &ebiten.DrawImageOptions{GeoM: place, Filter: view.Filter})
			}
			x, y := place.Apply(0, 0)
			mark(s, x, y, n.Name, nodes)
		}
	}}
}

func picturesOf(n *asset.Node, t time.Duration) (pictures []*ebiten.Image) {
	for _, slot := range slices.Sorted(maps.Keys(n.Assets)) {
		switch a := n.Assets[slot].Value.(type) {
		case *asset.Texture:
			pictures = append(pictures, a.Image)
		case *asset.Animation:
			if frame := a.At(t); frame != nil {
				pictures = append(pictures, frame.Image)
			}
		}
	}
	return pictures
}

// mark shows where one of so many things is.
func mark(s *stage, x, y float64, name string, of int) {
	if at := image.Pt(int(x), int(y)); at.In(s.area) {
		fill(s.dst, image.Rect(-2, -2, 2, 2).Add(at), gold)
		if of <= mostLabels {
			s.write(s.dst, name, at, gold)
		}
	}
}
