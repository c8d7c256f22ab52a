//go:build browser

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/satchel/satchel/internal/build"
)

// report is what testdata/probe has to tell.
type report struct {
	Sprites         int
	Corner          [4]byte
	Steps           int
	Returned, Drawn time.Duration
	CPU             time.Duration // of the page's thread, until drawn
}

// serveProbe serves the probe with a folder's PNG files, cooked in assets.bpkg and as they are in raw.bpkg.
func serveProbe(t testing.TB, sprites string, latency time.Duration) (run func(t testing.TB, way string, warmUp time.Duration) report) {
	site := t.TempDir()
	if err := buildSite(site, "./testdata/probe"); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"assets.bpkg", "raw.bpkg"} {
		must(build.Job{Sources: []string{sprites}, Output: filepath.Join(site, name), Raw: name == "raw.bpkg"}.Run(t.Context()))
	}
	var asked sync.Map // the ranges of this run
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/raw.bpkg" {
			r.Header.Del("Range") // so that it comes in one piece
		} else if part := r.Header.Get("Range"); part != "" {
			if _, again := asked.LoadOrStore(part, true); again {
				t.Errorf("%s was asked for twice", part)
			}
			w.Header().Set("ETag", `"1"`) // without one, a browser caches no range of so new a file
			time.Sleep(latency)
		}
		http.FileServer(http.Dir(site)).ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return func(t testing.TB, way string, warmUp time.Duration) (r report) {
		asked.Clear()
		p := openTab(t, server.URL+"/?way="+way, image.Pt(64, 64))
		p.until("the probe runs", func() bool { return p.text("globalThis.running") != "" })
		time.Sleep(warmUp)
		before := p.threadTime()
		p.text("globalThis.start = true")
		p.until("the probe reports", func() bool { return json.Unmarshal([]byte(p.text("globalThis.report")), &r) == nil })
		r.CPU = p.threadTime() - before
		p.call("Page.navigate", object{"url": "about:blank"}, new(struct{})) // so that it stops drawing
		return r
	}
}

func TestLoadingSharesTheBrowsersOneThread(t *testing.T) {
	const count = 64 // of 256 KiB each, which is many ticks' uploads
	sprites := t.TempDir()
	noise := rand.New(rand.NewPCG(1, 2)) // so that the pack takes several requests at once
	for i := range count {
		img := image.NewRGBA(image.Rect(0, 0, 256, 256))
		for at := range 256 * 256 {
			img.SetRGBA(at%256, at/256, color.RGBA{uint8(i), uint8(at), uint8(noise.IntN(1 + at)), 0xff})
		}
		var file bytes.Buffer
		must(0, png.Encode(&file, img))
		must(0, os.WriteFile(filepath.Join(sprites, fmt.Sprintf("%02d.png", i)), file.Bytes(), 0o666))
	}
	run := serveProbe(t, sprites, 15*time.Millisecond)
	for way, name := range map[string]string{"load": "Load inside Update", "wait": "Wait inside Update", "preload": "frames during Preload"} {
		t.Run(name, func(t *testing.T) {
			r := run(t, way, 0)
			if r.Sprites != count || r.Corner != [4]byte{count - 1, 0, 0, 0xff} {
				t.Errorf("got %+v", r)
			}
			if way == "preload" && r.Steps < 3 {
				t.Errorf("the progress was drawn at only %d values", r.Steps)
			}
		})
	}
}

// BenchmarkSprites loads the PNG files under $SATCHEL_SPRITES, each time in a
// new browser. Satchel's time includes its download and the plain way's does not.
func BenchmarkSprites(b *testing.B) {
	from, sprites := os.Getenv("SATCHEL_SPRITES"), b.TempDir()
	if from == "" {
		b.Fatal("set SATCHEL_SPRITES to a folder of PNG files")
	}
	for _, name := range must(doublestar.Glob(os.DirFS(from), "**/*.png")) {
		must(0, os.MkdirAll(filepath.Join(sprites, filepath.Dir(name)), 0o777))
		must(0, os.WriteFile(filepath.Join(sprites, name), must(os.ReadFile(filepath.Join(from, name))), 0o666))
	}
	run, times := serveProbe(b, sprites, 0), map[string][]time.Duration{}
	for b.Loop() {
		for _, way := range []string{"plain", "wait"} {
			r := run(b, way, 4*time.Second) // for the browser to finish starting
			for measure, d := range map[string]time.Duration{"-returned": r.Returned, "-drawn": r.Drawn, "-cpu": r.CPU} {
				times[way+measure] = append(times[way+measure], d)
			}
		}
	}
	median := func(name string) float64 {
		ms := slices.Sorted(slices.Values(times[name]))[len(times[name])/2].Seconds() * 1000
		b.ReportMetric(ms, name+"-ms")
		return ms
	}
	for _, measure := range []string{"returned", "drawn", "cpu"} {
		b.ReportMetric(median("plain-"+measure)/median("wait-"+measure), measure+"-ratio")
	}
}
