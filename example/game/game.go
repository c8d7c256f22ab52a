package main

import (
	"math"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/audio"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/formats/tiled"
	"github.com/satchel/satchel/loader"
)

var locales = []string{"en", "es", "uk"}

type game struct {
	loading *loader.Batch // nil once play has begun
	*content
	words   *words
	satchel *asset.Model
	music   *audio.Player
	world   *ebiten.Image // the level and the hero, before the shader

	now                 time.Duration
	hero                tiled.Vec
	walking, facingLeft bool
	taken               map[int]bool // gems, by ID, which lasts when the map is reloaded

	locale                       int
	winter, overlay, mute, still bool
	screenshot                   string
}

func (g *game) Update() error {
	loader.Default().Update()
	if g.loading != nil {
		if !g.loading.Done() {
			return nil
		}
		return g.begin()
	}
	if g.screenshot != "" {
		return g.saveScreenshot()
	}
	if g.still {
		return nil
	}
	g.now += time.Second / ebiten.DefaultTPS
	g.move()
	if err := g.collect(); err != nil {
		return err
	}
	switch {
	case inpututil.IsKeyJustPressed(ebiten.KeyM):
		g.winter = !g.winter
		return setWinter(g.winter)
	case inpututil.IsKeyJustPressed(ebiten.KeyL):
		g.locale = (g.locale + 1) % len(locales)
		loader.Default().SetLocale(locales[g.locale])
	case inpututil.IsKeyJustPressed(ebiten.KeyO):
		g.overlay = !g.overlay
	}
	return nil
}

func (g *game) begin() (err error) {
	if err := g.load(); err != nil {
		return err
	}
	g.loading, g.taken, g.hero = nil, map[int]bool{}, g.place("start")
	g.world = ebiten.NewImage(worldWidth, worldHeight)
	if !g.mute {
		if g.music, err = g.Music.NewLoop(); err == nil {
			g.music.Play()
		}
	}
	return err
}

// place returns where one of the level's objects is.
func (g *game) place(name string) tiled.Vec {
	if o := g.Level.Object(name); o != nil {
		return tiled.Vec{X: o.X, Y: o.Y}
	}
	return tiled.Vec{X: worldWidth / 2, Y: worldHeight / 2}
}

func (g *game) move() {
	const speed = 1.25 // pixels a tick
	dx := held(ebiten.KeyRight, ebiten.KeyD) - held(ebiten.KeyLeft, ebiten.KeyA)
	dy := held(ebiten.KeyDown, ebiten.KeyS) - held(ebiten.KeyUp, ebiten.KeyW)
	if g.walking = dx != 0 || dy != 0; !g.walking {
		return
	}
	if dx != 0 {
		g.facingLeft = dx < 0
	}
	step := speed / math.Hypot(dx, dy)
	// One axis at a time, so that the hero slides along what is in the way.
	if x := g.hero.X + dx*step; g.canStand(x, g.hero.Y) {
		g.hero.X = x
	}
	if y := g.hero.Y + dy*step; g.canStand(g.hero.X, y) {
		g.hero.Y = y
	}
}

func held(key, or ebiten.Key) float64 {
	if ebiten.IsKeyPressed(key) || ebiten.IsKeyPressed(or) {
		return 1
	}
	return 0
}

// canStand goes by the properties that tiles.tsx gives to tiles.
func (g *game) canStand(x, y float64) bool {
	has := func(layer, property string) bool {
		return g.Level.Tile(g.Level.Layer(layer).At(g.Level.CellAt(x, y))).Properties.Bool(property)
	}
	return has("sand", "land") && !has("props", "solid")
}

// gems returns those that are still to be found.
func (g *game) gems() (left []*tiled.Object) {
	for gem := range g.Level.Objects("gem") {
		if !g.taken[gem.ID] {
			left = append(left, gem)
		}
	}
	return left
}

func (g *game) collect() error {
	left := g.gems()
	for _, gem := range left {
		// A tile object's position is its bottom left corner.
		if math.Hypot(gem.X+gem.Width/2-g.hero.X, gem.Y-gem.Height/4-g.hero.Y) > 10 {
			continue
		}
		g.taken[gem.ID] = true
		switch {
		case g.mute:
			return nil
		case len(left) == 1:
			return g.Fanfare.Play()
		}
		return g.Chime.Play()
	}
	return nil
}
