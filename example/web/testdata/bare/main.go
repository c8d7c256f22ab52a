// Bare is the smallest game that draws a sprite: one that it embeds as a PNG, without Satchel.
package main

import (
	"bytes"
	_ "embed"
	"image"
	_ "image/png"

	"github.com/hajimehoshi/ebiten/v2"
)

//go:embed hero.png
var file []byte

type game struct{ hero *ebiten.Image }

func (game) Update() error               { return nil }
func (g game) Draw(screen *ebiten.Image) { screen.DrawImage(g.hero, nil) }
func (game) Layout(w, h int) (int, int)  { return w, h }

func main() {
	hero, _, err := image.Decode(bytes.NewReader(file))
	if err == nil {
		err = ebiten.RunGame(game{ebiten.NewImageFromImage(hero)})
	}
	if err != nil {
		panic(err)
	}
}
