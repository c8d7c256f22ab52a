package view

import (
	"fmt"
	"image"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/inspect"
)

const hints = "↑↓ asset   ←→ view   Enter play   Tab link   Alt+← back   Esc clear   drag, wheel: move, zoom"

// Draw draws the whole window.
func (v *viewer) Draw(screen *ebiten.Image) {
	screen.Fill(panel)
	v.drawSearch(clip(screen, v.searchArea))
	v.drawList(clip(screen, v.listArea))
	v.drawTabs(clip(screen, v.tabsArea))
	v.drawStage(clip(screen, v.stageArea))
	v.drawDetails(clip(screen, v.detailsArea))

	fill(screen, v.statusArea, raised)
	status := inspect.Printable(v.status)
	v.write(clip(screen, image.Rect(0, 0, v.window.Max.X-v.width(status)-2*v.cell.X, v.window.Max.Y)), hints, v.textStart(v.statusArea), dim)
	v.write(screen, status, v.textEnd(v.statusArea, status), gold)
}

// textStart and textEnd place one line in the middle of a bar, at its left or right.
func (l layout) textStart(bar image.Rectangle) image.Point {
	return bar.Min.Add(image.Pt(l.cell.X, (bar.Dy()-l.cell.Y)/2))
}

func (l layout) textEnd(bar image.Rectangle, s string) image.Point {
	return image.Pt(max(bar.Max.X-l.width(s), bar.Min.X+2*l.cell.X)-l.cell.X, l.textStart(bar).Y)
}

func (v *viewer) drawSearch(dst *ebiten.Image) {
	dst.Fill(raised)
	count, at := fmt.Sprint(len(v.list.catalog.entries)), v.textStart(v.searchArea)
	if v.list.query == "" {
		v.write(dst, "name *.png #tag type:font", at, dim)
	} else {
		count = fmt.Sprintf("%d/%s", len(v.list.rows), count)
	}
	query := shorten(v.list.query, v.columns(v.searchArea)-len(count)-1)
	v.write(dst, query, at, bright)
	fill(dst, image.Rect(-1, 2, 1, v.cell.Y-2).Add(at).Add(image.Pt(v.width(query), 0)), gold)
	v.write(dst, count, v.textEnd(v.searchArea, count), dim)
}

func (v *viewer) drawList(dst *ebiten.Image) {
	l, area := &v.list, v.listArea
	area.Max.X = v.scrollbar.Min.X + v.cell.X/2
	for i, e := range l.rows[l.top:min(l.top+l.height+1, len(l.rows))] {
		row, at := v.row(area, i)
		ink, kind := bright, e.Type.String()
		if e.Type == formats.Unknown {
			kind = ""
		}
		if l.top+i == l.chosen {
			fill(dst, row, raised)
			ink = gold
		}
		if len(v.library.faults.of(e.name)) > 0 || e == v.subject.entry && v.subject.err != nil {
			ink = red
		}
		name := shorten(inspect.Printable(e.name), v.columns(area)-len(kind)-1)
		folder := name[:strings.LastIndex(name, "/")+1]
		v.write(dst, folder, at, dim)
		v.write(dst, name[len(folder):], at.Add(image.Pt(v.width(folder), 0)), ink)
		v.write(dst, kind, v.textEnd(row, kind), dim)
	}
	if hidden := len(l.rows) - l.height; hidden > 0 {
		bar := v.scrollbar.Inset(v.cell.X / 3)
		length := max(bar.Dy()*l.height/len(l.rows), v.cell.Y)
		top := bar.Min.Y + (bar.Dy()-length)*l.top/hidden
		fill(dst, image.Rect(bar.Min.X, top, bar.Max.X, top+length), dim)
	}
}

func (v *viewer) drawTabs(dst *ebiten.Image) {
	for i, tab := range v.tabs(v.preview.choices, v.stage.choice) {
		ink := dim
		if i == v.stage.choice {
			fill(dst, tab, night)
			ink = gold
		}
		v.write(dst, inspect.Printable(v.preview.choices[i]), v.textStart(tab), ink)
	}
}

func (v *viewer) drawStage(dst *ebiten.Image) {
	dst.Fill(night)
	s := &v.stage
	s.pen, s.dst, s.area, s.scrolls = v.pen, dst, v.stageArea, false
	switch {
	case v.entry == nil:
		s.say("Nothing matches.", dim)
	case v.preview.draw == nil && s.time > loadingPatience:
		s.say("Loading…", dim)
	case v.preview.draw != nil && !v.stageArea.Empty():
		v.preview.draw(s)
	}
}

func (v *viewer) drawDetails(dst *ebiten.Image) {
	d := &v.details
	for i, l := range d.lines[d.top:min(d.top+d.height+1, len(d.lines))] {
		row, at := v.row(v.detailsArea, i)
		if l.link != 0 && (l.link == d.focus || image.Pt(ebiten.CursorPosition()).In(row)) {
			fill(dst, row, raised)
		}
		v.write(dst, l.text, at, l.color)
	}
}
