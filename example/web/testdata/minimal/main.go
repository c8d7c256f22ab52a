// Minimal is the game in ../bare with Satchel: it preloads, and gets a texture and some data.
package main

import (
	"context"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/loader"
)

type game struct{ hero *asset.Texture }

func (game) Update() error {
	loader.Default().Update()
	return nil
}
func (g game) Draw(screen *ebiten.Image) { screen.DrawImage(g.hero.Image, nil) }
func (game) Layout(w, h int) (int, int)  { return w, h }

func main() {
	if err := loader.Default().Preload(context.Background(), "gallery").Wait(); err != nil {
		panic(err)
	}
	words := loader.Must(loader.Get[struct{ Title string }]("words.json"))
	ebiten.SetWindowTitle(words.Title)
	if err := ebiten.RunGame(game{loader.Must(loader.Get[asset.Texture]("gallery/plain.png"))}); err != nil {
		panic(err)
	}
}
