package platform_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/satchel/satchel/platform"
)

func TestNamesHaveTheValuesThatFilesStore(t *testing.T) {
	for name, want := range map[string]platform.Flags{
		"any": 0, "windows": 1, "macos": 2, "linux": 4, "freebsd": 8, "otheros": 16, "direct3d": 32, "vulkan": 64,
		"metal": 128, "opengl": 256, "android": 512, "ios": 1024, "web": 2048, "linux,opengl": 260,
	} {
		if got, err := platform.Parse(strings.ToUpper(name)); got != want || err != nil || want.String() != name {
			t.Errorf("%s parses as %d, %v; %d prints as %s", name, got, err, want, want)
		}
	}
	if _, err := platform.Parse("linux,amiga"); err == nil || !strings.Contains(err.Error(), `"amiga"`) {
		t.Errorf("an unknown name gives %v", err)
	}
}

func TestGraphicsArePredictedAsEbitengineChooses(t *testing.T) {
	for system, api := range map[platform.Flags]platform.Flags{
		platform.Windows: platform.Direct3D, platform.MacOS: platform.Metal, platform.IOS: platform.Metal,
		platform.Linux: platform.OpenGL, platform.Android: platform.OpenGL, platform.Web: platform.OpenGL,
		platform.Windows | platform.OpenGL: 0,
	} {
		if got := system.WithGraphics(); got != system|api {
			t.Errorf("%v gives %v", system, got)
		}
	}
	t.Setenv("EBITEN_GRAPHICS_LIBRARY", "metal")
	if got := platform.Detect() & platform.Graphics; got != platform.Metal {
		t.Errorf("with the older variable it detects %v", got)
	}
	for value, api := range map[string]platform.Flags{"directx": platform.Direct3D, "opengl": platform.OpenGL, "metal": platform.Metal} {
		t.Setenv("EBITENGINE_GRAPHICS_LIBRARY", value)
		if got := platform.Detect(); got&platform.Graphics != api || got.Has(platform.Linux) != (runtime.GOOS == "linux") {
			t.Errorf("with %s it detects %v", value, got)
		}
	}
}
