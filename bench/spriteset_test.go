package bench_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"image/png"
	"io/fs"
	"iter"
	"math"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"testing"

	"github.com/satchel/satchel/loader"
)

// spriteSets yields a function that fills a folder with PNG files for each
// folder in SATCHEL_CORPUS (see corpus.sh), or else one that generates them.
func spriteSets(b *testing.B) iter.Seq2[string, func(b *testing.B, folder string)] {
	return func(yield func(string, func(*testing.B, string)) bool) {
		corpus := os.Getenv("SATCHEL_CORPUS")
		if corpus == "" {
			yield("generated", generateSprites)
			return
		}
		games, err := os.ReadDir(corpus)
		if err != nil {
			b.Fatal(err)
		}
		for _, game := range games {
			from := filepath.Join(corpus, game.Name())
			if game.IsDir() && !yield(game.Name(), func(b *testing.B, to string) { copySprites(b, from, to) }) {
				return
			}
		}
	}
}

// spriteKeys lists the PNG files in a folder.
func spriteKeys(b *testing.B, folder string) (keys []string) {
	err := fs.WalkDir(os.DirFS(folder), ".", func(key string, d fs.DirEntry, err error) error {
		if err == nil && d.Type().IsRegular() && path.Ext(key) == ".png" {
			keys = append(keys, key)
		}
		return err
	})
	if err != nil || len(keys) == 0 {
		b.Fatalf("no PNG files in %s: %v", folder, err)
	}
	return keys
}

func copySprites(b *testing.B, from, to string) {
	for _, key := range spriteKeys(b, from) {
		file, err := os.ReadFile(filepath.Join(from, key))
		if err != nil {
			b.Fatal(err)
		}
		saveFile(b, filepath.Join(to, key), file)
	}
}

// generateSprites draws shaded, grainy blobs with soft edges. Most are small, and every other one has a palette.
func generateSprites(b *testing.B, folder string) {
	random := rand.New(rand.NewPCG(1, 1))
	side := func() int { return int(16 * math.Pow(32, random.Float64()*random.Float64())) }
	for i := range 1000 {
		blob := image.NewNRGBA(image.Rect(0, 0, side(), side()))
		size, tint := blob.Rect.Size(), random.Float64()
		for y := range size.Y {
			for x := range size.X {
				u, v := 2*float64(x)/float64(size.X)-1, 2*float64(y)/float64(size.Y)-1
				if inside := 1 - math.Hypot(u, v); inside > 0 {
					shade := 140 - 50*(u+v) + 25*math.Sin(9*u*v+7*tint) + 8*random.Float64()
					blob.SetNRGBA(x, y, color.NRGBA{byte(shade), byte(shade * tint), byte(shade * (1 - tint)), byte(min(inside*3000, 255))})
				}
			}
		}
		var img draw.Image = blob
		if i%2 == 0 {
			img = image.NewPaletted(blob.Rect, append(color.Palette{color.Transparent}, palette.WebSafe...))
			draw.FloydSteinberg.Draw(img, blob.Rect, blob, image.Point{})
		}
		var file bytes.Buffer
		if err := png.Encode(&file, img); err != nil {
			b.Fatal(err)
		}
		saveFile(b, filepath.Join(folder, fmt.Sprintf("set%d/sprite%d.png", i/50, i)), file.Bytes())
	}
}

// packSprites returns a pack of a folder, and its size over that of the PNG files.
func packSprites(b *testing.B, folder string) (pack string, ratio float64) {
	sprites, size := files{}, 0
	for _, key := range spriteKeys(b, folder) {
		sprites[key] = loader.Must(os.ReadFile(filepath.Join(folder, key)))
		size += len(sprites[key])
	}
	pack = sprites.pack(b)
	return pack, float64(loader.Must(os.Stat(pack)).Size()) / float64(size)
}
