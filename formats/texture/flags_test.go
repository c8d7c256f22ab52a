package texture_test

import (
	"errors"
	"flag"
	"fmt"
	"image"
	"image/color"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/texture"
)

func init() { _ = flag.Set("rapid.seed", "1") }

func paint(width, height int, at func(x, y int) color.NRGBA) *image.NRGBA {
	p := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		p.SetNRGBA(i%width, i/width, at(i%width, i/width))
	}
	return p
}

// plainFlags states the five flags a pixel at a time.
func plainFlags(src *image.NRGBA, flags formats.Flags) []*image.NRGBA {
	w, h := src.Rect.Dx(), src.Rect.Dy()
	for flags.Has("padPowerOf2") && w&(w-1) != 0 {
		w++
	}
	for flags.Has("padPowerOf2") && h&(h-1) != 0 {
		h++
	}
	mirror, invert, toLinear := flags.Has("mirrorY"), flags.Has("normalsDX"), flags.Has("sRgbToLinear")
	linear := func(v byte) byte {
		if v <= 10 {
			return byte(math.Round(float64(v) / 12.92))
		}
		return byte(math.Round(255 * math.Pow((float64(v)/255+0.055)/1.055, 2.4)))
	}
	levels := []*image.NRGBA{paint(w, h, func(x, y int) color.NRGBA {
		if !image.Pt(x, y).In(src.Rect) {
			return color.NRGBA{}
		}
		if mirror {
			y = src.Rect.Dy() - 1 - y
		}
		c := src.NRGBAAt(x, y)
		if invert {
			c.G = 255 - c.G
		}
		if toLinear {
			c.R, c.G, c.B = linear(c.R), linear(c.G), linear(c.B)
		}
		return c
	})}
	for ; flags.Has("mipmap") && w*h > 1; w, h = max(w/2, 1), max(h/2, 1) {
		above := levels[len(levels)-1]
		levels = append(levels, paint(max(w/2, 1), max(h/2, 1), func(x, y int) color.NRGBA {
			r, g, b, a := 2, 2, 2, 2
			for i := range 4 {
				c := above.NRGBAAt(min(2*x+i%2, w-1), min(2*y+i/2, h-1))
				r, g, b, a = r+int(c.R), g+int(c.G), b+int(c.B), a+int(c.A)
			}
			return color.NRGBA{byte(r / 4), byte(g / 4), byte(b / 4), byte(a / 4)}
		}))
	}
	return levels
}

func applied(src *image.NRGBA, flags formats.Flags) (*texture.Image, error) {
	img := texture.From(src)
	return img, img.Apply(flags, formats.Limits{})
}

func TestFlagsInAnyOrderDoWhatPlainLoopsDo(t *testing.T) {
	same := func(src *image.NRGBA, flags formats.Flags) bool {
		got, err := applied(src, flags)
		defer got.Release()
		return err == nil && sameLayers(got, &texture.Image{Layers: [][]*image.NRGBA{plainFlags(src, flags)}})
	}
	names := rapid.SampledFrom([]formats.Flags{"mirrorY", "normalsDX", "sRgbToLinear", "padPowerOf2", "mipmap", "unknown"})
	rapid.Check(t, func(t *rapid.T) {
		var flags formats.Flags
		for _, name := range rapid.SliceOfN(names, 0, 8).Draw(t, "flags") {
			flags = flags.With(name)
		}
		if !same(styled("noise", rapid.IntRange(1, 70).Draw(t, "width"), rapid.IntRange(1, 20).Draw(t, "height")), flags) {
			t.Fatal("the pixels differ")
		}
	})
	for _, flags := range []formats.Flags{"mirrorY;normalsDX;mipmap", "sRgbToLinear", "mirrorY;padPowerOf2"} {
		if !same(styled("noise", 501, 333), flags) {
			t.Errorf("%s differs on an image large enough for several threads", flags)
		}
	}
}

func TestMipmapTakesACount(t *testing.T) {
	for flags, want := range map[formats.Flags]int{"mipmap": 5, "mipmap=1": 1, "mipmap=3": 3, "mipmap=99": 5} {
		if img, err := applied(styled("noise", 16, 4), flags); err != nil || len(img.Layers[0]) != want {
			t.Errorf("%s gave %d levels: %v", flags, len(img.Layers[0]), err)
		}
	}
}

// placed has pixels that tell where they were.
func placed(width, height int) *image.NRGBA {
	return paint(width, height, func(x, y int) color.NRGBA { return color.NRGBA{byte(x), byte(y), 0, 255} })
}

func TestStrips(t *testing.T) {
	for _, c := range []struct {
		width, height int
		flags         formats.Flags
		want          string // the kind, a layer's size, and where each layer's top left pixel came from
	}{
		{2, 6, "layers=3", "array (2,2) [(0,0) (0,2) (0,4)]"},
		{6, 3, "layers=3", "array (2,3) [(0,0) (2,0) (4,0)]"},
		{4, 4, "depth=2", "volume (4,2) [(0,0) (0,2)]"},
		{7, 4, "layers=2", "array (7,2) [(0,0) (0,2)]"},
		{8, 4, "layers=1x2", "array (8,2) [(0,0) (0,2)]"},
		{4, 4, "layers=2x2", "array (2,2) [(0,0) (2,0) (0,2) (2,2)]"},
		{3, 6, "mirrorY;padPowerOf2;layers=2", "array (4,4) [(0,2) (0,5)]"},
		{6, 1, "cubemap", "cube (1,1) [(0,0) (1,0) (2,0) (3,0) (4,0) (5,0)]"},
		{2, 12, "cubemap", "cube (2,2) [(0,0) (0,2) (0,4) (0,6) (0,8) (0,10)]"},
		{3, 2, "cubemap", "cube (1,1) [(0,0) (1,0) (2,0) (0,1) (1,1) (2,1)]"},
		{8, 6, "cubemap", "cube (2,2) [(4,2) (0,2) (2,0) (2,4) (2,2) (6,2)]"},
		{6, 8, "cubemap", "cube (2,2) [(4,2) (0,2) (2,0) (2,4) (2,2) (3,7)]"},
	} {
		img, err := applied(placed(c.width, c.height), c.flags)
		if err != nil {
			t.Fatal(err)
		}
		var corners []image.Point
		for _, levels := range img.Layers {
			corners = append(corners, image.Pt(int(levels[0].Pix[0]), int(levels[0].Pix[1])))
		}
		if got := fmt.Sprintf("%v %v %v", img.Kind, img.Layers[0][0].Rect.Size(), corners); got != c.want {
			t.Errorf("%dx%d with %s gave %s, want %s", c.width, c.height, c.flags, got, c.want)
		}
	}
}

func TestWideLayersAndSeveralCubesSurviveBeingOpenedAsAFile(t *testing.T) {
	for flags, source := range map[formats.Flags][]byte{
		"layers=1x2":                        styledPNG(t, "noise", 8, 4),
		"depth=1x2;padPowerOf2;frames=1x1":  styledPNG(t, "noise", 12, 10),
		"layers=2x1;padPowerOf2;frames=1x1": styledPNG(t, "noise", 20, 6),
		"cubemap;layers=6x2":                styledPNG(t, "noise", 12, 4),
	} {
		e, cooked, err := formats.Cook(formats.Entry{Path: "a.png", Type: formats.Texture, Flags: flags}, source, formats.Limits{})
		plain, file, err2 := formats.Uncook(e, cooked, formats.Limits{})
		if err != nil || err2 != nil || !e.Cooked || !sameLayers(mustDecode(t, file, plain.Flags), mustDecode(t, source, flags)) {
			t.Errorf("%s came back as %s: %v, %v", flags, plain.Flags, err, err2)
		}
	}
}

func TestAGridLeavesOutPaddingAndRemainders(t *testing.T) {
	const flags = "frames=3X2;padPowerOf2"
	img, err := applied(placed(10, 5), flags)
	if err != nil {
		t.Fatal(err)
	}
	grid, err := img.Grid(flags)
	if err != nil || grid.Count != 6 || grid.Cell(4) != image.Rect(3, 2, 6, 4) || grid.Cell(-2) != grid.Cell(10) {
		t.Errorf("got %+v, %v", grid, err)
	}
}

func TestAFlagThatCannotBeFollowedIsAnError(t *testing.T) {
	file := styledPNG(t, "noise", 10, 7)
	for flags, words := range map[formats.Flags]string{
		"mipmap=0": "number of levels", "mipmap=yes": "number of levels",
		"layers": "needs a count", "depth=-1": "needs a count", "layers=4": "does not divide the 10x7",
		"cubemap": "six square faces", "cubemap;layers=2": "in sixes", "depth=2;layers=2": "cannot go with",
		"frames=8": "size of one frame", "frames=8x8": "larger than the 10x7",
	} {
		wantError(t, file, flags, words)
	}
	for flags, limits := range map[formats.Flags]formats.Limits{"padPowerOf2": {ImageSide: 10}, "mipmap": {Bytes: 280}, "layers=10x7": {ImageSide: 69}} {
		if _, err := texture.Decode(file, flags, limits); !errors.Is(err, formats.ErrLimit) {
			t.Errorf("%s under %+v: %v", flags, limits, err)
		}
	}
}
