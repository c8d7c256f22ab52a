// Game is a small game that shows Satchel at work. All its asset handling is in assets.go.
//
//	go run ./example/game
//
// While it runs, edit anything under example/game/assets and save it.
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"os/exec"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/loader"
)

func main() {
	location := flag.String("assets", "", "a folder, pack or URL to load from instead")
	screenshot := flag.String("screenshot", "", "save one frame, always the same, to this PNG `file` and exit")
	mute := flag.Bool("mute", false, "leave the audio device alone")
	still := flag.Bool("still", false, "stay on the first frame of play")
	flag.Parse()

	if err := mount(*location); err != nil {
		log.Fatal(err)
	}
	ebiten.SetWindowTitle("Satchel")
	ebiten.SetWindowSize(screenWidth, screenHeight)
	err := ebiten.RunGame(&game{
		loading:    loader.Default().Preload(context.Background(), "**"),
		screenshot: *screenshot, mute: *mute || *screenshot != "", still: *still,
	})
	_ = loader.Default().Close()

	// Ebitengine ends a game that has no audio device, and cannot run another in the same process.
	if err != nil && !*mute && strings.Contains(err.Error(), "oto: ") {
		log.Printf("starting again without sound: %v", err)
		err = restartMuted()
	}
	if err != nil {
		log.Fatal(err)
	}
}

func restartMuted() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	again := exec.Command(self, append([]string{"-mute"}, os.Args[1:]...)...)
	again.Stdout, again.Stderr = os.Stdout, os.Stderr
	return again.Run()
}
