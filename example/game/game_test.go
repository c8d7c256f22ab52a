package main

import (
	"bytes"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/satchel/satchel/internal/gputest"
	"github.com/satchel/satchel/loader"
)

func TestMain(m *testing.M) { gputest.Main(m) }

// start begins a game as if it were run from dir.
func start(t *testing.T, dir string) *game {
	t.Helper()
	t.Chdir(dir)
	if err := mount(""); err != nil {
		t.Fatal(err)
	}
	m, g := loader.Default(), &game{mute: true}
	t.Cleanup(func() { m.Close() })
	if err := g.begin(); err != nil {
		t.Fatal(err)
	}
	return g
}

func TestFolderAndEmbeddedPackGiveTheSamePicture(t *testing.T) {
	var shots [2][]byte
	for i, dir := range []string{".", t.TempDir()} {
		g := start(t, dir)
		g.screenshot = filepath.Join(t.TempDir(), "frame.png")
		_ = g.Update()
		shots[i] = loader.Must(os.ReadFile(g.screenshot))
	}
	if !bytes.Equal(shots[0], shots[1]) {
		t.Error("they differ: run go generate ./example/game")
	}
	if r, _, b, _ := loader.Must(png.Decode(bytes.NewReader(shots[1]))).At(20, 300).RGBA(); b < 2*r {
		t.Error("the sea is not blue")
	}
}

func TestEveryGemCanBeReached(t *testing.T) {
	g := start(t, ".")
	type step struct{ x, y float64 }
	seen := map[step]bool{}
	for next := []step{{g.hero.X, g.hero.Y}}; len(next) > 0; next = next[1:] {
		if at := next[0]; !seen[at] && g.canStand(at.x, at.y) {
			seen[at], g.hero.X, g.hero.Y = true, at.x, at.y
			if err := g.collect(); err != nil {
				t.Fatal(err)
			}
			next = append(next, step{at.x + 4, at.y}, step{at.x - 4, at.y}, step{at.x, at.y + 4}, step{at.x, at.y - 4})
		}
	}
	if len(g.taken) != 8 || len(g.gems()) > 0 || g.canStand(8, 8) {
		t.Errorf("%d gems were taken and %d left; standing in the sea: %v", len(g.taken), len(g.gems()), g.canStand(8, 8))
	}
}
