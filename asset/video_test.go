//go:build !satchel_lite

package asset_test

import (
	"bytes"
	"errors"
	"fmt"
	"image/gif"
	"strings"
	"testing"
	"time"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/loader"
)

// swatchGIF shows each frame for 200 ms, over the one before.
func swatchGIF(loopCount int, frames ...string) string {
	g := gif.GIF{LoopCount: loopCount}
	for _, frame := range frames {
		g.Image, g.Delay = append(g.Image, swatch(frame)), append(g.Delay, 20)
	}
	var file bytes.Buffer
	_ = gif.EncodeAll(&file, &g)
	return file.String()
}

// watched returns what v shows in each of its first tenths of a second.
func watched(v *asset.Video, tenths time.Duration) string {
	var seen []string
	for i := range tenths {
		seen = append(seen, swatchOf(v.At(i*time.Second/10).Image))
	}
	return strings.Join(seen, " ")
}

func TestVideosPlayByTime(t *testing.T) {
	inFolderAndPack(t, textFiles{
		"loop.gif": swatchGIF(0, "r.", ".g"), "once.gif": swatchGIF(-1, "r", "g"), "still.gif": swatchGIF(0, "b"),
		"fast.gif": swatchGIF(0, "r/.", "./g"), "fast.gif.flags": "fps=10;mirrorY",
		"fx [a]/Boom_8.png": swatchPNG("r"), "fx [a]/boom_9.png": swatchPNG("g"), "fx [a]/Boom_10.png": swatchPNG("b"),
		"fx [a]/Boom_8.png.flags": "fps=5",
	}, func(t *testing.T, m *loader.Manager) {
		for key, want := range map[string]string{
			"loop.gif": "r. r. rg rg r.", "once.gif": "r r g g g", "still.gif": "b b b b b", "fast.gif": "./r g/r ./r g/r ./r",
			"fx [a]/boom_8.png": "r r g g b", "fx [a]/boom_9.png": "g b g b g",
		} {
			if got := watched(loader.Must(loader.From[asset.Video](m, key)), 5); got != want {
				t.Errorf("%s shows %q, want %q", key, got, want)
			}
		}
		if got := fmt.Sprintf("%T %T", loader.Must(m.Load("loop.gif")), loader.Must(m.Load("still.gif"))); got != "*asset.Video *asset.Texture" {
			t.Errorf("Load gave %s", got)
		}
		wantSwatch(t, "r.", textureAt(m, "loop.gif").Image)
		for key, want := range map[string]string{"loop.gif": "r. r. rg rg r.", "once.gif#1-0": "g g r r g", "still.gif": "b b b b b"} {
			if got := watched(&asset.Video{Animation: *loader.Must(loader.From[asset.Animation](m, key))}, 5); got != want {
				t.Errorf("as an animation, %s shows %q, want %q", key, got, want)
			}
		}
	})
}

func TestVideoFindsItsFramesUnderAPrefixAndBehindADescriptor(t *testing.T) {
	m := textFiles{}.mount(t)
	files := textFiles{
		"fx/a1.png": swatchPNG("r"), "fx/a2.png": swatchPNG("g"),
		"fx/boom.fres": `{"DataFilePath": "a1.png", "DataFileType": 0, "ResourceCount": 1, "Resources": [{"ResourceKey": "boom.v2", "ResourceType": 3}]}`,
	}
	if err := m.MountFS("dlc", files.fs(), loader.At("dlc")); err != nil {
		t.Fatal(err)
	}
	for _, key := range []string{"dlc/fx/a1.png", "dlc/boom.v2"} {
		if got := watched(loader.Must(loader.From[asset.Video](m, key)), 3); got != "r g r" {
			t.Errorf("%s shows %q", key, got)
		}
	}
}

func TestVideoReloadsWhenAFrameChangesOrArrives(t *testing.T) {
	m := textFiles{"a.gif": swatchGIF(0, "r", "g"), "1.png": swatchPNG("r"), "2.png": swatchPNG("r")}.mount(t)
	film, frames := loader.Must(loader.From[asset.Video](m, "a.gif")), loader.Must(loader.From[asset.Video](m, "1.png"))
	textFiles{"a.gif": swatchGIF(0, "b", "r"), "2.png": swatchPNG("g"), "3.png": swatchPNG("b")}.overlay(t, m, func() bool {
		return watched(film, 3) == "b b r" && watched(frames, 4) == "r g b r"
	})
}

func TestVideoErrorsNameTheFormatOrTheFrame(t *testing.T) {
	whole := swatchGIF(0, "r", "g", "b")
	m := textFiles{"intro.mp4": "film", "1.png": swatchPNG("r"), "2.png": "broken", "cut.gif": whole[:len(whole)-3]}.mount(t)
	for key, words := range map[string]string{"intro.mp4": "MP4", "1.png": "2.png", "cut.gif": "ends early"} {
		_, err := loader.From[asset.Video](m, key)
		if err == nil || !strings.Contains(err.Error(), words) || errors.Is(err, formats.ErrUnsupported) != (words == "MP4") {
			t.Errorf("%s: got %v, want %q", key, err, words)
		}
	}
}

func ExampleVideo() {
	m := loader.New(loader.Options{})
	defer m.Close()
	_ = m.MountFS("game", textFiles{
		"boom/.flags": "fps=20", "boom/001.png": swatchPNG("r"), "boom/002.png": swatchPNG("g"), "boom/003.png": swatchPNG("b"),
	}.fs())

	boom := loader.Must(loader.From[asset.Video](m, "boom/001.png"))
	fmt.Println(boom.Duration, boom.At(60*time.Millisecond).Name)
	// Output: 150ms boom/002.png
}
