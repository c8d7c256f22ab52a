package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/loader"
	"github.com/satchel/satchel/loader/overlay"
)

const (
	worldWidth, worldHeight   = 480, 272
	zoom                      = 2
	panelTop                  = zoom * worldHeight
	screenWidth, screenHeight = zoom * worldWidth, panelTop + 96
)

var (
	night = color.RGBA{0x1b, 0x1d, 0x33, 0xff}
	mist  = color.RGBA{0xa9, 0xb0, 0xd6, 0xff}
	gold  = color.RGBA{0xff, 0xd4, 0x5e, 0xff}
)

func (g *game) Layout(_, _ int) (int, int) { return screenWidth, screenHeight }

func (g *game) Draw(screen *ebiten.Image) {
	screen.Fill(night)
	if g.loading != nil {
		const x, y, width = screenWidth / 4, screenHeight / 2, screenWidth / 2
		vector.StrokeRect(screen, x-5, y-5, width+10, 22, 2, mist, false)
		vector.FillRect(screen, x, y, width*float32(g.loading.Progress()), 12, gold, false)
		return
	}
	g.drawWorld()
	g.drawDusk(screen)
	g.drawSatchel(screen)
	g.drawPanel(screen)
	if g.overlay {
		overlay.Draw(screen, loader.Default())
	}
}

func (g *game) drawWorld() {
	g.world.Clear()
	g.Level.DrawLayer(g.world, g.Level.Layer("ground"), g.now, nil)
	for _, gem := range g.gems() {
		g.Level.DrawObject(g.world, gem, g.now, nil)
	}
	hero, op := g.Idle, &ebiten.DrawImageOptions{}
	if g.walking {
		hero = g.Walk
	}
	if g.facingLeft {
		op.GeoM.Scale(-1, 1)
	}
	op.GeoM.Translate(math.Round(g.hero.X), math.Round(g.hero.Y))
	hero.Draw(g.world, g.now, op)
	g.Level.DrawLayer(g.world, g.Level.Layer("treetops"), g.now, nil)
}

func (g *game) drawDusk(screen *ebiten.Image) {
	altar := g.place("altar")
	op := &ebiten.DrawRectShaderOptions{Images: [4]*ebiten.Image{g.world}, Uniforms: map[string]any{
		"Time": g.now.Seconds(), "Lantern": []float64{g.hero.X, g.hero.Y - 6}, "Altar": []float64{altar.X, altar.Y},
	}}
	op.GeoM.Scale(zoom, zoom)
	screen.DrawRectShader(worldWidth, worldHeight, g.Dusk.Program, op)
}

func (g *game) drawSatchel(screen *ebiten.Image) {
	altar, t := g.place("altar"), g.now.Seconds()
	centre := image.Pt(int(zoom*altar.X), int(zoom*altar.Y-64+4*math.Sin(2*t)))
	op := &asset.DrawModelOptions{Ambient: 0.55}
	op.GeoM.RotateY(t - 0.5)
	op.GeoM.RotateX(0.3)
	g.satchel.Draw(screen.SubImage(image.Rect(-64, -64, 64, 64).Add(centre)).(*ebiten.Image), op)
}

func (g *game) drawPanel(screen *ebiten.Image) {
	write := func(s string, size, x, y float64, c color.Color, align text.Align) {
		op := &text.DrawOptions{LayoutOptions: text.LayoutOptions{PrimaryAlign: align}}
		op.GeoM.Translate(x, panelTop+y)
		op.ColorScale.ScaleWithColor(c)
		text.Draw(screen, s, g.Font.Face(size), op)
	}
	score := g.words.Won
	if left := len(g.gems()); left > 0 {
		score = fmt.Sprintf("%s %d / %d", g.words.Gems, len(g.taken), len(g.taken)+left)
	}
	write(g.words.Title, 28, 24, 16, gold, text.AlignStart)
	write(score, 18, 540, 25, color.White, text.AlignEnd)
	write(g.words.Keys, 15, 24, 62, mist, text.AlignStart)

	for i, item := range g.Gallery {
		x := float64(634 + 88*i)
		op := &ebiten.DrawImageOptions{}
		op.GeoM.Scale(3, 3)
		op.GeoM.Translate(x-24, panelTop+12)
		screen.DrawImage(item.Sprite.Image, op)
		write(item.Label, 13, x, 64, mist, text.AlignCenter)
	}
}

// saveScreenshot saves the first frame of play, and ends the game.
func (g *game) saveScreenshot() error {
	frame := ebiten.NewImage(screenWidth, screenHeight)
	g.Draw(frame)
	pixels := image.NewRGBA(frame.Bounds())
	frame.ReadPixels(pixels.Pix)
	var file bytes.Buffer
	if err := png.Encode(&file, pixels); err != nil {
		return err
	}
	if err := os.WriteFile(g.screenshot, file.Bytes(), 0o666); err != nil {
		return err
	}
	return ebiten.Termination
}
