package loader_test

import (
	"os"
	"os/exec"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/loader"
)

// withoutDisplay is set in the environment of a run of the tests that has no game around it.
const withoutDisplay = "SATCHEL_TEST_WITHOUT_DISPLAY"

type endsAtOnce struct{}

func (endsAtOnce) Update() error              { return ebiten.Termination }
func (endsAtOnce) Draw(*ebiten.Image)         {}
func (endsAtOnce) Layout(_, _ int) (int, int) { return 16, 16 }

func TestTexturesLoadWithNoDisplayBeforeTheGameAndAreErrorsAfterIt(t *testing.T) {
	if os.Getenv(withoutDisplay) == "" {
		again := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		again.Env = append(os.Environ(), withoutDisplay+"=1", "DISPLAY=")
		if out, err := again.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		return
	}
	g := newGame(t, loader.Options{}, files{"a.png": square(4, red), "b.png": square(4, red), "a.note": "a"})
	held := g.texture("a.png")
	check(t, g.MountFS("mod", files{"a.png": square(5, green)}.fs()))
	g.until(func() bool { return held.Image.Bounds().Dx() == 5 })

	_ = ebiten.RunGame(endsAtOnce{}) // has ended, whether or not it could start
	mentions(t, g.preload("b.png").Wait(), "b.png", "the game has ended")
	equal(t, "what was loaded", g.texture("a.png"), held)
	equal(t, "what needs no GPU", g.note("a.note").Text, "a")
}
