package loader_test

import (
	"fmt"
	"image"
	"runtime"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/internal/gputest"
	"github.com/satchel/satchel/loader"
)

func squares(count, side int) files {
	f, content := files{}, square(side, red)
	for i := range count {
		f[fmt.Sprint(i, ".png")] = content
	}
	return f
}

func TestTheLeastRecentlyUsedIsEvicted(t *testing.T) {
	const each = 16 * 16 * 4
	g := newGame(t, loader.Options{Budget: 2 * each}, squares(3, 16))
	for _, key := range []string{"0.png", "1.png", "0.png", "2.png"} {
		g.texture(key)
	}
	equal(t, "the stats", g.Stats(), loader.Stats{Hits: 1, Misses: 3, Evictions: 1, Assets: 2, Bytes: 2 * each, Budget: 2 * each})
	collect()
	g.texture("0.png")
	equal(t, "misses", g.Stats().Misses, 3)
	g.texture("1.png")
	equal(t, "misses", g.Stats().Misses, 4)
}

func TestEvictedTextureStaysValidWhileHeld(t *testing.T) {
	g := newGame(t, loader.Options{Budget: 1}, squares(3, 16))
	whole, img := g.texture("0.png"), g.texture("1.png").Image
	piece := g.texture("2.png").Image.SubImage(image.Rect(4, 4, 8, 8))
	collect()
	gputest.Frame()

	equal(t, "the texture", g.texture("0.png"), whole)
	equal(t, "the image", g.texture("1.png").Image, img)
	g.texture("2.png")
	equal(t, "misses", g.Stats().Misses, 3)
	equal(t, "the sub-image", colourOf(piece), red)
}

func TestABatchHoldsItsAssets(t *testing.T) {
	g := newGame(t, loader.Options{Budget: 1}, squares(4, 8))
	batch := g.preload("**")
	check(t, batch.Wait())
	collect()
	equal(t, "assets in memory", len(g.Assets()), 4)
	runtime.KeepAlive(batch)
	eventually(t, func() bool {
		collect()
		return len(g.Assets()) == 0
	})
}

func TestStreamingTenTimesTheBudgetKeepsGPUMemoryUnderThreeTimesIt(t *testing.T) {
	const budget, side = 16 << 20, 512
	gpuBytes := func() int64 {
		var info ebiten.DebugInfo
		ebiten.ReadDebugInfo(&info)
		return info.TotalGPUImageMemoryUsageInBytes
	}
	count := 10 * budget / (4 * side * side)
	g := newGame(t, loader.Options{Budget: budget}, squares(count, side))
	held := g.texture("0.png").Image.SubImage(image.Rect(1, 1, 2, 2))
	collect()
	gputest.Frame()
	before := gpuBytes()
	for i := range count {
		g.texture(fmt.Sprint(i, ".png"))
		if i%4 == 0 {
			gputest.Frame()
		}
		if grown := gpuBytes() - before; grown > 3*budget {
			t.Fatalf("after %d textures GPU memory has grown by %d MiB", i, grown>>20)
		}
	}
	g.texture("0.png")
	equal(t, "what the game holds", colourOf(held), red)
	equal(t, "misses", g.Stats().Misses, int64(count))
}
