package bench_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/draw"
	_ "image/png"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/internal/gputest"
	"github.com/satchel/satchel/internal/parallel"
	"github.com/satchel/satchel/loader"
)

// spriteJobVariable tells a copy of this program to do one spriteJob.
const spriteJobVariable = "SATCHEL_SPRITE_JOB"

// spriteJob is one way of loading one game's sprites. Each is run in a fresh
// process, since Ebitengine's atlases never shrink and a game starts with none.
type spriteJob struct {
	Way, Folder, Pack, CacheDir string
	// Warm gives the heap its pages beforehand, as a game's earlier levels do.
	// Without it, a third of the time from a pack is the system's page faults.
	Warm bool
}

// spriteResult is what a job measured. Times are in milliseconds.
type spriteResult struct {
	Returned float64 // from the mount to the last *ebiten.Image
	Drawn    float64 // from the mount until every one has been drawn
	Redrawn  float64 // to draw them all again
	GPUMiB   float64
}

// BenchmarkSprites reports the medians of eleven runs of each way. ns/op
// is the time to the last image, and "x-" metrics are how many times as fast that is.
func BenchmarkSprites(b *testing.B) {
	if encoded := os.Getenv(spriteJobVariable); encoded != "" {
		var job spriteJob
		if err := json.Unmarshal([]byte(encoded), &job); err != nil {
			b.Fatal(err)
		}
		result, _ := json.Marshal(job.measure(b))
		fmt.Printf("\n%s=%s\n", spriteJobVariable, result)
		return
	}
	raceSprites(b, false)
}

// BenchmarkWarmSprites is BenchmarkSprites in a process that has used its memory before.
func BenchmarkWarmSprites(b *testing.B) { raceSprites(b, true) }

func raceSprites(b *testing.B, warm bool) {
	for name, fill := range spriteSets(b) {
		b.Run(name, func(b *testing.B) {
			folder := b.TempDir()
			fill(b, folder)
			pack, sizeRatio := packSprites(b, folder)
			runs := spriteJob{Folder: folder, Pack: pack, CacheDir: b.TempDir(), Warm: warm}.inTurns(b)
			for _, way := range spriteWays {
				b.Run(way, func(b *testing.B) {
					spriteMedians(runs[way]).report(b, spriteMedians(runs["serial"]), spriteMedians(runs["floor"]))
					if way == "pack" {
						b.ReportMetric(sizeRatio, "size/png")
					}
				})
			}
		})
	}
}

// A first run from the folder fills the cook cache for the later one.
var spriteWays = []string{"serial", "parallel", "floor", "pack", "loose-first", "loose-later"}

func (r spriteResult) report(b *testing.B, serial, floor spriteResult) {
	b.ReportMetric(r.Returned*1e6, "ns/op")
	b.ReportMetric(serial.Returned/r.Returned, "x-serial")
	b.ReportMetric(r.Returned/floor.Returned, "time/floor")
	b.ReportMetric(r.Drawn, "drawn-ms")
	b.ReportMetric(serial.Drawn/r.Drawn, "x-serial-drawn")
	b.ReportMetric(r.Redrawn, "redrawn-ms")
	b.ReportMetric(r.GPUMiB, "gpu-MiB")
}

func spriteMedians(runs []spriteResult) spriteResult {
	median := func(field func(spriteResult) float64) float64 {
		var values []float64
		for _, r := range runs {
			values = append(values, field(r))
		}
		return percentile(values, 50)
	}
	return spriteResult{
		Returned: median(func(r spriteResult) float64 { return r.Returned }),
		Drawn:    median(func(r spriteResult) float64 { return r.Drawn }),
		Redrawn:  median(func(r spriteResult) float64 { return r.Redrawn }),
		GPUMiB:   median(func(r spriteResult) float64 { return r.GPUMiB }),
	}
}

// inTurns runs each way several times, mixed, since a machine's speed drifts.
func (job spriteJob) inTurns(b *testing.B) map[string][]spriteResult {
	runs := map[string][]spriteResult{}
	for range 11 {
		check(b, os.RemoveAll(job.CacheDir))
		for _, job.Way = range spriteWays {
			runs[job.Way] = append(runs[job.Way], job.inFreshProcess(b))
		}
	}
	return runs
}

func (job spriteJob) inFreshProcess(b *testing.B) (result spriteResult) {
	encoded, _ := json.Marshal(job)
	child := exec.Command(os.Args[0], "-test.run=^$", "-test.bench=^BenchmarkSprites$", "-test.benchtime=1x")
	child.Env = append(os.Environ(), spriteJobVariable+"="+string(encoded))
	out, err := child.CombinedOutput()
	_, after, _ := bytes.Cut(out, []byte(spriteJobVariable+"="))
	if err != nil || json.NewDecoder(bytes.NewReader(after)).Decode(&result) != nil {
		b.Fatalf("%s: %v\n%s", job.Way, err, out)
	}
	return result
}

func (job spriteJob) measure(b *testing.B) (r spriteResult) {
	screen := ebiten.NewImageWithOptions(image.Rect(0, 0, 64, 64), &ebiten.NewImageOptions{Unmanaged: true})
	drawSprites(screen, []*ebiten.Image{ebiten.NewImage(1, 1)}) // the driver compiles its shaders
	gputest.Frame()
	keys := spriteKeys(b, job.Folder)
	images := make([]*ebiten.Image, len(keys))
	load := job.prepare(b, keys, images)
	debug.FreeOSMemory() // so that the floor does not reuse the pages of its own decoding
	if job.Warm {
		runtime.KeepAlive(bytes.Repeat([]byte{1}, 160<<20))
		runtime.GC()
	}

	start := time.Now()
	if err := load(); err != nil {
		b.Fatal(err)
	}
	r.Returned = millisecondsSince(start)
	drawSprites(screen, images)
	r.Drawn = millisecondsSince(start)

	var redraws []spriteResult
	for range 5 {
		gputest.Frame()
		start = time.Now()
		drawSprites(screen, images)
		redraws = append(redraws, spriteResult{Redrawn: millisecondsSince(start)})
	}
	var info ebiten.DebugInfo
	ebiten.ReadDebugInfo(&info)
	r.Redrawn, r.GPUMiB = spriteMedians(redraws).Redrawn, float64(info.TotalGPUImageMemoryUsageInBytes)/(1<<20)
	return r
}

// drawSprites returns when the GPU has drawn them. The screen is small, so that filling pixels hardly counts.
func drawSprites(screen *ebiten.Image, images []*ebiten.Image) {
	for _, img := range images {
		screen.DrawImage(img, nil)
	}
	screen.ReadPixels(make([]byte, 4*screen.Bounds().Dx()*screen.Bounds().Dy()))
}

// prepare returns the work to be timed, which fills images.
func (job spriteJob) prepare(b *testing.B, keys []string, images []*ebiten.Image) func() error {
	decode := func(i int) (image.Image, error) {
		file, err := os.ReadFile(filepath.Join(job.Folder, keys[i]))
		if err != nil {
			return nil, err
		}
		img, _, err := image.Decode(bytes.NewReader(file))
		return img, err
	}
	byHand := func(i int) error {
		img, err := decode(i)
		if err == nil {
			images[i] = ebiten.NewImageFromImage(img)
		}
		return err
	}
	each := func(do func(i int) error) error {
		for i := range keys {
			if err := do(i); err != nil {
				return err
			}
		}
		return nil
	}

	location := job.Folder
	switch job.Way {
	case "serial":
		return func() error { return each(byHand) }
	case "parallel":
		return func() error { return parallel.For(len(keys), byHand) }
	case "floor":
		decoded := make([]*image.RGBA, len(keys))
		for i := range keys {
			img, err := decode(i)
			if err != nil {
				b.Fatal(err)
			}
			decoded[i] = image.NewRGBA(img.Bounds())
			draw.Draw(decoded[i], img.Bounds(), img, image.Point{}, draw.Src)
		}
		return func() error {
			return each(func(i int) error {
				images[i] = ebiten.NewImage(decoded[i].Rect.Dx(), decoded[i].Rect.Dy())
				images[i].WritePixels(decoded[i].Pix)
				return nil
			})
		}
	case "pack":
		location = job.Pack
	}
	return func() error {
		m := loader.New(loader.Options{CacheDir: job.CacheDir})
		b.Cleanup(func() { m.Close() })
		if err := m.Mount(location); err != nil {
			return err
		}
		if err := m.Preload(context.Background(), "**").Wait(); err != nil {
			return err
		}
		return each(func(i int) error {
			t, err := loader.From[asset.Texture](m, keys[i])
			if err == nil {
				images[i] = t.Image
			}
			return err
		})
	}
}
