package loader_test

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io/fs"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/bpkg"
	"github.com/satchel/satchel/formats/container"
	"github.com/satchel/satchel/internal/gputest"
	"github.com/satchel/satchel/loader"
)

func TestMain(m *testing.M) {
	if os.Getenv(withoutDisplay) != "" {
		os.Exit(m.Run())
	}
	_ = flag.Set("rapid.seed", "1")
	gputest.Main(m)
}

// note is a game's own type. Its file is its text, then a line for each note that it needs.
type note struct {
	Text  string
	Needs []*note
	All   string // Text, with that of the needs copied in
}

// gates holds a *gate for each text whose decoding a test wants to hold up.
var gates sync.Map

func init() {
	asset.Register(asset.Decoder[note]{Extensions: []string{".note"}, Decode: func(data []byte, c *asset.Context) (*note, error) {
		lines := strings.Split(string(data), "\n")
		switch lines[0] {
		case "broken":
			return nil, errors.New("the note is broken")
		case "panic":
			panic("in a note")
		}
		if g, ok := gates.Load(lines[0]); ok {
			g.(*gate).reached <- struct{}{}
			<-g.(*gate).opened
		}
		needs, errs := asset.NeedAll[note](c, lines[1:])
		if err := errors.Join(errs...); err != nil {
			return nil, err
		}
		n := &note{Text: lines[0], Needs: needs, All: lines[0]}
		for _, need := range needs {
			n.All += "(" + need.All + ")"
		}
		return n, nil
	}})
}

// gate holds up each decoder of a text until it is opened.
type gate struct {
	reached, opened chan struct{}
	open            func()
}

func newGate(t *testing.T, text string) *gate {
	g := &gate{reached: make(chan struct{}, 1000), opened: make(chan struct{})}
	g.open = sync.OnceFunc(func() {
		gates.Delete(text)
		close(g.opened)
	})
	gates.Store(text, g)
	t.Cleanup(g.open)
	return g
}

// files is a folder's content by slash path.
type files map[string]string

func (f files) fs() fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, content := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return fsys
}

func (f files) write(t testing.TB, dir string) string {
	t.Helper()
	for name, content := range f {
		path := filepath.Join(dir, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o777))
		check(t, os.WriteFile(path, []byte(content), 0o666))
	}
	return dir
}

func (f files) pack(t testing.TB, path string) string {
	t.Helper()
	c := must(container.OpenFS(f.fs(), container.Options{}))
	var items []formats.Item
	for _, e := range must(formats.List(c)) {
		items = append(items, formats.Item{Entry: e, Read: func() ([]byte, error) { return formats.Read(c, &e, nil, formats.Limits{}) }})
	}
	check(t, bpkg.Write(path+".new", items, formats.WriteOptions{}))
	check(t, os.Rename(path+".new", path))
	return path
}

func must[T any](v T, err error) T { return loader.Must(v, err) }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

func mentions(t testing.TB, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Fatalf("the error is %v, want one that mentions %s", err, word)
		}
	}
}

// game is a Manager with what it has logged and reloaded.
type game struct {
	*loader.Manager
	t       testing.TB
	reloads []loader.Reload

	mu  sync.Mutex
	log bytes.Buffer
}

func (g *game) Write(p []byte) (int, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.log.Write(p)
}

func (g *game) logged(text string) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return strings.Contains(g.log.String(), text)
}

// newGame mounts each layer, under the names "0", "1" and so on.
func newGame(t testing.TB, o loader.Options, layers ...files) *game {
	g := &game{t: t}
	if o.Logger = slog.New(slog.NewTextHandler(g, nil)); o.CacheDir == "" {
		o.CacheDir = t.TempDir()
	}
	g.Manager = loader.New(o)
	t.Cleanup(func() { check(t, g.Close()) })
	g.OnReload(func(r loader.Reload) { g.reloads = append(g.reloads, r) })
	for i, layer := range layers {
		check(t, g.MountFS(fmt.Sprint(i), layer.fs()))
	}
	return g
}

func (g *game) note(key string) *note {
	g.t.Helper()
	n, err := loader.From[note](g.Manager, key)
	check(g.t, err)
	return n
}

func (g *game) texture(key string) *asset.Texture {
	g.t.Helper()
	tex, err := loader.From[asset.Texture](g.Manager, key)
	check(g.t, err)
	return tex
}

// until plays ticks until done is true.
func (g *game) until(done func() bool) {
	g.t.Helper()
	eventually(g.t, func() bool {
		g.Update()
		return done()
	})
}

// nextReloads plays ticks up to the first that reloads anything, and returns what that one did.
func (g *game) nextReloads() (keys string, errs error) {
	g.t.Helper()
	g.reloads = nil
	g.until(func() bool { return len(g.reloads) > 0 })
	for _, r := range g.reloads {
		keys, errs = strings.TrimSpace(keys+" "+r.Key), errors.Join(errs, r.Err)
	}
	return keys, errs
}

func (g *game) preload(patterns ...string) *loader.Batch {
	return g.Preload(context.Background(), patterns...)
}

func eventually(t testing.TB, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never happened")
		}
	}
}

var (
	red   = color.RGBA{255, 0, 0, 255}
	green = color.RGBA{0, 255, 0, 255}
	blue  = color.RGBA{0, 0, 255, 255}
)

func encodePNG(img image.Image) string {
	var b strings.Builder
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&b, img); err != nil {
		panic(err)
	}
	return b.String()
}

func square(side int, c color.Color) string {
	img := image.NewRGBA(image.Rect(0, 0, side, side))
	draw.Draw(img, img.Rect, image.NewUniform(c), image.Point{}, draw.Src)
	return encodePNG(img)
}

// noise is opaque, and too large as a PNG to be worth decoding again.
func noise(side int, seed byte) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, side, side))
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(img.Pix)
	for i := 3; i < len(img.Pix); i += 4 {
		img.Pix[i] = 255
	}
	return img
}

func colourOf(img image.Image) color.RGBA {
	return color.RGBAModel.Convert(img.At(img.Bounds().Min.X, img.Bounds().Min.Y)).(color.RGBA)
}

func collect() {
	runtime.GC()
	runtime.GC()
}

// spyFS counts opens and open files, and can fail one call of them all.
type spyFS struct {
	fs.FS
	mu     sync.Mutex
	opens  map[string]int
	open   int
	calls  int
	failAt int // from 1
}

var errDisk = errors.New("the disk is failing")

func spy(f files) *spyFS { return &spyFS{FS: f.fs(), opens: map[string]int{}} }

func (s *spyFS) call(note func()) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.calls++; s.calls == s.failAt {
		return errDisk
	}
	note()
	return nil
}

func (s *spyFS) count(of func() int) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return of()
}

func (s *spyFS) Stat(name string) (fs.FileInfo, error) {
	if err := s.call(func() {}); err != nil {
		return nil, err
	}
	return fs.Stat(s.FS, name)
}

func (s *spyFS) Open(name string) (fs.File, error) {
	f, err := s.FS.Open(name)
	if err != nil {
		return nil, err
	}
	if err := s.call(func() { s.opens[name]++; s.open++ }); err != nil {
		return nil, err
	}
	return &spyFile{f, s}, nil
}

type spyFile struct {
	fs.File
	in *spyFS
}

func (f *spyFile) Read(p []byte) (int, error) {
	if err := f.in.call(func() {}); err != nil {
		return 0, err
	}
	return f.File.Read(p)
}

func (f *spyFile) ReadDir(n int) ([]fs.DirEntry, error) {
	if err := f.in.call(func() {}); err != nil {
		return nil, err
	}
	return f.File.(fs.ReadDirFile).ReadDir(n)
}

func (f *spyFile) Close() error {
	f.in.count(func() int { f.in.open--; return 0 })
	return f.File.Close()
}

// descriptor is a .fres file that makes key a name for path, with declared dependencies.
func descriptor(key, path string, dependencies ...string) string {
	quoted := ""
	for _, d := range dependencies {
		quoted += fmt.Sprintf(",%q", d)
	}
	return fmt.Sprintf(`{"DataFilePath":%q,"DataFileType":0,"ResourceCount":1,"Resources":[{"ResourceKey":%q,"DependencyCount":%d,"Dependencies":[%s]}]}`,
		path, key, len(dependencies), strings.TrimPrefix(quoted, ","))
}
