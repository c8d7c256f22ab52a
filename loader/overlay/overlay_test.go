package overlay_test

import (
	"image/color"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/internal/gputest"
	"github.com/satchel/satchel/loader"
	"github.com/satchel/satchel/loader/overlay"
)

func TestMain(m *testing.M) { gputest.Main(m) }

func TestTheOverlayShowsMemoryAssetsAndErrors(t *testing.T) {
	m := loader.New(loader.Options{Budget: 4 << 20, CacheDir: t.TempDir()})
	defer m.Close()
	err := m.MountFS("assets", fstest.MapFS{"big.bin": {Data: make([]byte, 1<<20)}, "small.bin": {Data: make([]byte, 512)}, "bad.png": {}})
	if err != nil || m.Preload(t.Context()).Wait() == nil {
		t.Fatal("bad.png should be the one failure: ", err)
	}
	text := overlay.Text(m)
	for _, want := range []string{"1.0 MiB of 4.0 MiB in 2 assets", "1.0 MiB big.bin\nlarge   0.5 KiB small.bin", " ms small.bin", "error bad.png: "} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}

	screen := ebiten.NewImage(200, 200)
	overlay.Draw(screen, m)
	seen := map[color.Color]bool{}
	for i := range 200 * 200 {
		seen[screen.At(i%200, i/200)] = true
	}
	if len(seen) != 4 {
		t.Errorf("the colours are %v, want the screen's, the panel's, white and red", seen)
	}
}
