// Package view is the window of "satchel view": a searchable list of assets,
// a preview of the chosen one, and what its container says of it.
package view

import (
	"errors"
	"fmt"
	"image"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/formats/container"
	"github.com/satchel/satchel/loader"
)

// Run shows the stack of sources at locations, starting with a search, until the window is closed.
func Run(locations []string, o container.Options, search string) error {
	v, err := open(locations, o)
	if err != nil {
		return err
	}
	v.list.search(search)
	ebiten.SetWindowTitle("satchel view " + strings.Join(v.list.catalog.sources, " "))
	ebiten.SetWindowSize(1200, 740)
	ebiten.SetWindowSizeLimits(800, 400, -1, -1)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	if err = ebiten.RunGame(v); err != nil {
		err = fmt.Errorf("view needs a display: %w", err)
	}
	return errors.Join(err, v.close())
}

// viewer is the window's state. It belongs to the game's goroutine.
type viewer struct {
	lister  *lister
	library *library
	list    list
	history []string // the names that links were followed from
	status  string   // the latest change to the sources

	entry   *entry         // the one on show, or nil
	loading *task[subject] // nil once subject is up to date
	subject subject
	preview preview
	stage   stage
	details details

	layout
	dragging func(in input) // what the held mouse button does
}

func open(locations []string, o container.Options) (*viewer, error) {
	l, first, err := newLister(locations, o)
	if err != nil {
		return nil, err
	}
	v := &viewer{lister: l, library: &library{locations: locations, options: o}}
	v.resize(1200, 740, 1)
	v.list.replace(first)
	return v, nil
}

func (v *viewer) close() error {
	v.preview.close()
	v.lister.close()
	return v.library.close()
}

// Layout draws at the monitor's own resolution.
func (v *viewer) Layout(width, height int) (int, int) {
	scale := ebiten.Monitor().DeviceScaleFactor()
	v.resize(max(int(float64(width)*scale), 1), max(int(float64(height)*scale), 1), scale)
	return v.window.Dx(), v.window.Dy()
}

func (v *viewer) resize(width, height int, scale float64) {
	if v.window.Size() != image.Pt(width, height) || v.scale != scale {
		v.layout = newLayout(width, height, scale)
		v.list.height, v.details.height = v.rows(v.listArea), v.rows(v.detailsArea)
		v.list.choose(v.list.chosen)
	}
}

// Update takes one tick's input.
func (v *viewer) Update() error {
	v.step(readInput())
	return nil
}

func (v *viewer) step(in input) {
	v.followChanges()
	v.handle(in)
	if chosen := v.list.current(); chosen != v.entry {
		v.show(chosen)
	}
	// One load at a time, so that a held arrow key does not start hundreds.
	if v.loading != nil && v.loading.done() {
		if loaded := v.loading.value; v.entry == nil {
			v.loading = nil
		} else if loaded.entry == v.entry {
			v.loading, v.subject = nil, loaded
			v.refresh()
		} else {
			v.load()
		}
	}
	if v.preview.sound != nil {
		v.preview.sound.update()
	}
	if !v.stage.paused {
		v.stage.time += time.Second / ebiten.DefaultTPS
	}
}

func (v *viewer) followChanges() {
	reloads := v.library.update()
	if len(reloads) > 0 {
		v.status = describeReloads(reloads)
		v.refresh() // the asset has changed in place
		if v.entry != nil {
			v.load() // one that failed may load now
		}
	}
	if c := v.lister.latest.Swap(nil); c != nil && c.err != nil {
		v.status = c.err.Error()
	} else if c != nil {
		v.list.replace(c)
	}
}

func describeReloads(reloads []loader.Reload) string {
	at := time.Now().Format(time.TimeOnly)
	for _, r := range reloads {
		if r.Err != nil {
			return fmt.Sprintf("%s failed to reload %s", at, r.Key)
		}
	}
	return fmt.Sprintf("%s reloaded %s", at, reloads[0].Key)
}

// show turns to e. The zoom and the clock stay if e is only a newer listing of the same asset.
func (v *viewer) show(e *entry) {
	same := e != nil && v.entry != nil && e.name == v.entry.name
	if v.entry = e; !same {
		v.stage, v.subject, v.details.top = stage{zoom: 1}, subject{}, 0
		v.details.focus = 0
		v.refresh()
	}
	if e != nil && v.loading == nil {
		v.load()
	}
}

func (v *viewer) load() {
	e := v.entry
	v.loading = start(func() subject { return v.library.load(e) })
}

// refresh describes the subject anew.
func (v *viewer) refresh() {
	v.preview.close()
	v.preview = newPreview(v.subject)
	v.stage.choice = min(v.stage.choice, max(len(v.preview.choices)-1, 0))
	v.details.set(v.describe())
}

// goTo follows a link to another asset.
func (v *viewer) goTo(name string) {
	from := v.list.current()
	if !v.list.reveal(name) {
		v.status = fmt.Sprintf("%s is not in the sources", name)
	} else if from != nil && from != v.list.current() {
		v.history = append(v.history, from.name)
	}
}

func (v *viewer) goBack() {
	if last := len(v.history) - 1; last >= 0 {
		v.list.reveal(v.history[last])
		v.history = v.history[:last]
	}
}
