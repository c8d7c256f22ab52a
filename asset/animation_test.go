//go:build !satchel_lite

package asset_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/loader"
)

// lettersPNG makes a picture from rows such as "ab cd". Each letter is a colour, and "." is clear.
func lettersPNG(picture string) string {
	rows := strings.Fields(picture)
	img := image.NewNRGBA(image.Rect(0, 0, len(rows[0]), len(rows)))
	for y, row := range rows {
		for x, letter := range []byte(row) {
			if letter != '.' {
				img.SetNRGBA(x, y, color.NRGBA{R: letter, A: 255})
			}
		}
	}
	var file bytes.Buffer
	_ = png.Encode(&file, img)
	return file.String()
}

// lettersDrawn is the inverse of lettersPNG, for what draw puts on an empty image.
func lettersDrawn(width, height int, draw func(dst *ebiten.Image)) string {
	dst, rows := ebiten.NewImage(width, height), make([]string, height)
	draw(dst)
	for y := range rows {
		for x := range width {
			rows[y] += string(rune(max(dst.At(x, y).(color.RGBA).R, '.')))
		}
	}
	return strings.Join(rows, " ")
}

var spriteFiles = textFiles{
	"art/hero.png": lettersPNG("abc"),
	"art/hero.json": `{"frames": [
		{"frame": {"x": 0, "y": 0, "w": 1, "h": 1}, "duration": 100},
		{"frame": {"x": 1, "y": 0, "w": 1, "h": 1}, "duration": 50},
		{"frame": {"x": 2, "y": 0, "w": 1, "h": 1}, "duration": 100}
	], "meta": {"frameTags": [
		{"name": "sway", "from": 0, "to": 2, "direction": "pingpong"},
		{"name": "nod", "from": 1, "to": 2, "direction": "pingpong", "repeat": "2"}
	]}}`,
	// The frame "ab cd ef" lies here turned clockwise.
	"atlas.png": lettersPNG(".eca .fdb"),
	"atlas.json": `{"frames": {"flag.png": {"frame": {"x": 1, "y": 0, "w": 2, "h": 3}, "rotated": true,
		"spriteSourceSize": {"x": 2, "y": 1, "w": 2, "h": 3}, "sourceSize": {"w": 4, "h": 4}, "pivot": {"x": 0.25, "y": 0}}
	}, "meta": {"image": "atlas.png"}}`,
	"coin.png": lettersPNG("ab cd"), "coin.png.flags": "frames=1x1;fps=20",
}

// played returns what an animation shows every 50 ms.
func played(a *asset.Animation, steps int) string {
	return lettersDrawn(steps, 1, func(dst *ebiten.Image) {
		for i, op := 0, new(ebiten.DrawImageOptions); i < steps; i++ {
			a.Draw(dst, time.Duration(i)*50*time.Millisecond, op)
			op.GeoM.Translate(1, 0)
		}
	})
}

func TestSpriteAnimationsPlayFromFolderAndPack(t *testing.T) {
	looseAndPacked(t, spriteFiles.fs(), func(t *testing.T, m *loader.Manager) {
		for key, want := range map[string]string{
			"art/hero.json": "aabccaab", "art/hero.json#sway": "aabccbaa", "art/hero.json#nod": "bccbbbbb",
			"coin.png#0-3": "abcdabcd", "coin.png#2-1": "cbcbcbcb",
		} {
			if got := played(loader.Must(loader.From[asset.Animation](m, key)), 8); got != want {
				t.Errorf("%s played %s, want %s", key, got, want)
			}
			if v, err := m.Load(key); v != loader.Must(loader.From[asset.Animation](m, key)) {
				t.Errorf("Load(%s) gave %T, %v", key, v, err)
			}
		}
		if got := played(loader.Must(loader.From[asset.Animation](m, "coin.png")), 5); got != "abcda" {
			t.Errorf("the grid played %s", got)
		}
		flag := loader.Must(loader.From[asset.Animation](m, "atlas.json#flag"))
		if got, want := lettersDrawn(4, 4, func(dst *ebiten.Image) { flag.Draw(dst, 0, nil) }), ".... .ab. .cd. .ef."; got != want {
			t.Errorf("the trimmed and rotated frame is %s, want %s", got, want)
		}
	})
}

func TestASheetSplitForPixiJSPlaysWhole(t *testing.T) {
	const cell = `{"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}`
	files := textFiles{
		"art/0.png": lettersPNG("a"), "art/1.png": lettersPNG("b"),
		"art/0.json": `{"frames": {"run_2.png": ` + cell + `}, "animations": {"hop": ["run_2.png", "run_1.png"]},
			"meta": {"image": "0.png", "related_multi_packs": ["1.json"]}}`,
		"art/1.json": `{"frames": {"run_1.png": ` + cell + `},
			"meta": {"image": "1.png", "related_multi_packs": ["0.json", "1.json", "./0.json"]}}`,
	}
	looseAndPacked(t, files.fs(), func(t *testing.T, m *loader.Manager) {
		for key, want := range map[string]string{
			"art/0.json#hop": "aabbaa", "art/1.json#hop": "aabbaa", "art/0.json#run": "bbaabb", "art/1.json#run": "bbaabb",
		} {
			if got := played(loader.Must(loader.From[asset.Animation](m, key)), 6); got != want {
				t.Errorf("%s played %s, want %s", key, got, want)
			}
		}
	})
}

func TestSpriteAnimationFaultsAreNamed(t *testing.T) {
	m := textFiles{"a.png": lettersPNG("a"), "a.json": spriteFiles["art/hero.json"]}.mount(t)
	if _, err := m.Load("a.json"); err == nil || !strings.Contains(err.Error(), "frame 1") || !strings.Contains(err.Error(), "a.png") {
		t.Errorf("a frame outside its image gave %v", err)
	}
	if _, err := spriteFiles.mount(t).Load("art/hero.json#fly"); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "sway") {
		t.Errorf("an unknown tag gave %v", err)
	}
}

func TestSpriteAnimationReloadsInPlace(t *testing.T) {
	for want, change := range map[string]textFiles{
		"xxyzzyxx": {"art/hero.png": lettersPNG("xyz")},
		"ppqrrqpp": {"art/hero.png": lettersPNG("pqr sss")},
		"aabccaab": {"art/hero.json": strings.Replace(spriteFiles["art/hero.json"], "pingpong", "forward", 1)},
	} {
		m := spriteFiles.mount(t)
		sway := loader.Must(loader.From[asset.Animation](m, "art/hero.json#sway"))
		change.overlay(t, m, func() bool { return played(sway, 8) == want })
	}
}

func ExampleAnimation() {
	m := loader.New(loader.Options{})
	defer m.Close()
	_ = m.MountFS("game", spriteFiles.fs())

	nod := loader.Must(loader.From[asset.Animation](m, "art/hero.json#nod"))
	fmt.Println(nod.Tags, nod.Duration, nod.Loops)
	nod.Draw(ebiten.NewImage(16, 16), 60*time.Millisecond, nil)
	fmt.Println(nod.At(60 * time.Millisecond).Rect)
	// Output:
	// [sway nod] 200ms false
	// (2,0)-(3,1)
}
