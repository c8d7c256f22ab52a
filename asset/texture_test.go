package asset_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"log/slog"
	"runtime"
	"strings"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/bpkg"
	"github.com/satchel/satchel/formats/texture"
	"github.com/satchel/satchel/loader"
)

// A swatch is a picture written as rows of letters, such as "rg/b.". A dot is
// transparent, and "h" is half-transparent white.
const swatchLetters = ".rgbh"

var swatchColors = color.Palette{
	color.NRGBA{}, color.NRGBA{255, 0, 0, 255}, color.NRGBA{0, 255, 0, 255}, color.NRGBA{0, 0, 255, 255}, color.NRGBA{255, 255, 255, 128},
}

func swatch(text string) *image.Paletted {
	rows := strings.Split(text, "/")
	p := image.NewPaletted(image.Rect(0, 0, len(rows[0]), len(rows)), swatchColors)
	for i, letter := range strings.Join(rows, "") {
		p.Pix[i] = byte(strings.IndexRune(swatchLetters, letter))
	}
	return p
}

func swatchPNG(text string) string {
	var file bytes.Buffer
	_ = png.Encode(&file, swatch(text))
	return file.String()
}

// swatchOf writes pictures as swatches, with "?" for any other colour.
func swatchOf(pictures ...image.Image) string {
	var text []byte
	for _, p := range pictures {
		for y := p.Bounds().Min.Y; y < p.Bounds().Max.Y; y++ {
			for x := p.Bounds().Min.X; x < p.Bounds().Max.X; x++ {
				i := swatchColors.Index(p.At(x, y))
				if color.RGBAModel.Convert(swatchColors[i]) == color.RGBAModel.Convert(p.At(x, y)) {
					text = append(text, swatchLetters[i])
				} else {
					text = append(text, '?')
				}
			}
			text = append(text, '/')
		}
		text[len(text)-1] = ' '
	}
	return strings.TrimSpace(string(text))
}

func wantSwatch(t *testing.T, want string, pictures ...image.Image) {
	t.Helper()
	if got := swatchOf(pictures...); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// inFolderAndPack runs a test on the files, and on a pack of them.
func inFolderAndPack(t *testing.T, files textFiles, test func(*testing.T, *loader.Manager)) {
	t.Run("folder", func(t *testing.T) { test(t, files.mount(t)) })
	t.Run("pack", func(t *testing.T) {
		test(t, files.packed(t, func(path string, all []formats.Item, o formats.WriteOptions) error {
			var items []formats.Item
			for _, item := range all {
				if item.Flags = formats.Flags(files[item.Key+".flags"]); !strings.HasSuffix(item.Key, ".flags") {
					items = append(items, item)
				}
			}
			return bpkg.Write(path, items, o)
		}))
	})
}

func textureAt(m *loader.Manager, key string) *asset.Texture {
	return loader.Must(loader.From[asset.Texture](m, key))
}

func TestTexturesHaveTheirFlagsLevelsLayersAndFrames(t *testing.T) {
	inFolderAndPack(t, textFiles{
		"plain.png": swatchPNG("rg/h."),
		"flags.png": swatchPNG("rrh/rrb"), "flags.png.flags": "mirrorY;padPowerOf2;mipmap",
		"strip.png": swatchPNG("rg/bb/gr/.."), "strip.png.flags": "depth=2;mirrorY;frames=1x2",
		"sheet.png": swatchPNG("rgb/h.r"), "sheet.png.flags": "frames=1x1;padPowerOf2",
	}, func(t *testing.T, m *loader.Manager) {
		plain, flagged, strip, sheet := textureAt(m, "plain.png"), textureAt(m, "flags.png"), textureAt(m, "strip.png"), textureAt(m, "sheet.png")
		wantSwatch(t, "rg/h. rg/h.", plain.Image, plain.Frame(5))
		wantSwatch(t, "rrb./rrh. r? ?", flagged.Levels[0], flagged.Levels[1], flagged.Levels[2])
		wantSwatch(t, "bb/rg ../gr ./r", strip.Image, strip.Layers[1].Image, strip.Layers[1].Frame(1))
		wantSwatch(t, "b h r r", sheet.Frame(2), sheet.Frame(3), sheet.Frame(6), sheet.Frame(-1))
		if plain.Layers != nil || strip.Kind != texture.Volume || sheet.Frames() != 6 {
			t.Errorf("got layers %v, the kind %v and %d frames", plain.Layers, strip.Kind, sheet.Frames())
		}

		pixels := loader.Must(loader.From[asset.Pixels](m, "flags.png"))
		if wantSwatch(t, "rrb./rrh.", pixels); pixels.NRGBAAt(2, 1) != swatchColors[4] {
			t.Errorf("alpha is not straight: %v", pixels.NRGBAAt(2, 1))
		}
	})
}

func TestReloadedTextureKeepsItsImagesUnlessTheSizeChanges(t *testing.T) {
	m := textFiles{
		"same.png": swatchPNG("rr/rr"), "grows.png": swatchPNG("r"), "strip.png": swatchPNG("r/r"), "strip.png.flags": "layers=2",
	}.mount(t)
	same, grows, strip := textureAt(m, "same.png"), textureAt(m, "grows.png"), textureAt(m, "strip.png")
	corner, small, layer := same.Image.SubImage(image.Rect(1, 1, 2, 2)), grows.Image, strip.Layers[1].Image
	pixels := loader.Must(loader.From[asset.Pixels](m, "grows.png")).NRGBA
	textFiles{
		"same.png": swatchPNG("g./bh"), "grows.png": swatchPNG("gb"), "strip.png": swatchPNG("g/b/h"), "strip.png.flags": "layers=3",
	}.overlay(t, m, func() bool { return grows.Image != small })
	wantSwatch(t, "g./bh h", same.Image, corner)
	wantSwatch(t, "gb r gb", grows.Image, small, pixels)
	wantSwatch(t, "g b h", strip.Image, layer, strip.Layers[2].Image)
}

func TestHoldingASubImageHoldsTheTexture(t *testing.T) {
	m := loader.New(loader.Options{Budget: 1, CacheDir: t.TempDir()})
	defer m.Close()
	if err := m.MountFS("base", textFiles{"a.png": swatchPNG("rg"), "a.png.flags": "frames=1x1", "b.png": swatchPNG("b")}.fs()); err != nil {
		t.Fatal(err)
	}
	frame := textureAt(m, "a.png").Frame(1)
	textureAt(m, "b.png")
	runtime.GC()
	textFiles{"a.png": swatchPNG("bh"), "a.png.flags": "frames=1x1"}.overlay(t, m, func() bool { return swatchOf(frame) == "h" })
	textureAt(m, "a.png").Image.Fill(swatchColors[1])
	wantSwatch(t, "r", frame)
}

func TestPlaceholderStandsInUntilTheFileIsRepaired(t *testing.T) {
	var log bytes.Buffer
	m := loader.New(loader.Options{Placeholders: true, CacheDir: t.TempDir(), Logger: slog.New(slog.NewTextHandler(&log, nil))})
	defer m.Close()
	if err := m.MountFS("base", textFiles{"a.png": swatchPNG("r")[:40]}.fs()); err != nil {
		t.Fatal(err)
	}
	tex := textureAt(m, "a.png")
	if got := tex.Image.At(0, 0); got != (color.RGBA{255, 0, 255, 255}) || !strings.Contains(log.String(), "ends early") {
		t.Errorf("got %v, and the log %q", got, &log)
	}
	textFiles{"a.png": swatchPNG("g")}.overlay(t, m, func() bool { return swatchOf(tex.Image) == "g" })
}

func TestImageTooLargeForTheGPUIsAnErrorButLoadsAsPixels(t *testing.T) {
	m := loader.New(loader.Options{CacheDir: t.TempDir(), Limits: formats.Limits{ImageSide: 1 << 20}})
	defer m.Close()
	if err := m.MountFS("base", textFiles{"wide.png": swatchPNG(strings.Repeat("r", ebiten.MaxImageSize()+1))}.fs()); err != nil {
		t.Fatal(err)
	}
	if _, err := m.Load("wide.png"); !errors.Is(err, formats.ErrLimit) || !strings.Contains(err.Error(), "wide.png") {
		t.Errorf("got %v", err)
	}
	if _, err := loader.From[asset.Pixels](m, "wide.png"); err != nil {
		t.Error(err)
	}
}

func ExampleTexture() {
	m := loader.New(loader.Options{})
	defer m.Close()
	_ = m.MountFS("game", textFiles{"hero.png": swatchPNG("rrggbb/rrggbb"), "hero.png.flags": "frames=2x2"}.fs())

	hero := loader.Must(loader.From[asset.Texture](m, "hero.png"))
	fmt.Println(hero.Image.Bounds(), hero.Frames(), hero.Frame(1).Bounds())
	// Output: (0,0)-(6,2) 3 (2,0)-(4,2)
}

func ExamplePixels() {
	m := loader.New(loader.Options{})
	defer m.Close()
	_ = m.MountFS("game", textFiles{"ground.png": swatchPNG("../gg")}.fs())

	mask := loader.Must(loader.From[asset.Pixels](m, "ground.png"))
	solid := func(x, y int) bool { return mask.NRGBAAt(x, y).A > 0 }
	fmt.Println(solid(0, 0), solid(0, 1))
	// Output: false true
}
