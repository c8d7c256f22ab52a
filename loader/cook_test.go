package loader_test

import (
	"image"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/satchel/satchel/loader"
)

// run is one run of a game, which must show want.
func run(t *testing.T, cacheDir string, f files, want *image.RGBA) {
	g := newGame(t, loader.Options{CacheDir: cacheDir}, f)
	pix := make([]byte, len(want.Pix))
	g.texture("a.png").Image.ReadPixels(pix)
	equal(t, "the picture is right", string(pix) == string(want.Pix), true)
	check(t, g.Close())
}

func cookedFiles(dir string) []string { return must(filepath.Glob(filepath.Join(dir, "cooked", "*"))) }

func TestTheCookCacheIsNeverStale(t *testing.T) {
	dir, first, second := t.TempDir(), noise(32, 1), noise(32, 2)
	mirrored := image.NewRGBA(second.Rect)
	for y := range 32 {
		copy(mirrored.Pix[y*128:][:128], second.Pix[(31-y)*128:])
	}
	for i, step := range []struct {
		files
		want *image.RGBA
	}{
		{files{"a.png": encodePNG(first)}, first},
		{files{"a.png": encodePNG(second)}, second},
		{files{"a.png": encodePNG(second), "a.png.flags": "mirrorY"}, mirrored},
	} {
		run(t, dir, step.files, step.want)
		written := map[string]os.FileInfo{}
		for _, name := range cookedFiles(dir) {
			written[name] = must(os.Stat(name))
		}
		equal(t, "cooked files after Close", len(written), i+1)
		run(t, dir, step.files, step.want)
		for name, info := range written {
			equal(t, "a later run uses the file as it is", os.SameFile(info, must(os.Stat(name))), true)
		}
	}
}

func TestTheCookCacheIsWrittenWithoutClose(t *testing.T) {
	dir := t.TempDir()
	newGame(t, loader.Options{CacheDir: dir}, files{"a.png": encodePNG(noise(32, 1))}).texture("a.png")
	eventually(t, func() bool { return len(cookedFiles(dir)) == 1 })
}

func TestADamagedOrUnwritableCookCacheIsHarmless(t *testing.T) {
	dir, picture := t.TempDir(), noise(32, 1)
	content := files{"a.png": encodePNG(picture)}
	run(t, dir, content, picture)
	name := cookedFiles(dir)[0]
	good := must(os.ReadFile(name))
	for _, damaged := range [][]byte{nil, good[:100], append([]byte{^good[0]}, good[1:]...)} {
		check(t, os.WriteFile(name, damaged, 0o666))
		run(t, dir, content, picture)
		equal(t, "repaired", string(must(os.ReadFile(name))) == string(good), true)
	}
	run(t, filepath.Join(name, "under a file"), content, picture)
}

func TestGamesShareACookCache(t *testing.T) {
	dir, picture := t.TempDir(), noise(32, 1)
	var games sync.WaitGroup
	for range 8 {
		games.Go(func() { run(t, dir, files{"a.png": encodePNG(picture)}, picture) })
	}
	games.Wait()
	equal(t, "cooked files", len(cookedFiles(dir)), 1)
}
