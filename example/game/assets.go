package main

import (
	"embed"
	"errors"
	"io/fs"
	"os"
	"runtime"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/loader"
)

//go:generate go run ../../cmd/satchel pack assets -o assets.bpkg

//go:embed assets.bpkg
var pack embed.FS

//go:embed mods
var mods embed.FS

// content is assets/game.json. Each pointer is a key in that file.
type content struct {
	Level                 *asset.Scene
	Idle, Walk            *asset.Animation
	Dusk                  *asset.Shader
	Font                  *asset.Font
	Music, Chime, Fanfare *asset.Sound
	Gallery               []struct {
		Label  string
		Sprite *asset.Texture
	}
}

// words is assets/words.json, or its variant for the locale.
type words struct{ Title, Gems, Won, Keys string }

// mount uses the location given, or else the game's own folder, and watches it
// for changes. Away from that folder it uses the pack inside the program.
func mount(location string) error {
	if runtime.GOOS == "js" {
		return nil // in a browser, loader.Default mounts the assets.bpkg beside the page
	}
	for _, folder := range []string{"assets", "example/game/assets"} {
		if _, err := os.Stat(folder + "/dusk.kage"); err == nil && location == "" {
			location = folder
		}
	}
	if location == "" {
		loader.Embed(pack)
		return nil
	}
	loader.SetDefault(loader.New(loader.Options{}))
	if err := loader.Default().Mount(location); err != nil {
		return err
	}
	return loader.Default().Watch()
}

// load gets what the game holds. From here on hot reload, the mod and the
// locale change those same assets, with no more code than a call of Update.
func (g *game) load() (err error) {
	model, modelErr := loader.Load("model/test.obj")
	g.satchel, _ = model.(*asset.Model)
	if g.content, err = loader.Get[content]("game.json"); err == nil {
		g.words, err = loader.Get[words]("words.json")
	}
	return errors.Join(modelErr, err)
}

// setWinter lays the files of mods/winter over the game's own, or takes them away.
func setWinter(on bool) error {
	if !on {
		return loader.Default().Unmount("winter")
	}
	return loader.Default().MountFS("winter", loader.Must(fs.Sub(mods, "mods/winter")))
}
