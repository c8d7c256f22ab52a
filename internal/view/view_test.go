package view

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/formats/container"
	"github.com/satchel/satchel/internal/gputest"
	"github.com/satchel/satchel/loader"
	"github.com/satchel/satchel/platform"
)

func TestMain(m *testing.M) { gputest.Main(m) }

var (
	green  = color.RGBA{0, 200, 0, 255}
	purple = color.RGBA{150, 0, 150, 255}
)

// user works a viewer.
type user struct {
	*viewer
	t      *testing.T
	dir    string
	screen *ebiten.Image
}

func browse(t *testing.T, dir string, files map[string]string) user {
	u := user{t: t, dir: dir, screen: ebiten.NewImage(1200, 740)}
	for name, content := range files {
		u.save(name, content)
	}
	u.viewer = loader.Must(open([]string{dir}, container.Options{}))
	t.Cleanup(func() { u.close() })
	u.do(input{})
	return u
}

func (u user) save(name, content string) {
	if err := os.WriteFile(filepath.Join(u.dir, name), []byte(content), 0o666); err != nil {
		u.t.Fatal(err)
	}
}

// picture is a PNG of 16-pixel squares, side by side.
func picture(colors ...color.RGBA) string {
	img := image.NewRGBA(image.Rect(0, 0, 16*len(colors), 16))
	for i := range len(img.Pix) / 4 {
		img.SetRGBA(i/16, i%16, colors[i/256])
	}
	var file bytes.Buffer
	_ = png.Encode(&file, img)
	return file.String()
}

func (u user) until(what string, holds func() bool) {
	u.t.Helper()
	for start := time.Now(); !holds(); time.Sleep(2 * time.Millisecond) {
		if u.step(input{}); time.Since(start) > time.Minute {
			u.t.Fatal("waited in vain until", what)
		}
	}
}

func (u user) do(in input) {
	u.step(in)
	u.until("it has loaded", func() bool { return u.loading == nil })
}

func (u user) hit(keys ...ebiten.Key) { u.do(input{keys: keys}) }

func (u user) look(query string) {
	u.hit(ebiten.KeyEscape)
	u.do(input{typed: query})
}

// shown counts the stage's pixels of each colour.
func (u user) shown() map[color.RGBA]int {
	u.Draw(u.screen)
	pix, counts := make([]byte, 4*u.stageArea.Dx()*u.stageArea.Dy()), map[color.RGBA]int{}
	clip(u.screen, u.stageArea).ReadPixels(pix)
	for p := range slices.Chunk(pix, 4) {
		if c := (color.RGBA{p[0], p[1], p[2], p[3]}); c != night {
			counts[c]++
		}
	}
	return counts
}

func (u user) told(text string) bool {
	var all strings.Builder
	for _, l := range u.details.lines {
		all.WriteString(l.text)
	}
	return strings.Contains(all.String(), text)
}

func TestEveryExampleAssetDrawsInEveryTab(t *testing.T) {
	u := browse(t, "../../example/game/assets", nil)
	for range u.list.rows {
		if u.subject.err != nil {
			t.Errorf("%s: %v", u.entry.name, u.subject.err)
		}
		for range max(len(u.preview.choices), 1) {
			u.until(u.entry.name+" shows", func() bool { return len(u.shown()) > 1 })
			u.hit(ebiten.KeyRight)
		}
		u.hit(ebiten.KeyDown)
	}
	if u.entry.name != "words@uk.json" {
		t.Errorf("the last asset is %s", u.entry.name)
	}
	if u.look("type:animation"); len(u.list.rows) != 1 || u.entry.name != "sprites/hero.json" {
		t.Error("the sprite sheet is not listed as an animation")
	}
}

func TestEachVariantShowsItsOwnPicture(t *testing.T) {
	here := "a@" + (platform.Detect() &^ platform.Graphics).String() + ".png"
	want := map[string]color.RGBA{"a.png": green, here: purple, "a@web.png": {1, 2, 3, 255}, "a@ja.png": {4, 5, 6, 255}}
	files := map[string]string{}
	for name, c := range want {
		files[name] = picture(c)
	}
	u := browse(t, t.TempDir(), files)
	for name, c := range want {
		if u.look(name); u.shown()[c] < 100_000 || u.details.links != 3 {
			t.Errorf("%s: %d pixels of its colour, %d links, error %v", name, u.shown()[c], u.details.links, u.subject.err)
		}
	}
}

func TestLayersAreTabsAndMipLevelsAreBesideThem(t *testing.T) {
	u := browse(t, t.TempDir(), map[string]string{"a.png": picture(green, purple), "a.png.flags": "layers=2;mipmap"})
	const pixels = 16*16 + 8*8 + 4*4 + 2*2 + 1
	if n := u.shown()[green]; n == 0 || n%pixels != 0 || !u.told("5 mip levels") {
		t.Errorf("%d green pixels", n)
	}
	for i, tab := range u.tabs(u.preview.choices, 0) {
		if i == 1 {
			u.do(input{clicked: true, cursor: centre(tab)})
		}
	}
	if shown := u.shown(); shown[green] > 0 || shown[purple] == 0 {
		t.Error("the second tab is not the second layer")
	}
}

func TestChangedFilesAreFollowed(t *testing.T) {
	u := browse(t, t.TempDir(), map[string]string{"b.png": picture(green)})
	u.save("b.png", picture(purple, purple))
	u.until("the new picture shows", func() bool { return u.told("32 × 16") && u.shown()[purple] > 0 })

	u.save("b.png", "not a picture")
	u.until("the fault shows over the last good picture", func() bool { return u.told("not an image") && u.shown()[purple] > 0 })
	u.save("b.png", picture(green))
	u.until("the fault is gone", func() bool { return !u.told("Faults") && u.shown()[green] > 0 })

	u.save("a.txt", "new")
	u.until("the new file is listed", func() bool { return len(u.list.rows) == 2 })
	if u.entry.name != "b.png" {
		t.Errorf("the choice moved to %s", u.entry.name)
	}
	os.Remove(filepath.Join(u.dir, "b.png"))
	u.until("its neighbour shows", func() bool { return string(u.subject.source) == "new" })
}

func TestBrokenFileShowsItsErrorUntilRepaired(t *testing.T) {
	u := browse(t, t.TempDir(), map[string]string{"a.png": picture(green)[:40]})
	if u.subject.err == nil || u.shown()[red] == 0 {
		t.Fatal("no error is shown")
	}
	u.save("a.png", picture(green))
	u.until("the picture shows", func() bool { return u.shown()[green] > 0 })
}

func TestMissingDependencyIsAFault(t *testing.T) {
	u := browse(t, t.TempDir(), map[string]string{"a.obj": "mtllib gone.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"})
	if !u.told("gone.mtl") || !u.told("1 triangle") {
		t.Errorf("the details are %v", u.details.lines)
	}
}

func TestLinksLeadToDependenciesAndBack(t *testing.T) {
	u := browse(t, "../../example/game/assets", nil)
	u.look("test.obj")
	u.hit(ebiten.KeyTab, ebiten.KeyEnter)
	row, _ := u.row(u.detailsArea, slices.IndexFunc(u.details.lines, func(l line) bool { return l.link == 1 }))
	path := []string{u.entry.name}
	for _, in := range []input{{clicked: true, cursor: centre(row)}, {keys: []ebiten.Key{ebiten.KeyLeft, ebiten.KeyLeft}, alt: true}} {
		u.do(in)
		path = append(path, u.entry.name)
	}
	if want := []string{"model/test.mtl", "model/satchel.png", "model/test.obj"}; !slices.Equal(path, want) {
		t.Errorf("went by %q, want %q", path, want)
	}
}

func TestWaveformHasEachChannelsPeaks(t *testing.T) {
	// 16-bit stereo at 48 kHz: the left channel is at a half and then silent, and the right is the reverse, below zero.
	const header = "RIFF\x24\x80\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x02\x00\x80\xbb\x00\x00\x00\xee\x02\x00\x04\x00\x10\x00data\x00\x80\x00\x00"
	u := browse(t, t.TempDir(), map[string]string{"a.wav": header + strings.Repeat("\x00\x40\x00\x00", 4096) + strings.Repeat("\x00\x00\x00\xc0", 4096)})
	w := u.preview.sound
	u.until("it is measured", w.peaks.done)
	for i, s := range w.peaks.value.spans {
		if first := i < peakCount/2; (s[0].high == 0.5) != first || (s[1].low == -0.5) == first {
			t.Fatalf("span %d is %v", i, s)
		}
	}
	if len(w.peaks.value.spans) != peakCount || u.shown()[blue] == 0 {
		t.Error("no waveform is drawn")
	}
	if _, err := (device{err: os.ErrNotExist}).play(w.sound, 0); err == nil || !strings.Contains(err.Error(), "no audio device") {
		t.Errorf("playing without a device: %v", err)
	}
}

func TestPrefabDrawsItsNodesTextures(t *testing.T) {
	u := browse(t, t.TempDir(), map[string]string{
		"a.prefab": `{"assets": {"sprite": "b.png"}, "children": [{"name": "far", "position": [90, 40], "scale": 2, "assets": {"sprite": "c.png"}}]}`,
		"b.png":    picture(green), "c.png": picture(purple),
	})
	if shown := u.shown(); shown[green] == 0 || shown[purple] < 3*shown[green] || !u.told("2 nodes") {
		t.Errorf("%d green and %d purple pixels", shown[green], shown[purple])
	}
}

func TestModelTurnsUntilPaused(t *testing.T) {
	u := browse(t, "../../example/game/assets", nil)
	u.look("test.obj")
	for _, wantMotion := range []bool{true, false} {
		before := u.shown()
		for range 30 {
			u.step(input{})
		}
		if moved := !maps.Equal(before, u.shown()); moved != wantMotion {
			t.Errorf("paused: %v; moved: %v", u.stage.paused, moved)
		}
		u.hit(ebiten.KeyEnter)
	}
}
