package platform

import (
	"cmp"
	"os"
	"runtime"
)

// Detect returns this process's operating system, and the graphics API that
// Ebitengine is expected to choose. The loader corrects the API once the game runs.
func Detect() Flags {
	system := cmp.Or(Named(runtime.GOOS), OtherOS)
	library := cmp.Or(os.Getenv("EBITENGINE_GRAPHICS_LIBRARY"), os.Getenv("EBITEN_GRAPHICS_LIBRARY")) // Ebitengine reads both
	if forced := Named(library) & Graphics; forced != 0 {
		return system | forced
	}
	return system.WithGraphics()
}

// WithGraphics adds the graphics API that Ebitengine prefers on f's operating
// system, unless f already names one.
func (f Flags) WithGraphics() Flags {
	switch {
	case f&Graphics != 0:
		return f
	case f&Windows != 0:
		return f | Direct3D
	case f&(MacOS|IOS) != 0:
		return f | Metal
	}
	return f | OpenGL
}
