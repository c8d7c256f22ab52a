package bench_test

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"image"
	"image/png"
	"io"
	"io/fs"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/loader"
)

// inTurns races two ways that panic if they fail.
func inTurns(b *testing.B, plain, ours func()) {
	race(b, timed(b, func() error { plain(); return nil }), timed(b, func() error { ours(); return nil }))
}

// withSheet returns one text file, beside sheet.png.
func withSheet(name, text string) fs.FS {
	var sheet bytes.Buffer
	_ = png.Encode(&sheet, image.NewNRGBA(image.Rect(0, 0, 256, 256)))
	return fstest.MapFS{name: {Data: []byte(text)}, "sheet.png": {Data: sheet.Bytes()}}
}

// plainSheet reads a file into v, and uploads sheet.png.
func plainSheet(fsys fs.FS, name string, unmarshal func([]byte, any) error, v any) *ebiten.Image {
	loader.Must(0, unmarshal(loader.Must(fs.ReadFile(fsys, name)), v))
	return ebiten.NewImageFromImage(loader.Must(png.Decode(loader.Must(fsys.Open("sheet.png")))))
}

// firstLoad loads key through a new Manager.
func firstLoad[T any](b *testing.B, fsys fs.FS, key string) func() {
	cache := b.TempDir()
	return func() {
		m := loader.New(loader.Options{CacheDir: cache})
		defer m.Close()
		loader.Must(0, m.MountFS("a", fsys))
		loader.Must(loader.From[T](m, key))
	}
}

func joined(n int, separator string, item func(i int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, separator)
}

func BenchmarkSpriteSheet(b *testing.B) {
	fsys := withSheet("a.json", `{"frames": [`+joined(256, ",\n", func(i int) string {
		return fmt.Sprintf(`{"filename": "hero %d.aseprite", "frame": {"x": %d, "y": %d, "w": 16, "h": 16}, "rotated": false, "trimmed": false,
			"spriteSourceSize": {"x": 0, "y": 0, "w": 16, "h": 16}, "sourceSize": {"w": 16, "h": 16}, "duration": 100}`, i, i%16*16, i/16*16)
	})+`], "meta": {"image": "sheet.png"}}`)
	inTurns(b, func() {
		var sheet struct {
			Frames []struct {
				Filename                            string
				Frame, SpriteSourceSize, SourceSize struct{ X, Y, W, H int }
				Rotated                             bool
				Duration                            int
			}
		}
		img := plainSheet(fsys, "a.json", json.Unmarshal, &sheet)
		for _, f := range sheet.Frames {
			img.SubImage(image.Rect(f.Frame.X, f.Frame.Y, f.Frame.X+f.Frame.W, f.Frame.Y+f.Frame.H))
		}
	}, firstLoad[asset.Animation](b, fsys, "a.json"))
}

// plainMap is what a game's own reader takes from a map.
type plainMap struct {
	Layers []struct {
		Text    string   `xml:"data"`
		Data    []uint32 `xml:"-"`
		Objects []plainObject
	} `xml:"layer"`
	Objects []plainObject `xml:"objectgroup>object"`
}

type plainObject struct {
	ID         int     `xml:"id,attr"`
	Type       string  `xml:"type,attr"`
	X          float64 `xml:"x,attr"`
	Y          float64 `xml:"y,attr"`
	Name       string  `xml:"name,attr"`
	Width      float64 `xml:"width,attr"`
	Height     float64 `xml:"height,attr"`
	Rotation   float64 `xml:"rotation,attr"`
	Properties []struct {
		Name  string `xml:"name,attr"`
		Value string `xml:"value,attr"`
	} `xml:"properties>property"`
}

// mapText returns a square map of four tile layers and some objects, as "csv" or "zlib" in TMX, or as "json".
func mapText(form string, side, objects int) string {
	random := rand.New(rand.NewPCG(1, 2))
	cells := func() string {
		return joined(side*side, ",", func(int) string { return strconv.Itoa(1 + random.IntN(40)) })
	}
	if form == "json" {
		return fmt.Sprintf(`{"width": %d, "height": %[1]d, "tilewidth": 16, "tileheight": 16, "layers": [%s, {"type": "objectgroup", "objects": [%s]}],
			"tilesets": [{"firstgid": 1, "tilewidth": 16, "tileheight": 16, "image": "sheet.png"}]}`, side,
			joined(4, ",", func(int) string { return `{"type": "tilelayer", "data": [` + cells() + "]}" }),
			joined(objects, ",", func(i int) string {
				return fmt.Sprintf(`{"id": %d, "name": "north", "type": "door", "x": %[1]d.5, "y": 8, "width": 16, "height": 32, "rotation": 0, "visible": true,
					"properties": [{"name": "to", "type": "string", "value": "cave"}]}`, i+1)
			}))
	}
	return fmt.Sprintf(`<map width="%d" height="%[1]d" tilewidth="16" tileheight="16">
		<tileset firstgid="1" tilewidth="16" tileheight="16"><image source="sheet.png"/></tileset>%s<objectgroup>%s</objectgroup></map>`, side,
		joined(4, "\n", func(int) string {
			if form == "csv" {
				return `<layer><data encoding="csv">` + cells() + "</data></layer>"
			}
			var packed bytes.Buffer
			w := zlib.NewWriter(&packed)
			_ = binary.Write(w, binary.LittleEndian, plainCells("csv", cells()))
			w.Close()
			return `<layer><data encoding="base64" compression="zlib">` + base64.StdEncoding.EncodeToString(packed.Bytes()) + "</data></layer>"
		}),
		joined(objects, "\n", func(i int) string {
			return fmt.Sprintf(`<object id="%d" name="north" type="door" x="%[1]d.5" y="8" width="16" height="32">
<properties><property name="to" value="cave"/></properties></object>`, i+1)
		}))
}

func plainCells(form, text string) (cells []uint32) {
	switch form {
	case "csv":
		for number := range strings.SplitSeq(text, ",") {
			cells = append(cells, uint32(loader.Must(strconv.ParseUint(strings.TrimSpace(number), 10, 32))))
		}
	case "zlib":
		raw := loader.Must(io.ReadAll(loader.Must(zlib.NewReader(bytes.NewReader(loader.Must(base64.StdEncoding.DecodeString(text)))))))
		for ; len(raw) > 0; raw = raw[4:] {
			cells = append(cells, binary.LittleEndian.Uint32(raw))
		}
	}
	return cells
}

func BenchmarkTiledMap(b *testing.B) {
	for _, size := range []struct{ side, objects int }{{32, 20}, {256, 200}, {16, 5000}} {
		for _, form := range []string{"csv", "zlib", "json"} {
			b.Run(fmt.Sprintf("%s/side=%d/objects=%d", form, size.side, size.objects), func(b *testing.B) {
				name, unmarshal := "a.tmx", xml.Unmarshal
				if form == "json" {
					name, unmarshal = "a.tmj", json.Unmarshal
				}
				fsys := withSheet(name, mapText(form, size.side, size.objects))
				inTurns(b, func() {
					var m plainMap
					plainSheet(fsys, name, unmarshal, &m)
					for _, l := range m.Layers {
						plainCells(form, l.Text)
					}
				}, firstLoad[asset.Scene](b, fsys, name))
			})
		}
	}
}

// The plain way is a DrawImage for each cell in view.
func BenchmarkTiledMapDraw(b *testing.B) {
	m := loader.New(loader.Options{CacheDir: b.TempDir()})
	defer m.Close()
	loader.Must(0, m.MountFS("a", withSheet("a.tmx", mapText("csv", 256, 0))))
	level, screen := loader.Must(loader.From[asset.Scene](m, "a.tmx")), ebiten.NewImage(640, 368)
	var tiles []*ebiten.Image
	for i := range 41 {
		tiles = append(tiles, level.Textures[0].Image.SubImage(image.Rect(0, 0, 16, 16).Add(image.Pt(i%16*16, i/16*16))).(*ebiten.Image))
	}
	inTurns(b, func() {
		for _, l := range level.Layers[:4] {
			for i := range 40 * 23 {
				var op ebiten.DrawImageOptions
				op.GeoM.Translate(float64(i%40*16), float64(i/40*16))
				screen.DrawImage(tiles[l.Chunks[0].Cells[i/40*256+i%40]-1], &op)
			}
		}
	}, func() { level.Draw(screen, 0, nil) })
}

type plainNode struct {
	Name       string
	Position   [3]float64
	Properties map[string]any
	Assets     map[string]string
	Children   []*plainNode
}

func nodesText(n int) string {
	return `{"children": [` + joined(n, ",\n", func(i int) string {
		return fmt.Sprintf(`{"name": "node %d", "position": [%[1]d.5, 8], "properties": {"health": %[1]d, "team": "red"}, "assets": {"sprite": "sheet.png"}}`, i)
	}) + "]}"
}

func BenchmarkSceneJSON(b *testing.B) {
	fsys := withSheet("a.scene", nodesText(2000))
	inTurns(b, func() { plainSheet(fsys, "a.scene", json.Unmarshal, new(plainNode)) }, firstLoad[asset.Scene](b, fsys, "a.scene"))
}

// The plain way to an independent copy is to decode the file again.
func BenchmarkPrefabInstantiate(b *testing.B) {
	m, text := loader.New(loader.Options{CacheDir: b.TempDir()}), nodesText(200)
	defer m.Close()
	loader.Must(0, m.MountFS("a", withSheet("a.prefab", text)))
	prefab, data := loader.Must(loader.From[asset.Prefab](m, "a.prefab")), []byte(text)
	inTurns(b, func() { loader.Must(0, json.Unmarshal(data, new(plainNode))) }, func() { prefab.Instantiate() })
}
