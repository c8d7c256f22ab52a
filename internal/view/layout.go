package view

import (
	"bytes"
	"image"
	"image/color"
	"iter"
	"math"
	"sync"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"
	"golang.org/x/image/font/gofont/gomono"

	"github.com/satchel/satchel/loader"
)

var (
	night  = color.RGBA{0x14, 0x15, 0x1f, 0xff}
	panel  = color.RGBA{0x1e, 0x20, 0x2e, 0xff}
	raised = color.RGBA{0x34, 0x39, 0x54, 0xff}
	dim    = color.RGBA{0x8c, 0x92, 0xb0, 0xff}
	bright = color.RGBA{0xe2, 0xe5, 0xf2, 0xff}
	gold   = color.RGBA{0xff, 0xd4, 0x5e, 0xff}
	blue   = color.RGBA{0x7c, 0xc0, 0xff, 0xff}
	red    = color.RGBA{0xff, 0x85, 0x85, 0xff}
)

var monospace = sync.OnceValue(func() *text.GoTextFaceSource {
	return loader.Must(text.NewGoTextFaceSource(bytes.NewReader(gomono.TTF)))
})

// pen writes on a grid of characters.
type pen struct {
	scale float64 // of the monitor
	face  text.Face
	cell  image.Point
}

func newPen(scale float64) pen {
	face := &text.GoTextFace{Source: monospace(), Size: math.Round(13 * scale)}
	return pen{scale, face, image.Pt(int(math.Ceil(text.AdvanceAt("0", 1, face))), int(20*scale))}
}

// write puts s in the cells from at.
func (p pen) write(dst *ebiten.Image, s string, at image.Point, c color.Color) {
	op := &text.DrawOptions{LayoutOptions: text.LayoutOptions{SecondaryAlign: text.AlignCenter}}
	op.GeoM.Translate(float64(at.X), float64(at.Y+p.cell.Y/2))
	op.ColorScale.ScaleWithColor(c)
	text.Draw(dst, s, p.face, op)
}

func (p pen) width(s string) int { return int(math.Round(text.AdvanceAt(s, len(s), p.face))) }

// rows and columns give the characters that fit in an area, with a margin at each side.
func (p pen) rows(area image.Rectangle) int    { return max(area.Dy()/p.cell.Y, 1) }
func (p pen) columns(area image.Rectangle) int { return max(area.Dx()/p.cell.X-2, 1) }

// row returns the place of a line in an area, and where its text starts.
func (p pen) row(area image.Rectangle, i int) (image.Rectangle, image.Point) {
	y := area.Min.Y + i*p.cell.Y
	return image.Rect(area.Min.X, y, area.Max.X, y+p.cell.Y), image.Pt(area.Min.X+p.cell.X, y)
}

func (p pen) rowAt(area image.Rectangle, at image.Point) int { return (at.Y - area.Min.Y) / p.cell.Y }

// layout is where the window's parts are.
type layout struct {
	pen
	window, searchArea, listArea, scrollbar      image.Rectangle
	tabsArea, stageArea, detailsArea, statusArea image.Rectangle
}

func newLayout(width, height int, scale float64) layout {
	p := newPen(scale)
	left, right := max(width*3/10, 30*p.cell.X), width-(detailsColumns+2)*p.cell.X
	top, bottom := p.cell.Y*8/5, height-p.cell.Y*6/5
	return layout{
		pen: p, window: image.Rect(0, 0, width, height), statusArea: image.Rect(0, bottom, width, height),
		searchArea: image.Rect(0, 0, left, top), listArea: image.Rect(0, top, left, bottom),
		scrollbar: image.Rect(left-p.cell.X*3/2, top, left, bottom),
		tabsArea:  image.Rect(left, 0, right, top), stageArea: image.Rect(left, top, right, bottom),
		detailsArea: image.Rect(right, (top-p.cell.Y)/2, width, bottom),
	}
}

// tabs yields the places of the choices that fit, which include the chosen one.
func (l layout) tabs(choices []string, chosen int) iter.Seq2[int, image.Rectangle] {
	width := func(i int) int { return l.width(choices[i]) + 2*l.cell.X }
	return func(yield func(int, image.Rectangle) bool) {
		first := min(chosen+1, len(choices)-1) // the next one shows that there are more
		for used := 0; first > 0; first-- {
			if used += width(first); first <= chosen && used+width(first-1) > l.tabsArea.Dx() {
				break
			}
		}
		for i, x := max(first, 0), l.tabsArea.Min.X; i < len(choices) && x < l.tabsArea.Max.X; i, x = i+1, x+width(i) {
			if !yield(i, image.Rect(x, l.tabsArea.Min.Y, x+width(i), l.tabsArea.Max.Y)) {
				return
			}
		}
	}
}

func centre(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }

func clip(dst *ebiten.Image, r image.Rectangle) *ebiten.Image { return dst.SubImage(r).(*ebiten.Image) }

func fill(dst *ebiten.Image, r image.Rectangle, c color.Color) {
	vector.FillRect(dst, float32(r.Min.X), float32(r.Min.Y), float32(r.Dx()), float32(r.Dy()), c, false)
}

// shorten keeps the end of s, which tells most about a name.
func shorten(s string, columns int) string {
	if r := []rune(s); len(r) > columns {
		return "…" + string(r[len(r)-max(columns-1, 0):])
	}
	return s
}
