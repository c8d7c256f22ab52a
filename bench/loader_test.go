package bench_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/internal/gputest"
	"github.com/satchel/satchel/internal/parallel"
	"github.com/satchel/satchel/loader"
)

func managerOf(b *testing.B, o loader.Options, location string) *loader.Manager {
	o.CacheDir = b.TempDir()
	m := loader.New(o)
	b.Cleanup(func() { m.Close() })
	if err := m.Mount(location); err != nil {
		b.Fatal(err)
	}
	return m
}

func noteKeys(count int) (keys []string) {
	for i := range count {
		keys = append(keys, fmt.Sprintf("sprites/set%d/note%d.txt", i/100, i))
	}
	return keys
}

func notes(keys []string) files {
	f := files{}
	for _, key := range keys {
		f[key] = bytes.Repeat([]byte(key), 20)
	}
	return f
}

// BenchmarkCachedLoad gives the time of one load on each of one and two goroutines, beside a map behind a mutex.
func BenchmarkCachedLoad(b *testing.B) {
	keys := noteKeys(256)
	m := managerOf(b, loader.Options{}, notes(keys).folder(b))
	var mu sync.Mutex
	byHand := map[string]*asset.Data{}
	for _, key := range keys {
		byHand[key] = loader.Must(loader.From[asset.Data](m, key))
	}
	const loads = 1 << 20
	each := func(goroutines int, get func(key string) *asset.Data) float64 {
		start := time.Now()
		_ = parallel.For(goroutines, func(int) error {
			for i := range loads {
				if get(keys[i&255]) == nil {
					b.Error("no asset")
				}
			}
			return nil
		})
		return float64(time.Since(start)) / loads
	}
	for _, goroutines := range []int{1, 2} {
		b.Run(fmt.Sprint("goroutines=", goroutines), func(b *testing.B) {
			var ours, plain []float64
			for b.Loop() {
				ours = append(ours, each(goroutines, func(key string) *asset.Data {
					data, _ := loader.From[asset.Data](m, key)
					return data
				}))
				plain = append(plain, each(goroutines, func(key string) *asset.Data {
					mu.Lock()
					data := byHand[key]
					mu.Unlock()
					return data
				}))
			}
			b.ReportMetric(percentile(ours, 50), "ns/op")
			b.ReportMetric(percentile(ours, 50)/percentile(plain, 50), "time/map")
		})
	}
}

// BenchmarkInterfaces mounts and reads small files, where nothing hides the
// Manager's own work, beside listing a folder and calling os.ReadFile.
func BenchmarkInterfaces(b *testing.B) {
	for _, count := range []int{10, 1000, 10000} {
		keys := noteKeys(count)
		folder, pack := notes(keys).folder(b), notes(keys).pack(b)
		readAll := func(fsys fs.FS) error {
			return fs.WalkDir(fsys, ".", func(key string, d fs.DirEntry, err error) error {
				if err == nil && !d.IsDir() {
					_, err = fs.ReadFile(fsys, key)
				}
				return err
			})
		}
		for _, through := range []struct {
			name string
			load func(*loader.Manager) error
		}{
			{"Load", func(m *loader.Manager) (err error) {
				for i := 0; i < count && err == nil; i++ {
					_, err = m.Load(keys[i])
				}
				return err
			}},
			{"Preload", func(m *loader.Manager) error { return m.Preload(b.Context(), "**").Wait() }},
			{"FS", func(m *loader.Manager) error { return readAll(m) }},
		} {
			for i, location := range []string{folder, pack} {
				b.Run(fmt.Sprint(count, "/", through.name, "/", []string{"folder", "pack"}[i]), func(b *testing.B) {
					race(b, timed(b, func() error { return readAll(os.DirFS(folder)) }), mounted(b, location, through.load))
				})
			}
		}
	}
}

// gradient is a PNG file that differs for each shade.
func gradient(side int, shade byte) []byte {
	img := image.NewNRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		copy(img.Pix[4*i:], []byte{shade, byte(i % side), byte(i / side), 255})
	}
	var file bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, img) // a Buffer cannot fail
	return file.Bytes()
}

func tick(m *loader.Manager, screen, sprite *ebiten.Image) {
	m.Update()
	screen.DrawImage(sprite, nil)
	gputest.Frame()
}

// restOfTick keeps a game at 60 ticks a second.
func restOfTick(began time.Time) { time.Sleep(time.Second/60 - time.Since(began)) }

// timeTick returns how long a tick's work took, in milliseconds.
func timeTick(m *loader.Manager, screen, sprite *ebiten.Image) float64 {
	began := time.Now()
	defer restOfTick(began)
	tick(m, screen, sprite)
	return millisecondsSince(began)
}

// BenchmarkHotReload gives the time from a save to the frame that shows it, in a game of 1,000 loaded assets.
func BenchmarkHotReload(b *testing.B) {
	for _, side := range []int{64, 2048} {
		b.Run(fmt.Sprint(side, "px"), func(b *testing.B) {
			folder, versions := notes(noteKeys(1000)).folder(b), [][]byte{gradient(side, 0), gradient(side, 1)}
			saveFile(b, filepath.Join(folder, "a.png"), versions[0])
			m := managerOf(b, loader.Options{}, folder)
			if err := m.Preload(b.Context()).Wait(); err != nil || m.Watch() != nil {
				b.Fatal("cannot load and watch: ", err)
			}
			sprite, screen := loader.Must(loader.From[asset.Texture](m, "a.png")).Image, ebiten.NewImage(1, 1)
			var took []float64
			for shade := byte(1); b.Loop(); shade ^= 1 {
				saveFile(b, filepath.Join(folder, "a.png"), versions[shade])
				start, pixel := time.Now(), []byte{^shade, 0, 0, 0}
				for pixel[0] != shade {
					began := time.Now()
					tick(m, screen, sprite)
					if screen.ReadPixels(pixel); pixel[0] != shade {
						restOfTick(began)
					}
				}
				took = append(took, millisecondsSince(start))
			}
			b.ReportMetric(percentile(took, 50)*1e6, "ns/op")
			b.ReportMetric(slices.Max(took), "worst-ms")
		})
	}
}

// levels is a pack of ten folders, each with 50 MiB of pixels: two 2048-pixel backgrounds and 288 sprites.
func levels(b *testing.B) string {
	f, background, sprite := files{}, gradient(2048, 0), gradient(128, 0)
	for i := range 10 * 290 {
		key := fmt.Sprintf("%d/%d.png", i/290, i%290)
		if f[key] = sprite; i%290 < 2 {
			f[key] = background
		}
	}
	return f.pack(b)
}

// BenchmarkStreaming preloads 500 MiB, a level at a time, into a budget of 50 MiB while the game runs.
func BenchmarkStreaming(b *testing.B) {
	const budget = 50 << 20
	pack, screen, sprite := levels(b), ebiten.NewImage(64, 64), ebiten.NewImage(8, 8)
	memory := func() (gpu, heap float64) {
		var info ebiten.DebugInfo
		ebiten.ReadDebugInfo(&info)
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return float64(info.TotalGPUImageMemoryUsageInBytes), float64(stats.HeapInuse)
	}
	var idle, streaming, gpu, early, late []float64
	for b.Loop() {
		m := managerOf(b, loader.Options{Budget: budget}, pack)
		runtime.GC()
		for range 300 {
			idle = append(idle, timeTick(m, screen, sprite))
		}
		before, _ := memory()
		for level := range 10 {
			batch := m.Preload(b.Context(), fmt.Sprint(level))
			for !batch.Done() {
				streaming = append(streaming, timeTick(m, screen, sprite))
				onGPU, heap := memory()
				if gpu = append(gpu, onGPU-before); level < 5 {
					early = append(early, heap)
				} else {
					late = append(late, heap)
				}
			}
			if err := batch.Err(); err != nil {
				b.Fatal(err)
			}
		}
		m.Close()
	}
	b.ReportMetric(percentile(streaming, 50)-percentile(idle, 50), "added-ms-p50")
	b.ReportMetric(percentile(streaming, 90)-percentile(idle, 90), "added-ms-p90")
	b.ReportMetric(percentile(streaming, 99)-percentile(idle, 99), "added-ms-p99")
	b.ReportMetric(float64(len(streaming))/float64(b.N), "ticks")
	b.ReportMetric(slices.Max(gpu)/budget, "gpu/budget")
	b.ReportMetric(slices.Max(late)/slices.Max(early), "heap-late/early")
}
