package video_test

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/gif"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/video"
)

// Pictures are one row, written as letters: "." is transparent.
const letters = ".rgb"

var palette = color.Palette{color.NRGBA{}, color.NRGBA{255, 0, 0, 255}, color.NRGBA{0, 255, 0, 255}, color.NRGBA{0, 0, 255, 255}}

type patch struct {
	x        int
	pixels   string
	disposal byte
	delay    int
}

func encode(t testing.TB, loopCount int, patches ...patch) []byte {
	g := gif.GIF{LoopCount: loopCount, BackgroundIndex: 1, Config: image.Config{ColorModel: palette, Width: 4, Height: 1}}
	for _, p := range patches {
		img := image.NewPaletted(image.Rect(p.x, 0, p.x+len(p.pixels), 1), palette)
		for i, letter := range p.pixels {
			img.Pix[i] = byte(strings.IndexRune(letters, letter))
		}
		g.Image, g.Disposal, g.Delay = append(g.Image, img), append(g.Disposal, p.disposal), append(g.Delay, p.delay)
	}
	var file bytes.Buffer
	if err := gif.EncodeAll(&file, &g); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func play(t *testing.T, data []byte) (*video.GIF, string) {
	t.Helper()
	g, err := video.DecodeGIF(data, 0, formats.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	var seen []byte
	for frame := range g.Frames {
		for x := range frame.Rect.Dx() {
			seen = append(seen, letters[palette.Index(frame.At(x, 0))])
		}
		seen = append(seen, ' ')
	}
	return g, strings.TrimSpace(string(seen))
}

func sample(t testing.TB) []byte {
	return encode(t, 0,
		patch{0, "rrr", gif.DisposalNone, 0},
		patch{1, ".g", gif.DisposalPrevious, 1},
		patch{0, "b.", gif.DisposalBackground, 2},
		patch{3, "g", 0, 50})
}

func TestFramesAreComposedByTheirDisposal(t *testing.T) {
	g, got := play(t, sample(t))
	if want := "rrr. rrg. brr. ..rg"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	const ms = time.Millisecond
	if want := []time.Duration{100 * ms, 100 * ms, 20 * ms, 500 * ms}; !slices.Equal(g.Delays, want) {
		t.Errorf("delays %v, want %v", g.Delays, want)
	}
}

func TestLoopCount(t *testing.T) {
	for count, want := range map[int]int{0: 0, -1: 1, 2: 3} {
		if g, _ := play(t, encode(t, count, patch{pixels: "r"}, patch{pixels: "g"})); g.Plays != want {
			t.Errorf("a loop count of %d plays %d times, want %d", count, g.Plays, want)
		}
	}
}

func TestFaultsThatViewersOverlookAreOverlooked(t *testing.T) {
	narrow, sizeless := sample(t), sample(t)
	narrow[6], sizeless[6] = 2, 0
	for want, data := range map[string][]byte{"rr rr br ..": narrow, "rrr. rrg. brr. ..rg": sizeless[:len(sizeless)-1]} {
		if _, got := play(t, data); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAllFramesCountTowardsTheLimits(t *testing.T) {
	for _, limits := range []formats.Limits{{Bytes: 63}, {Nodes: 3}} {
		if _, err := video.DecodeGIF(sample(t), 0, limits); !errors.Is(err, formats.ErrLimit) {
			t.Errorf("under %+v: %v", limits, err)
		}
		if g, err := video.DecodeGIF(sample(t), 1, limits); err != nil || len(g.Delays) != 1 {
			t.Errorf("the first frame under %+v: %v", limits, err)
		}
	}
}

func TestOnlyAGIFWithSeveralFramesIsAVideo(t *testing.T) {
	e := &formats.Entry{Path: "a.gif", Type: formats.Texture}
	if moving, still := formats.Detect(e, sample(t)), formats.Detect(e, encode(t, 0, patch{pixels: "r"})); moving != formats.Video || still != formats.Texture {
		t.Errorf("got %v and %v", moving, still)
	}
}

func TestSequence(t *testing.T) {
	keys := strings.Fields(`fx/boom_10.png fx/boom_000.png fx/boom_001.png fx/Boom_002.PNG fx/boom_9.png fx/boom_3.jpg
		fx/boom_big_4.png fx/boom_5_n.png fx/boom_6_n.png boom_7.png 1/0001.png 1/0002.png 2/0003.png 2/a.png 3/a.png a[1]8.jp2 a[1]9.jp2`)
	find := func(glob string) []string {
		return slices.DeleteFunc(slices.Clone(keys), func(key string) bool {
			ok, _ := path.Match(glob, strings.ToLower(key))
			return !ok
		})
	}
	for _, want := range []string{
		"fx/boom_001.png fx/Boom_002.PNG fx/boom_9.png fx/boom_10.png",
		"fx/boom_5_n.png fx/boom_6_n.png", "1/0001.png 1/0002.png", "2/a.png", "a[1]8.jp2 a[1]9.jp2",
	} {
		if got := strings.Join(video.Sequence(strings.Fields(want)[0], find), " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzGIF(f *testing.F) {
	f.Add(sample(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		g, err := video.DecodeGIF(data, 0, formats.Limits{Bytes: 1 << 16})
		if err != nil {
			return
		}
		frames := len(slices.Collect(g.Frames))
		if frames != len(g.Delays) || video.IsAnimatedGIF(data) != (frames > 1) {
			t.Fatalf("%d frames, %d delays, animated: %v", frames, len(g.Delays), video.IsAnimatedGIF(data))
		}
	})
}
