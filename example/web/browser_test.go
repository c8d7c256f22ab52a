//go:build browser

package main

import (
	"bufio"
	"image"
	"image/color"
	"image/png"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/satchel/satchel/internal/gputest"
)

// Places in the example's picture.
var (
	screen         = image.Rect(0, 0, 960, 640)
	loadingBarEdge = image.Pt(480, 315)
	sea            = image.Pt(20, 300)
	galleryStrip   = image.Rect(600, 556, 960, 604)
)

func TestExampleLoadsItsPackByRangeAndLooksAsOnTheDesktop(t *testing.T) {
	var (
		mu       sync.Mutex
		requests []string
		ranges   int
	)
	held := make(chan struct{})
	release := sync.OnceFunc(func() { close(held) })
	site := httputil.NewSingleHostReverseProxy(startCommand(t))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		requests = append(requests, r.Method+" "+r.URL.Path)
		if r.URL.Path == "/assets.bpkg" {
			if ranges++; !strings.HasPrefix(r.Header.Get("Range"), "bytes=") {
				t.Error("the pack was asked for without a Range")
			}
		}
		mounted := ranges > 2 // the header and the index
		mu.Unlock()
		if mounted {
			<-held
		}
		site.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	defer release()

	p := openTab(t, server.URL+"/?still", screen.Size())
	p.until("the loading screen shows, while the server holds the assets back", func() bool {
		return near(p.screenshot().At(loadingBarEdge.X, loadingBarEdge.Y), color.RGBA{0xa9, 0xb0, 0xd6, 0xff})
	})
	release()
	var got image.Image
	p.until("the game shows", func() bool {
		got = p.screenshot()
		return !near(got.At(sea.X, sea.Y), color.RGBA{0x1b, 0x1d, 0x33, 0xff})
	})
	comparePictures(t, got, desktopPicture(t))

	mu.Lock()
	defer mu.Unlock()
	t.Log("requests:", requests)
	want := []string{"GET /", "GET /wasm_exec.js", "GET /game.wasm", "GET /assets.bpkg"}
	if !slices.Equal(slices.Compact(requests), want) || ranges < 3 || ranges > 5 {
		t.Errorf("want only %q, and the pack 3 to 5 times", want)
	}
}

// startCommand runs this package as a user does, and returns the address that it prints.
func startCommand(t *testing.T) *url.URL {
	cmd := exec.Command(buildForDesktop(t, "."), "-addr", "127.0.0.1:0")
	cmd.Stderr = t.Output()
	out := must(cmd.StdoutPipe())
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		if err := cmd.Wait(); err != nil {
			t.Error("after an interrupt:", err)
		}
	})
	line, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatal("no address was printed:", err)
	}
	return must(url.Parse(regexp.MustCompile(`http://\S+`).FindString(line)))
}

func buildForDesktop(t *testing.T, pkg string) string {
	program := filepath.Join(t.TempDir(), "program")
	if out, err := exec.Command("go", "build", "-o", program, pkg).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return program
}

// desktopPicture is the first frame of play, from the folder of loose files.
func desktopPicture(t *testing.T) image.Image {
	file := filepath.Join(t.TempDir(), "desktop.png")
	cmd := exec.Command(buildForDesktop(t, game), "-assets", "../game/assets", "-screenshot", file)
	if os.Getenv("DISPLAY") == "" {
		display, stop, err := gputest.StartXvfb()
		if err != nil {
			t.Fatal(err)
		}
		defer stop()
		cmd.Env = append(os.Environ(), "DISPLAY="+display)
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return readPNG(file)
}

// comparePictures wants the desktop's picture, but with the web's variant in the gallery.
func comparePictures(t *testing.T, got, desktop image.Image) {
	variant := readPNG("../game/assets/gallery/platform@web.png")
	place := image.Rectangle{Max: variant.Bounds().Size().Mul(3)}.Add(galleryStrip.Min).Add(image.Pt(10, 0))
	differing := 0
	for y := range screen.Dy() {
		for x := range screen.Dx() {
			if at := image.Pt(x, y); !at.In(place) {
				if !near(got.At(x, y), desktop.At(x, y)) {
					differing++
				}
			} else if want := variant.At((x-place.Min.X)/3, (y-place.Min.Y)/3); isOpaque(want) && !near(got.At(x, y), want) {
				t.Fatalf("at %v the gallery has %v, and platform@web.png %v", at, got.At(x, y), want)
			}
		}
	}
	// Two renderers may round the edges of the model's triangles differently.
	if t.Logf("%d pixels differ from the desktop's", differing); differing > 100 {
		t.Fail()
	}
}

func readPNG(file string) image.Image {
	f := must(os.Open(file))
	defer f.Close()
	return must(png.Decode(f))
}

func isOpaque(c color.Color) bool {
	_, _, _, a := c.RGBA()
	return a == 0xffff
}

func near(a, b color.Color) bool {
	p, q := color.RGBAModel.Convert(a).(color.RGBA), color.RGBAModel.Convert(b).(color.RGBA)
	apart := func(x, y uint8) uint8 { return max(x, y) - min(x, y) }
	return max(apart(p.R, q.R), apart(p.G, q.G), apart(p.B, q.B)) <= 3
}
