// Package overlay draws a Manager's state over a game, for finding trouble:
//
//	overlay.Draw(screen, loader.Default())
package overlay

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"github.com/satchel/satchel/loader"
)

const (
	listed  = 3 // of each kind of asset
	margin  = 4
	refresh = 250 * time.Millisecond
)

var face = basicfont.Face7x13

// panel is what was last drawn, since listing the assets takes too long for every frame.
var panel struct {
	sync.Mutex
	of    *loader.Manager
	at    time.Time
	image *ebiten.Image
}

// Draw shows, at the top left of screen, memory against the budget, the largest
// and slowest assets, and current errors.
func Draw(screen *ebiten.Image, m *loader.Manager) {
	panel.Lock()
	defer panel.Unlock()
	if panel.of != m || time.Since(panel.at) > refresh {
		if panel.image != nil {
			panel.image.Deallocate()
		}
		columns := max((screen.Bounds().Dx()-2*margin)/face.Advance, 20)
		panel.of, panel.at = m, time.Now()
		panel.image = ebiten.NewImageFromImageWithOptions(render(Text(m), columns), &ebiten.NewImageFromImageOptions{Unmanaged: true})
	}
	var at ebiten.DrawImageOptions
	at.GeoM.Translate(float64(screen.Bounds().Min.X), float64(screen.Bounds().Min.Y))
	screen.DrawImage(panel.image, &at)
}

// Text returns the lines that Draw shows.
func Text(m *loader.Manager) string {
	var b strings.Builder
	s := m.Stats()
	fmt.Fprintf(&b, "%s of %s in %d assets\n", size(s.Bytes), size(s.Budget), s.Assets)
	fmt.Fprintf(&b, "%d hits, %d misses, %d evictions\n", s.Hits, s.Misses, s.Evictions)

	assets := m.Assets()
	failed := slices.DeleteFunc(slices.Clone(assets), func(a loader.AssetStats) bool { return a.Err == nil })
	assets = slices.DeleteFunc(assets, func(a loader.AssetStats) bool { return a.Bytes == 0 })
	slices.SortStableFunc(assets, func(a, b loader.AssetStats) int { return cmp.Compare(b.Bytes, a.Bytes) })
	for _, a := range assets[:min(len(assets), listed)] {
		fmt.Fprintf(&b, "large %9s %s\n", size(a.Bytes), a.Key)
	}
	slices.SortStableFunc(assets, func(a, b loader.AssetStats) int { return cmp.Compare(b.Took, a.Took) })
	for _, a := range assets[:min(len(assets), listed)] {
		fmt.Fprintf(&b, "slow  %6.1f ms %s\n", a.Took.Seconds()*1000, a.Key)
	}
	for _, a := range failed[:min(len(failed), listed)] {
		fmt.Fprintf(&b, "%s%s: %s\n", errorMark, a.Key, strings.ReplaceAll(a.Err.Error(), "\n", "; "))
	}
	if more := len(failed) - listed; more > 0 {
		fmt.Fprintf(&b, "%sand %d more\n", errorMark, more)
	}
	return b.String()
}

const errorMark = "error "

func size(bytes int64) string {
	if bytes < 1<<20 {
		return fmt.Sprintf("%.1f KiB", float64(bytes)/(1<<10))
	}
	return fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20))
}

// render draws text on a dark panel, wrapped, with errors in red.
func render(text string, columns int) *image.RGBA {
	type row struct {
		text string
		ink  color.Color
	}
	var rows []row
	widest := 0
	for line := range strings.Lines(text) {
		var ink color.Color = color.White
		if strings.HasPrefix(line, errorMark) {
			ink = color.RGBA{255, 120, 110, 255}
		}
		for piece := range slices.Chunk([]rune(strings.TrimSuffix(line, "\n")), columns) {
			rows, widest = append(rows, row{string(piece), ink}), max(widest, len(piece))
		}
	}
	const mostRows = 40
	rows = rows[:min(len(rows), mostRows)]
	img := image.NewRGBA(image.Rect(0, 0, widest*face.Advance+2*margin, len(rows)*face.Height+2*margin))
	for i := 3; i < len(img.Pix); i += 4 {
		img.Pix[i] = 200
	}
	for i, r := range rows {
		pen := font.Drawer{Dst: img, Src: image.NewUniform(r.ink), Face: face, Dot: fixed.P(margin, margin+i*face.Height+face.Ascent)}
		pen.DrawString(r.text)
	}
	return img
}
