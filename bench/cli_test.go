package bench_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/satchel/satchel/internal/build"
)

// BenchmarkRebuild packs 10,000 sprites, and then packs them again with one
// changed. x-full is how many times as fast that is as the full build.
func BenchmarkRebuild(b *testing.B) {
	for name, fill := range spriteSets(b) {
		b.Run(name, func(b *testing.B) {
			sprites, folder := b.TempDir(), b.TempDir()
			fill(b, sprites)
			keys := spriteKeys(b, sprites)
			// Bytes after a PNG's end make each copy a file of its own.
			put := func(i int, mark string) {
				key := keys[i%len(keys)]
				file, err := os.ReadFile(filepath.Join(sprites, key))
				if err != nil {
					b.Fatal(err)
				}
				saveFile(b, filepath.Join(folder, fmt.Sprint(i/len(keys)), key), append(file, mark...))
			}
			for i := range 10_000 {
				put(i, fmt.Sprint(i))
			}
			job := build.Job{Sources: []string{folder}, Output: filepath.Join(b.TempDir(), "game.bpkg")}
			pack := func() {
				if result, err := job.Run(context.Background()); err != nil || result.Assets != 10_000 {
					b.Fatal(err, result)
				}
			}
			start := time.Now()
			pack()
			full := time.Since(start)
			for i := 0; b.Loop(); i++ {
				put(i%10_000, fmt.Sprint("changed ", i))
				pack()
			}
			b.ReportMetric(full.Seconds(), "s/full")
			b.ReportMetric(float64(full)*float64(b.N)/float64(b.Elapsed()), "x-full")
		})
	}
}
