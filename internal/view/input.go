package view

import (
	"image"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
)

// input is what the user did in one tick.
type input struct {
	typed               string
	keys                []ebiten.Key // just pressed, or repeating
	control, shift, alt bool

	cursor        image.Point
	wheel         float64
	clicked, held bool // the left button
}

func readInput() input {
	const repeatAfter, repeatEvery = 20, 2 // ticks
	in := input{
		typed:   string(ebiten.AppendInputChars(nil)),
		keys:    inpututil.AppendJustPressedKeys(nil),
		control: ebiten.IsKeyPressed(ebiten.KeyControl) || ebiten.IsKeyPressed(ebiten.KeyMeta),
		shift:   ebiten.IsKeyPressed(ebiten.KeyShift),
		alt:     ebiten.IsKeyPressed(ebiten.KeyAlt),
		cursor:  image.Pt(ebiten.CursorPosition()),
		clicked: inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft),
		held:    ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft),
	}
	_, in.wheel = ebiten.Wheel()
	for _, key := range inpututil.AppendPressedKeys(nil) {
		if ticks := inpututil.KeyPressDuration(key); ticks > repeatAfter && ticks%repeatEvery == 0 && key != ebiten.KeyEnter {
			in.keys = append(in.keys, key)
		}
	}
	return in
}

func (v *viewer) handle(in input) {
	if in.typed != "" && (!in.control || in.alt) { // AltGr is Control and Alt on Windows
		v.list.search(v.list.query + in.typed)
	}
	for _, key := range in.keys {
		v.press(key, in)
	}
	if in.wheel != 0 {
		v.turnWheel(in)
	}
	if in.clicked {
		v.click(in.cursor)
	}
	if v.dragging != nil {
		v.dragging(in)
	}
	if !in.held {
		v.dragging = nil
	}
}

func (v *viewer) press(key ebiten.Key, in input) {
	l := &v.list
	move := func(rows int) {
		if in.shift {
			v.stage.pan.Y -= rows * v.cell.Y
		} else {
			l.choose(l.chosen + rows)
		}
	}
	switch key {
	case ebiten.KeyUp:
		move(-1)
	case ebiten.KeyDown:
		move(1)
	case ebiten.KeyPageUp:
		move(1 - l.height)
	case ebiten.KeyPageDown:
		move(l.height - 1)
	case ebiten.KeyHome:
		l.choose(0)
	case ebiten.KeyEnd:
		l.choose(len(l.rows))
	case ebiten.KeyLeft:
		v.sideways(-1, in)
	case ebiten.KeyRight:
		v.sideways(1, in)
	case ebiten.KeyTab:
		if in.shift {
			v.details.moveFocus(-1)
		} else {
			v.details.moveFocus(1)
		}
	case ebiten.KeyEnter, ebiten.KeyNumpadEnter:
		v.enter()
	case ebiten.KeyEscape:
		v.details.focus = 0
		l.search("")
	case ebiten.KeyBackspace:
		l.search(erase(l.query, in.control))
	default:
		if in.control {
			v.zoomByKey(key)
		}
	}
}

// erase removes the last character, or word.
func erase(query string, word bool) string {
	if word {
		return query[:strings.LastIndex(strings.TrimRight(query, " "), " ")+1]
	}
	_, size := utf8.DecodeLastRuneInString(query)
	return query[:len(query)-size]
}

func (v *viewer) sideways(by int, in input) {
	switch n := len(v.preview.choices); {
	case in.alt && by < 0:
		v.goBack()
	case in.shift:
		v.stage.pan.X -= 4 * by * v.cell.X
	case n > 0:
		v.pick((v.stage.choice + by + n) % n)
	}
}

// pick turns to another of the preview's choices.
func (v *viewer) pick(choice int) {
	if v.preview.choices[choice] == sourceChoice || v.preview.choices[v.stage.choice] == sourceChoice {
		v.stage.zoom, v.stage.pan = 1, image.Point{}
	}
	v.stage.choice, v.stage.time = choice, 0
}

func (v *viewer) enter() {
	if i := v.details.focused(); i >= 0 {
		v.details.lines[i].follow()
	} else if v.preview.sound != nil {
		v.preview.sound.toggle()
	} else {
		v.stage.paused = !v.stage.paused
	}
}

func (v *viewer) zoomByKey(key ebiten.Key) {
	switch key {
	case ebiten.KeyEqual, ebiten.KeyNumpadAdd:
		v.stage.zoomAt(image.Point{}, 1.25)
	case ebiten.KeyMinus, ebiten.KeyNumpadSubtract:
		v.stage.zoomAt(image.Point{}, 0.8)
	case ebiten.Key0, ebiten.KeyNumpad0:
		v.stage.zoom, v.stage.pan = 1, image.Point{}
	}
}

func (v *viewer) turnWheel(in input) {
	lines := -int(math.Copysign(math.Ceil(3*math.Abs(in.wheel)), in.wheel))
	switch {
	case in.cursor.In(v.listArea):
		v.list.scrollTo(v.list.top+lines, len(v.list.rows))
	case in.cursor.In(v.detailsArea):
		v.details.scrollTo(v.details.top+lines, len(v.details.lines))
	case v.stage.scrolls:
		v.stage.pan.Y -= lines * v.cell.Y
	default:
		v.stage.zoomAt(in.cursor.Sub(centre(v.stageArea)), math.Pow(1.25, in.wheel))
	}
}

func (v *viewer) click(at image.Point) {
	l := &v.list
	switch {
	case at.In(v.scrollbar) && len(l.rows) > l.height:
		v.dragging = func(in input) {
			l.scrollTo((in.cursor.Y-v.scrollbar.Min.Y)*len(l.rows)/v.scrollbar.Dy()-l.height/2, len(l.rows))
		}
	case at.In(v.listArea):
		if row := l.top + v.rowAt(v.listArea, at); row < len(l.rows) {
			l.choose(row)
		}
	case at.In(v.detailsArea):
		if i := v.details.top + v.rowAt(v.detailsArea, at); i < len(v.details.lines) && v.details.lines[i].follow != nil {
			v.details.lines[i].follow()
		}
	case at.In(v.tabsArea):
		for i, tab := range v.tabs(v.preview.choices, v.stage.choice) {
			if at.In(tab) {
				v.pick(i)
				break
			}
		}
	case at.In(v.stageArea) && v.preview.sound != nil:
		v.preview.sound.playFrom(float64(at.X-v.stageArea.Min.X) / float64(v.stageArea.Dx()))
	case at.In(v.stageArea):
		v.dragging = func(in input) { v.stage.pan, at = v.stage.pan.Add(in.cursor.Sub(at)), in.cursor }
	}
}
