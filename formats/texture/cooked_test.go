package texture_test

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/texture"
)

// styles suit one layout of the cooked form each. All have colour under clear pixels, which must not be lost.
var styles = map[string]func(x, y int, r *rand.Rand) color.NRGBA{
	"noise": func(_, _ int, r *rand.Rand) color.NRGBA {
		v := r.Uint32()
		return color.NRGBA{byte(v), byte(v >> 8), byte(v >> 16), byte(v >> 24)}
	},
	"smooth": func(x, y int, _ *rand.Rand) color.NRGBA {
		return color.NRGBA{byte(x * y / 7), byte(x + y), byte(x * x / 9), byte(y)}
	},
	"few colours": func(_, _ int, r *rand.Rand) color.NRGBA {
		v := byte(r.IntN(5))
		return color.NRGBA{v * 91, v*17 + 1, v * 50, v * 60}
	},
}

func styled(style string, width, height int) *image.NRGBA {
	p, r := image.NewNRGBA(image.Rect(0, 0, width, height)), rand.New(rand.NewPCG(uint64(width), uint64(height)))
	for y := range height {
		for x := range width {
			p.SetNRGBA(x, y, styles[style](x, y, r))
		}
	}
	return p
}

func styledPNG(t testing.TB, style string, width, height int) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := png.Encode(&file, styled(style, width, height)); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func styledVolume() *texture.Image {
	img := &texture.Image{Kind: texture.Volume, Padding: image.Pt(1, 2)}
	for _, style := range []string{"noise", "smooth", "few colours"} {
		img.Layers = append(img.Layers, []*image.NRGBA{styled(style, 13, 4), styled(style, 6, 2), styled(style, 3, 1)})
	}
	return img
}

func sameLayers(a, b *texture.Image) bool {
	return a.Kind == b.Kind && slices.EqualFunc(a.Layers, b.Layers, func(a, b []*image.NRGBA) bool {
		return slices.EqualFunc(a, b, func(a, b *image.NRGBA) bool { return a.Rect == b.Rect && bytes.Equal(a.Pix, b.Pix) })
	})
}

func TestTheCookedFormLosesNothing(t *testing.T) {
	images := []*texture.Image{styledVolume()}
	for style := range styles {
		for _, size := range []image.Point{{1, 1}, {1, 50}, {50, 1}, {37, 21}, {1001, 300}} { // the last has two bands
			images = append(images, &texture.Image{Layers: [][]*image.NRGBA{{styled(style, size.X, size.Y)}}})
		}
	}
	for _, want := range images {
		for _, cooked := range [][]byte{texture.EncodeCooked(want), texture.EncodeRaw(want)} {
			got, err := texture.Decode(cooked, "mirrorY", formats.Limits{}) // flags are not applied twice
			if err != nil || !sameLayers(got, want) || got.Padding != want.Padding {
				t.Fatalf("an image of %v came back wrong: %v", want.Layers[0][0].Rect, err)
			}
			got.Release()
		}
	}
}

func TestACookedTextureAndItsPNGLoadAsTheSourceDoes(t *testing.T) {
	source := styledPNG(t, "smooth", 6, 36)
	for flags, wantLeft := range map[formats.Flags]formats.Flags{
		"": "",
		"mirrorY;normalsDX;sRgbToLinear;padPowerOf2;own": "own",
		"mirrorY;mipmap=2":       "mipmap=2",
		"padPowerOf2;frames=3x3": "padPowerOf2;frames=3x3",
		"layers=4;mirrorY":       "layers=4",
		"depth=3;padPowerOf2":    "depth=3",
		"cubemap;mipmap":         "mipmap;cubemap",
	} {
		want, err := texture.Decode(source, flags, formats.Limits{})
		if err != nil {
			t.Fatal(err)
		}
		e, cooked, err := formats.Cook(formats.Entry{Path: "a.png", Type: formats.Texture, Flags: flags}, source, formats.Limits{})
		if err != nil || !e.Cooked || image.Pt(e.Width, e.Height) != want.Layers[0][0].Rect.Size() {
			t.Fatalf("%q: cooked as %+v: %v", flags, e, err)
		}
		plain, file, err := formats.Uncook(e, cooked, formats.Limits{})
		if _, pngErr := png.Decode(bytes.NewReader(file)); err != nil || pngErr != nil || plain.Flags != wantLeft {
			t.Fatalf("%q: uncooked with flags %q: %v, %v", flags, plain.Flags, err, pngErr)
		}
		for _, data := range [][]byte{cooked, file} {
			if got, err := texture.Decode(data, plain.Flags, formats.Limits{}); err != nil || !sameLayers(got, want) {
				t.Errorf("%q: the file that starts %q loads otherwise: %v", flags, data[:4], err)
			}
		}
	}
}

func TestLayersTooTallForOneStripComeBackAsAGrid(t *testing.T) {
	limits, source := formats.Limits{ImageSide: 20}, styledPNG(t, "smooth", 18, 12)
	for _, flags := range []formats.Flags{"cubemap", "layers=9x1", "depth=3x2"} {
		want, err := texture.Decode(source, flags, limits)
		if err != nil {
			t.Fatal(err)
		}
		plain, file, err := formats.Uncook(formats.Entry{Cooked: true, Flags: flags}, texture.EncodeCooked(want), limits)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := texture.Decode(file, plain.Flags, limits); err != nil || !sameLayers(got, want) {
			t.Errorf("%q became %q, and loads otherwise: %v", flags, plain.Flags, err)
		}
	}
}

func TestASourceThatWouldBloatIsNotCooked(t *testing.T) {
	var photo bytes.Buffer
	if err := jpeg.Encode(&photo, styled("noise", 128, 128), &jpeg.Options{Quality: 50}); err != nil {
		t.Fatal(err)
	}
	if cooked, err := texture.Cook(photo.Bytes(), "", formats.Limits{}); cooked != nil || err != nil {
		t.Errorf("a JPEG of %d bytes cooked to %d: %v", photo.Len(), len(cooked), err)
	}
}

func TestACookedTextureCutShortOrClaimingTooMuchIsRefused(t *testing.T) {
	cooked := texture.EncodeCooked(styledVolume())
	for size := range cooked {
		if _, err := texture.Decode(cooked[:size], "", formats.Limits{}); err == nil {
			t.Fatalf("cut to %d of %d bytes, it loaded", size, len(cooked))
		}
	}
	for name, header := range map[string]string{
		"60,000 pixels wide": "\xE0\xD4\x03\x01\x00\x01\x01\x00\x00",
		"a billion layers":   "\x01\x01\x01\x80\x94\xEB\xDC\x03\x01\x00\x00",
	} {
		if _, err := texture.Decode([]byte("\x89TX1"+header+"\x03"), "", formats.Limits{}); !errors.Is(err, formats.ErrLimit) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func FuzzCooked(f *testing.F) {
	f.Add(texture.EncodeCooked(styledVolume())[4:])
	for style := range styles {
		f.Add(texture.EncodeCooked(&texture.Image{Layers: [][]*image.NRGBA{{styled(style, 11, 9)}}})[4:])
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		img, err := texture.Decode(append([]byte("\x89TX1"), data...), "", formats.Limits{Bytes: 1 << 16})
		if err != nil {
			return
		}
		if again, err := texture.Decode(texture.EncodeCooked(img), "", formats.Limits{}); err != nil || !sameLayers(again, img) {
			t.Fatalf("cooking it again changed it: %v", err)
		}
	})
}

func TestRawPixelsAreCookedAsTheirSourceWouldBe(t *testing.T) {
	img := &texture.Image{Layers: [][]*image.NRGBA{{styled("smooth", 64, 48)}}}
	want, err := texture.Cook(styledPNG(t, "smooth", 64, 48), "", formats.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	// The flag has been applied already.
	e, got, err := formats.Cook(formats.Entry{Type: formats.Texture, Cooked: true, Flags: "mirrorY"}, texture.EncodeRaw(img), formats.Limits{})
	if err != nil || !bytes.Equal(got, want) || e.Size != int64(len(want)) || e.Width != 64 {
		t.Errorf("got %+v, %v; want the %d bytes that the PNG gives", e, err, len(want))
	}
}
