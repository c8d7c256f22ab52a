package view

import (
	"image"
	"image/color"
	"math"
	"sync"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/internal/inspect"
)

// loadingPatience keeps a quick load from flashing a message.
const loadingPatience = 200 * time.Millisecond

// stage is where a preview draws, and how the user has asked to see it.
type stage struct {
	choice int
	time   time.Duration
	paused bool
	zoom   float64     // 1 fits the stage
	pan    image.Point // in pixels

	// These are for one frame.
	pen
	dst     *ebiten.Image
	area    image.Rectangle
	scrolls bool // text is on show, so the wheel does not zoom
}

// zoomAt keeps still what is at a distance from the stage's centre.
func (s *stage) zoomAt(at image.Point, factor float64) {
	factor = min(max(s.zoom*factor, 0.1), 1000) / s.zoom
	away := s.pan.Sub(at)
	s.zoom, s.pan = s.zoom*factor, at.Add(image.Pt(int(float64(away.X)*factor), int(float64(away.Y)*factor)))
}

// fit returns the options that draw bounds in the middle of the stage. Small things grow by whole factors.
func (s *stage) fit(bounds image.Rectangle) *ebiten.DrawImageOptions {
	room := s.area.Inset(s.cell.Y)
	scale := min(float64(room.Dx())/float64(max(bounds.Dx(), 1)), float64(room.Dy())/float64(max(bounds.Dy(), 1)))
	if scale > 1 {
		scale = math.Floor(scale)
	}
	op := new(ebiten.DrawImageOptions)
	if scale *= s.zoom; scale < 1 {
		op.Filter = ebiten.FilterLinear
	}
	at := centre(s.area).Add(s.pan)
	op.GeoM.Translate(-float64(bounds.Min.X), -float64(bounds.Min.Y))
	op.GeoM.Scale(scale, scale)
	op.GeoM.Translate(float64(at.X-int(scale*float64(bounds.Dx())/2)), float64(at.Y-int(scale*float64(bounds.Dy())/2)))
	return op
}

// onScreen returns where op puts r.
func onScreen(r image.Rectangle, op *ebiten.DrawImageOptions) image.Rectangle {
	left, top := op.GeoM.Apply(float64(r.Min.X), float64(r.Min.Y))
	right, bottom := op.GeoM.Apply(float64(r.Max.X), float64(r.Max.Y))
	return image.Rect(int(math.Round(left)), int(math.Round(top)), int(math.Round(right)), int(math.Round(bottom)))
}

var checks = sync.OnceValue(func() *ebiten.Image {
	img := ebiten.NewImage(2, 2)
	img.WritePixels([]byte{70, 70, 78, 255, 52, 52, 60, 255, 52, 52, 60, 255, 70, 70, 78, 255})
	return img
})

// chequer draws the background that shows transparency.
func (s *stage) chequer(r image.Rectangle) {
	r = r.Intersect(s.area)
	var corners []ebiten.Vertex
	for _, p := range []image.Point{r.Min, {r.Max.X, r.Min.Y}, {r.Min.X, r.Max.Y}, r.Max} {
		x, y, side := float32(p.X), float32(p.Y), float32(s.cell.X)
		corners = append(corners, ebiten.Vertex{DstX: x, DstY: y, SrcX: x / side, SrcY: y / side, ColorR: 1, ColorG: 1, ColorB: 1, ColorA: 1})
	}
	s.dst.DrawTriangles32(corners, []uint32{0, 1, 2, 1, 2, 3}, checks(), &ebiten.DrawTrianglesOptions{Address: ebiten.AddressRepeat})
}

// say writes a message across the top, and leaves the rest of the stage for what follows.
func (s *stage) say(message string, c color.Color) {
	lines := wrap(inspect.Lines(message), s.columns(s.area))
	for i, l := range lines[:min(len(lines), s.rows(s.area))] {
		row, at := s.row(s.area, i)
		fill(s.dst, row, night)
		s.write(s.dst, l, at, c)
	}
	s.area.Min.Y = min(s.area.Min.Y+(len(lines)+1)*s.cell.Y, s.area.Max.Y)
	s.dst = clip(s.dst, s.area)
}

// caption writes in the bottom left corner.
func (s *stage) caption(text string) {
	s.write(s.dst, inspect.Printable(text), image.Pt(s.area.Min.X+s.cell.X, s.area.Max.Y-s.cell.Y), dim)
}

// scroll keeps something of a height on the stage, from its top left corner.
func (s *stage) scroll(height int) {
	s.scrolls, s.pan = true, image.Pt(min(s.pan.X, 0), min(max(s.pan.Y, s.area.Dy()-height), 0))
}
