package gpu

import (
	"image"
	"math/bits"
	"sync/atomic"

	"github.com/hajimehoshi/ebiten/v2"
)

// smallestReserved is the area up to which growing an atlas step by step costs little.
const smallestReserved = 2048 * 1024

// onAtlas is how many pixels this process has put on Ebitengine's atlas.
var onAtlas atomic.Int64

// atlasArea returns the pixels that an image takes on an atlas, with its gap.
func atlasArea(size image.Point) int64 {
	if standsAlone(size.X, size.Y) {
		return 0
	}
	return int64(size.X+1) * int64(size.Y+1)
}

// Reserve grows Ebitengine's atlas, in one step, to the least that images of
// these sizes will need, counting no more than most bytes of them. Left alone it
// doubles again and again, and each time is cleared and copied. If Ebitengine
// changes its ways, this does no more than make and drop a blank image.
func Reserve(sizes []image.Point, most int64) {
	var area int64
	for _, size := range sizes {
		area += atlasArea(size)
	}
	area = min(area, most/4)
	// On an atlas that is in use the room may not be in one piece, and it would grow too far.
	if area <= smallestReserved || onAtlas.Load() > area/16 {
		return
	}
	log := bits.Len64(uint64(area - 1))
	width, height := 1<<((log+1)/2), 1<<(log/2)
	if limit := ebiten.MaxImageSize(); width > max(limit, 4096) { // every GPU takes 4096
		return
	}
	defer func() { _ = recover() }() // the game has ended, which the first upload will report
	blank := ebiten.NewImage(width/2+1, height/2+1)
	blank.SubImage(image.Rect(0, 0, 2, 1)).(*ebiten.Image).WritePixels(make([]byte, 8))
	blank.Deallocate()
}
