//go:build !satchel_lite

package asset_test

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/bpkg"
	"github.com/satchel/satchel/formats/container"
	"github.com/satchel/satchel/loader"
)

var tiledMaps = os.DirFS("../formats/tiled/testdata/maps")

// looseAndPacked runs test on the files as they are, and on a pack made of them.
func looseAndPacked(t *testing.T, fsys fs.FS, test func(*testing.T, *loader.Manager)) {
	folder, pack := loader.Must(container.OpenFS(fsys, container.Options{})), filepath.Join(t.TempDir(), "a.bpkg")
	var items []formats.Item
	for _, e := range loader.Must(formats.List(folder)) {
		items = append(items, formats.Item{Entry: e, Read: func() ([]byte, error) { return formats.Read(folder, &e, nil, formats.Limits{}) }})
	}
	loose, packed := loader.New(loader.Options{CacheDir: t.TempDir()}), loader.New(loader.Options{CacheDir: t.TempDir()})
	defer loose.Close()
	defer packed.Close()
	if err := errors.Join(loose.MountFS("a", fsys), bpkg.Write(pack, items, formats.WriteOptions{}), packed.Mount(pack)); err != nil {
		t.Fatal(err)
	}
	t.Run("loose", func(t *testing.T) { test(t, loose) })
	t.Run("packed", func(t *testing.T) { test(t, packed) })
}

// The expected pictures are Tiled's own.
func TestMapsAreDrawnAsTiledDrawsThem(t *testing.T) {
	looseAndPacked(t, tiledMaps, func(t *testing.T, m *loader.Manager) {
		for _, key := range loader.Must(fs.Glob(tiledMaps, "*.tm[xj]")) {
			if strings.HasPrefix(key, "objects") { // nothing but shapes
				continue
			}
			expected := loader.Must(fs.ReadFile(tiledMaps, key[:len(key)-3]+"expected.png"))
			level, want := loader.Must(m.Load(key)).(*asset.Scene), loader.Must(png.Decode(bytes.NewReader(expected)))
			op, got := &ebiten.DrawImageOptions{}, ebiten.NewImage(want.Bounds().Dx(), want.Bounds().Dy())
			op.GeoM.Translate(float64(-level.Bounds().Min.X), float64(-level.Bounds().Min.Y))
			if size := level.Bounds().Size(); size != got.Bounds().Size() && !strings.HasPrefix(key, "orthogonal") { // whose offsets widen the picture
				t.Errorf("%s covers %v, want %v", key, size, got.Bounds().Size())
			}
			// In small views, so that leaving out a tile that reaches into one shows.
			const view = 19
			for y := 0; y < got.Bounds().Dy(); y += view {
				for x := 0; x < got.Bounds().Dx(); x += view {
					level.Draw(got.SubImage(image.Rect(x, y, x+view, y+view)).(*ebiten.Image), 0, op)
				}
			}
			if n, first := unlikePixels(got, want); n > 0 {
				t.Errorf("%s: %d pixels differ, the first at %v", key, n, first)
			}
		}
	})
}

func unlikePixels(got, want image.Image) (n int, first image.Point) {
	far := func(a, b uint8) bool { return max(a, b)-min(a, b) > 2 } // opacity is rounded differently
	for y := range want.Bounds().Dy() {
		for x := range want.Bounds().Dx() {
			a, b := got.At(x, y).(color.RGBA), color.RGBAModel.Convert(want.At(x, y)).(color.RGBA)
			if far(a.R, b.R) || far(a.G, b.G) || far(a.B, b.B) || far(a.A, b.A) {
				if n++; n == 1 {
					first = image.Pt(x, y)
				}
			}
		}
	}
	return n, first
}

func letterMap(attributes, body string) string {
	return `<map width="3" height="1" tilewidth="1" tileheight="1" ` + attributes + `>` + body + `</map>`
}

const (
	letterSet = `<tileset firstgid="1" source="set/a.tsx"/>`
	letterRow = `<layer name="row"><data encoding="csv">3,1,2</data></layer>`
)

var letterMapFiles = textFiles{
	"set/a.png": lettersPNG("abc"),
	"set/a.tsx": `<tileset tilewidth="1" tileheight="1"><image source="a.png"/>
		<tile id="0"><animation><frame tileid="0" duration="100"/><frame tileid="2" duration="100"/></animation></tile></tileset>`,
	"a.tmx": letterMap("", letterSet+letterRow),
}

func mapLetters(s *asset.Scene, t time.Duration, cameraX float64) string {
	op := &ebiten.DrawImageOptions{}
	op.GeoM.Translate(-cameraX, 0)
	return lettersDrawn(4, 2, func(dst *ebiten.Image) { s.Draw(dst, t, op) })
}

func TestMapDrawing(t *testing.T) {
	embedded := base64.StdEncoding.EncodeToString([]byte(lettersPNG("xyz")))
	for _, c := range []struct {
		name, attributes, body string
		time                   time.Duration
		camera                 float64
		want                   string
	}{
		{"animated tile", "", letterSet + letterRow, 150 * time.Millisecond, 0, "ccb. ...."},
		{"repeating image", "", `<imagelayer repeatx="1" offsetx="1"><image source="set/a.png"/></imagelayer>`, 0, -3000, "cabc ...."},
		{"half parallax", `parallaxoriginx="2"`, letterSet + `<group parallaxx="0.5">` + letterRow + `</group>`, 0, 2, "ab.. ...."},
		{"oblique", `orientation="oblique" skewx="1"`, letterSet + letterRow, 0, 0, ".cab ...."},
		{"embedded image", "", `<tileset firstgid="1" tilewidth="1" tileheight="1"><image format="png"><data encoding="base64">` +
			embedded + `</data></image></tileset>` + letterRow, 0, 0, "zxy. ...."},
		{"part of an image", "", `<tileset firstgid="1"><tile id="0" x="1" width="2" height="1"><image source="set/a.png"/></tile></tileset>
			<objectgroup><object gid="1" x="1" y="2"/></objectgroup>`, 0, 0, ".... .bc."},
		{"fitted to the grid", "", `<tileset firstgid="3" tilerendersize="grid"><tile id="0"><image source="set/a.png"/></tile></tileset>
			<layer><data encoding="csv">0,3,0</data></layer>`, 0, 0, ".b.. ...."},
	} {
		files := textFiles{"a.tmx": letterMap(c.attributes, c.body), "set/a.png": letterMapFiles["set/a.png"], "set/a.tsx": letterMapFiles["set/a.tsx"]}
		if got := mapLetters(loader.Must(loader.From[asset.Scene](files.mount(t), "a.tmx")), c.time, c.camera); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestMapFaultsAreNamed(t *testing.T) {
	_, err := textFiles{"a.tmx": letterMapFiles["a.tmx"], "set/a.tsx": letterMapFiles["set/a.tsx"]}.mount(t).Load("a.tmx")
	if !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "set/a.tsx") || !strings.Contains(err.Error(), "a.png") {
		t.Errorf("a tileset without its image gave %v", err)
	}
	var log bytes.Buffer
	m := loader.New(loader.Options{CacheDir: t.TempDir(), Logger: slog.New(slog.NewTextHandler(&log, nil))})
	defer m.Close()
	_ = m.MountFS("a", textFiles{"a.tmx": letterMapFiles["a.tmx"], "set/a.tsx": letterMapFiles["set/a.tsx"], "set/a.png": lettersPNG("ab")}.fs())
	if got := mapLetters(loader.Must(loader.From[asset.Scene](m, "a.tmx")), 0, 0); got != ".ab. ...." || !strings.Contains(log.String(), "tile 3") {
		t.Errorf("a tile beyond its image gave %s and the log %q", got, &log)
	}
}

func TestMapReloadsInPlace(t *testing.T) {
	for want, change := range map[string]textFiles{
		"zxy. ....": {"set/a.png": lettersPNG("xyz")},
		"rpq. ....": {"set/a.png": lettersPNG("pq rs")},
		"cbb. ....": {"set/a.tsx": strings.Replace(letterMapFiles["set/a.tsx"], `tileid="0"`, `tileid="1"`, 1)},
		"bbb. ....": {"a.tmx": strings.Replace(letterMapFiles["a.tmx"], "3,1,2", "2,2,2", 1)},
	} {
		m := letterMapFiles.mount(t)
		level := loader.Must(loader.From[asset.Scene](m, "a.tmx"))
		change.overlay(t, m, func() bool { return mapLetters(level, 0, 0) == want })
	}
}

func TestALayerKeptAcrossAReloadIsSafeToDraw(t *testing.T) {
	m := textFiles{"a.tmx": letterMap("", `<imagelayer><image source="a.png"/></imagelayer>`), "a.png": lettersPNG("a")}.mount(t)
	level := loader.Must(loader.From[asset.Scene](m, "a.tmx"))
	kept := level.Layers[0]
	textFiles{"a.tmx": letterMap("", "")}.overlay(t, m, func() bool { return len(level.Layers) == 0 })
	if got := lettersDrawn(1, 1, func(dst *ebiten.Image) { level.DrawLayer(dst, kept, 0, nil) }); got != "." {
		t.Errorf("it drew %s", got)
	}
}

func ExampleScene() {
	m := loader.New(loader.Options{})
	defer m.Close()
	_ = m.Mount("../formats/tiled/testdata/maps")

	level := loader.Must(loader.From[asset.Scene](m, "orthogonal.tmx"))
	level.Draw(ebiten.NewImage(64, 48), 0, nil)
	for wall := range level.Objects("wall") {
		fmt.Println(wall.Name, wall.X, wall.Y, wall.Properties.String("loot"))
	}
	fmt.Println(level.Tile(level.Layer("roofs").At(0, 0)).Properties.Bool("solid"))
	// Output:
	// crate 8 40 gem
	// turned 20 12 key
	// true
}
