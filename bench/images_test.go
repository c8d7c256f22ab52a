package bench_test

import (
	"bytes"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"math"
	"math/bits"
	"math/rand/v2"
	"os"
	"runtime"
	"testing"
	"testing/fstest"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/xfmoulet/qoi"
	"golang.org/x/image/bmp"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/texture"
	"github.com/satchel/satchel/internal/gputest"
	"github.com/satchel/satchel/loader"
)

// raceImages times ours and plain in turn, with prepare before each.
func raceImages(b *testing.B, prepare func(), ours, plain func() error) {
	prepared := func(work func() error) way {
		return func() time.Duration {
			prepare()
			return timed(b, work)()
		}
	}
	race(b, prepared(plain), prepared(ours))
}

// grainyPicture is an opaque gradient with some noise, as painted art has.
func grainyPicture(side int) *image.NRGBA {
	p, random := image.NewNRGBA(image.Rect(0, 0, side, side)), rand.New(rand.NewPCG(1, 1))
	for y := range side {
		for x := range side {
			grain := random.IntN(4)
			p.SetNRGBA(x, y, color.NRGBA{byte(x/3 + grain), byte(y/5 + grain), byte(x * y / 900), 255})
		}
	}
	return p
}

// BenchmarkTextureFlags applies all five flags to an image that needs no padding, and to one that does.
func BenchmarkTextureFlags(b *testing.B) {
	for _, size := range []struct {
		name string
		side int
	}{{"4096", 4096}, {"4000", 4000}} {
		b.Run(size.name, func(b *testing.B) {
			source := grainyPicture(size.side)
			work := image.NewNRGBA(source.Rect)
			raceImages(b, func() { copy(work.Pix, source.Pix); runtime.GC() }, func() error {
				img := texture.Image{Layers: [][]*image.NRGBA{{work}}}
				return img.Apply("mirrorY;normalsDX;sRgbToLinear;padPowerOf2;mipmap", formats.Limits{})
			}, func() error {
				runtime.KeepAlive(flagsByHand(work))
				return nil
			})
		})
	}
}

// flagsByHand is a careful programmer's loops: over Pix, in place, with a table and no needless copy.
func flagsByHand(p *image.NRGBA) []*image.NRGBA {
	width, height := p.Rect.Dx(), p.Rect.Dy()
	spare := make([]byte, p.Stride)
	for y := range height / 2 {
		upper, lower := p.Pix[y*p.Stride:][:p.Stride], p.Pix[(height-1-y)*p.Stride:][:p.Stride]
		copy(spare, upper)
		copy(upper, lower)
		copy(lower, spare)
	}
	for i := 1; i < len(p.Pix); i += 4 {
		p.Pix[i] = 255 - p.Pix[i]
	}
	var linear [256]byte
	for i := range linear {
		linear[i] = byte(math.Round(max(float64(min(i, 10))/12.92, 255*math.Pow((float64(i)/255+0.055)/1.055, 2.4))))
	}
	for i := 0; i < len(p.Pix); i += 4 {
		p.Pix[i], p.Pix[i+1], p.Pix[i+2] = linear[p.Pix[i]], linear[p.Pix[i+1]], linear[p.Pix[i+2]]
	}
	if side := 1 << bits.Len(uint(width-1)); side != width {
		padded := image.NewNRGBA(image.Rect(0, 0, side, side))
		for y := range height {
			copy(padded.Pix[y*padded.Stride:], p.Pix[y*p.Stride:][:p.Stride])
		}
		p = padded
	}
	levels := []*image.NRGBA{p}
	for side := p.Rect.Dx() / 2; side > 0; side /= 2 {
		next := image.NewNRGBA(image.Rect(0, 0, side, side))
		for y := range side {
			for x := range side {
				from, to := p.PixOffset(2*x, 2*y), next.PixOffset(x, y)
				for c := range 4 {
					i := from + c
					next.Pix[to+c] = byte((int(p.Pix[i]) + int(p.Pix[i+4]) + int(p.Pix[i+p.Stride]) + int(p.Pix[i+p.Stride+4]) + 2) / 4)
				}
			}
		}
		p, levels = next, append(levels, next)
	}
	return levels
}

// raceImageFile times mounting data and loading it as a T, with nothing cached.
func raceImageFile[T any](b *testing.B, data []byte, plain func() error) {
	m := loader.New(loader.Options{})
	defer func() { m.Close() }()
	raceImages(b, func() {
		m.Close() // so that no cooking goes on in the background
		m = loader.New(loader.Options{CacheDir: b.TempDir()})
		gputest.Frame()
	}, func() error {
		if err := m.MountFS("files", fstest.MapFS{"a.png": {Data: data}}); err != nil {
			return err
		}
		_, err := loader.From[T](m, "a.png")
		return err
	}, plain)
}

// BenchmarkTexture loads one 1024-pixel image of each format, beside image.Decode and ebiten.NewImageFromImage.
func BenchmarkTexture(b *testing.B) {
	picture := grainyPicture(1024)
	for _, format := range []struct {
		name   string
		encode func(io.Writer, image.Image) error
	}{
		{"png", png.Encode}, {"bmp", bmp.Encode}, {"qoi", qoi.Encode},
		{"jpeg", func(w io.Writer, img image.Image) error { return jpeg.Encode(w, img, nil) }},
		{"gif", func(w io.Writer, img image.Image) error { return gif.Encode(w, img, nil) }},
		{"webp", func(w io.Writer, _ image.Image) error { // Go has no encoder
			file, err := os.ReadFile("testdata/plasma.webp")
			_, _ = w.Write(file)
			return err
		}},
	} {
		b.Run(format.name, func(b *testing.B) {
			var file bytes.Buffer
			if err := format.encode(&file, picture); err != nil {
				b.Fatal(err)
			}
			raceImageFile[asset.Texture](b, file.Bytes(), func() error {
				img, _, err := image.Decode(bytes.NewReader(file.Bytes()))
				if err == nil {
					ebiten.NewImageFromImage(img)
				}
				return err
			})
		})
	}
}

// BenchmarkVideo loads a GIF of 30 frames, beside gif.DecodeAll, draw.Draw and ebiten.NewImageFromImage.
func BenchmarkVideo(b *testing.B) {
	var film gif.GIF
	picture := grainyPicture(320)
	for i := range 30 {
		frame := image.NewPaletted(image.Rect(0, 0, 256, 256), palette.WebSafe)
		draw.FloydSteinberg.Draw(frame, frame.Rect, picture, image.Pt(2*i, i))
		film.Image, film.Delay = append(film.Image, frame), append(film.Delay, 4)
	}
	var file bytes.Buffer
	if err := gif.EncodeAll(&file, &film); err != nil {
		b.Fatal(err)
	}
	raceImageFile[asset.Video](b, file.Bytes(), func() error {
		g, err := gif.DecodeAll(bytes.NewReader(file.Bytes()))
		if err != nil {
			return err
		}
		canvas := image.NewRGBA(g.Image[0].Rect)
		for _, frame := range g.Image {
			draw.Draw(canvas, frame.Rect, frame, frame.Rect.Min, draw.Over)
			ebiten.NewImageFromImage(canvas)
		}
		return nil
	})
}
