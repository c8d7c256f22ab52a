// Package gpu puts pixels on the GPU through Ebitengine: quickly, or at a pace
// that leaves the frame rate alone.
package gpu

import (
	"fmt"
	"image"
	"math/bits"
	"runtime"
	"sync"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/platform"
)

// ownTextureFrom is the area from which an image stays off Ebitengine's
// atlases. Those never shrink, and growing one copies all that is on it.
const ownTextureFrom = 512 * 512

func standsAlone(width, height int) bool { return width*height >= ownTextureFrom }

// Bytes returns how much GPU memory an image takes.
func Bytes(width, height int) int64 {
	if standsAlone(width, height) {
		width, height = powerOfTwo(width), powerOfTwo(height)
	}
	return 4 * int64(width) * int64(height)
}

func powerOfTwo(n int) int { return 1 << bits.Len(uint(n-1)) }

// NewImage returns a blank image, or an error where Ebitengine would panic.
// assumed is the longest side to allow until the game has started and the GPU's own is known.
func NewImage(width, height, assumed int) (img *ebiten.Image, err error) {
	if longest := max(width, height); longest > min(assumed, 1024) { // every GPU takes 1024, and asking takes a lock
		limit, whose := ebiten.MaxImageSize(), "this GPU's"
		if limit == 0 {
			limit, whose = assumed, "assumed until the game starts; see Options.MaxImageSize"
		}
		if longest > limit {
			return nil, fmt.Errorf("a %dx%d image is too large: %w of %d pixels a side (%s)", width, height, formats.ErrLimit, limit, whose)
		}
	}
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("cannot make an image, as after the game has ended: %v", p)
		}
	}()
	return ebiten.NewImageWithOptions(image.Rect(0, 0, width, height), &ebiten.NewImageOptions{Unmanaged: standsAlone(width, height)}), nil
}

// Write fills img with premultiplied RGBA. With a pacer, it waits for its
// turn, and spreads a large image over several ticks.
func Write(img *ebiten.Image, pix []byte, pacer *Pacer) {
	left := img.Bounds()
	onAtlas.Add(atlasArea(left.Size()))
	for stride := 4 * left.Dx(); !left.Empty(); {
		strip := left
		strip.Max.Y = left.Min.Y + pacer.take(left.Dy(), stride)
		part := img.RecyclableSubImage(strip)
		writeInTurn(part, pix[:strip.Dy()*stride])
		part.Recycle()
		pix, left.Min.Y = pix[strip.Dy()*stride:], strip.Max.Y
	}
}

var turn sync.Mutex

// longWait is how long a writer stays awake for its turn.
const longWait = time.Millisecond

// writeInTurn keeps writers off Ebitengine's one lock, on which they would put
// their threads to sleep for longer than a sprite takes.
func writeInTurn(img *ebiten.Image, pix []byte) {
	if !turn.TryLock() {
		for start := time.Now(); !turn.TryLock(); runtime.Gosched() {
			if time.Since(start) > longWait {
				turn.Lock()
				break
			}
		}
	}
	defer turn.Unlock()
	img.WritePixels(pix)
}

// Graphics returns the API that the running game uses, or 0 before it has started.
func Graphics() platform.Flags {
	var info ebiten.DebugInfo
	ebiten.ReadDebugInfo(&info)
	return platform.Named(info.GraphicsLibrary.String()) & platform.Graphics
}
