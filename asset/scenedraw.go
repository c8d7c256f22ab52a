//go:build !satchel_lite

package asset

import (
	"image"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/formats/tiled"
)

var layerBlends = map[string]ebiten.Blend{
	"normal": {}, "add": blends["add"], "multiply": blends["multiply"],
	"screen": {
		BlendFactorSourceRGB: ebiten.BlendFactorOne, BlendFactorDestinationRGB: ebiten.BlendFactorOneMinusSourceColor,
		BlendFactorSourceAlpha: ebiten.BlendFactorOne, BlendFactorDestinationAlpha: ebiten.BlendFactorOneMinusSourceAlpha,
	},
}

// Draw draws a map's visible layers as Tiled does: tiles, images and the objects
// that show a tile, with animated tiles as they are at time t. It leaves out
// Background, and whatever falls outside dst.
//
// op.GeoM is the camera, from the map's pixels to dst's. Its ColorScale, Blend
// and Filter apply too. op may be nil.
func (s *Scene) Draw(dst *ebiten.Image, t time.Duration, op *ebiten.DrawImageOptions) {
	for _, l := range s.Layers {
		if l.Visible {
			s.DrawLayer(dst, l, t, op)
		}
	}
}

// DrawLayer is [Scene.Draw] for one layer or group, even a hidden one. l may be nil.
func (s *Scene) DrawLayer(dst *ebiten.Image, l *tiled.Layer, t time.Duration, op *ebiten.DrawImageOptions) {
	if l == nil {
		return
	}
	for _, inner := range l.Layers {
		if inner.Visible {
			s.DrawLayer(dst, inner, t, op)
		}
	}
	p := s.newPainter(dst, l, t, op)
	defer p.finish()
	p.tiles(l)
	for _, o := range l.TileObjects {
		if o.Visible {
			p.object(o)
		}
	}
	// The game may have kept l from before a reload that left fewer images.
	if l.Kind == tiled.ImageLayer && l.Image != tiled.NoImage && l.Image < len(s.Textures) {
		p.picture(l)
	}
}

// DrawObject is [Scene.Draw] for one object that shows a tile, even a hidden
// one. o may be a copy that the game has moved.
func (s *Scene) DrawObject(dst *ebiten.Image, o *tiled.Object, t time.Duration, op *ebiten.DrawImageOptions) {
	p := s.newPainter(dst, o.Layer, t, op)
	defer p.finish()
	p.object(o)
}

// TileImage returns a tile as it is at time t, without its flips, or nil if there is no such tile.
func (s *Scene) TileImage(g tiled.GID, t time.Duration) *ebiten.Image {
	tile := s.Tile(g)
	tile = tile.At(t)
	img, source := s.source(&tile)
	if source.Empty() {
		return nil
	}
	return img.SubImage(source).(*ebiten.Image)
}

// source returns where a tile's pixels are, or an empty rectangle.
func (s *Scene) source(t *tiled.Tile) (*ebiten.Image, image.Rectangle) {
	if t.Image == tiled.NoImage {
		return nil, image.Rectangle{}
	}
	img := s.Textures[t.Image].Image
	if t.Rect.Empty() {
		return img, img.Bounds()
	}
	if !t.Rect.In(img.Bounds()) {
		return nil, image.Rectangle{}
	}
	return img, t.Rect
}
