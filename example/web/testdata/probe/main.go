//go:build js

// Probe loads every sprite in one of several ways, inside a running game, once the
// page's global variable "start" is set. It leaves a report in the variable "report".
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"image"
	_ "image/png"
	"syscall/js"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/loader"
)

type report struct {
	Sprites         int
	Corner          [4]byte // the first pixel of the last sprite
	Steps           int     // frames drawn with a new figure for the progress
	Returned, Drawn time.Duration
}

type game struct {
	way      string
	files    [][]byte // for the plain way
	started  time.Time
	batch    *loader.Batch
	progress float64
	sprites  []*ebiten.Image
	report
}

func main() {
	g := new(game)
	flag.StringVar(&g.way, "way", "", "load, wait, preload or plain")
	flag.Parse()
	if g.way == "plain" { // as if they were embedded: the download is not timed
		m := loader.New(loader.Options{})
		check(m.Mount(js.Global().Get("location").Get("origin").String() + "/raw.bpkg"))
		for _, key := range m.Find() {
			g.files = append(g.files, loader.Must(m.ReadFile(key)))
		}
	}
	check(ebiten.RunGame(g))
}

func (g *game) Update() error {
	switch {
	case !js.Global().Get("start").Truthy():
		js.Global().Set("running", true)
	case g.started.IsZero():
		g.started = time.Now()
		g.begin()
	case g.batch != nil:
		if loader.Default().Update(); g.batch.Done() {
			check(g.batch.Err())
			g.batch = nil
			g.collect()
		}
	}
	if g.sprites != nil {
		g.finish()
	}
	return nil
}

func (g *game) begin() {
	switch g.way {
	case "plain":
		for _, file := range g.files {
			img, _, err := image.Decode(bytes.NewReader(file))
			check(err)
			g.sprites = append(g.sprites, ebiten.NewImageFromImage(img))
		}
	case "load":
		g.collect()
	case "wait":
		loader.Default().Update()
		check(loader.Default().Preload(context.Background(), "**").Wait())
		g.collect()
	case "preload":
		loader.Default().Update()
		g.batch = loader.Default().Preload(context.Background(), "**")
	}
}

func (g *game) collect() {
	for _, key := range loader.Default().Find() {
		g.sprites = append(g.sprites, loader.Must(loader.Load(key)).(*asset.Texture).Image)
	}
}

// finish draws every sprite, and reads back the last.
func (g *game) finish() {
	g.Sprites, g.Returned = len(g.sprites), time.Since(g.started)
	pixel := ebiten.NewImage(1, 1)
	for _, sprite := range g.sprites {
		pixel.DrawImage(sprite, &ebiten.DrawImageOptions{Blend: ebiten.BlendCopy})
	}
	pixel.ReadPixels(g.Corner[:])
	g.Drawn, g.sprites = time.Since(g.started), nil
	js.Global().Set("report", string(loader.Must(json.Marshal(g.report))))
}

func (g *game) Draw(*ebiten.Image) {
	if g.batch != nil && !g.batch.Done() && g.batch.Progress() > g.progress {
		g.progress = g.batch.Progress()
		g.Steps++
	}
}

func (*game) Layout(_, _ int) (int, int) { return 64, 64 }

func check(err error) {
	if err != nil {
		panic(err)
	}
}
