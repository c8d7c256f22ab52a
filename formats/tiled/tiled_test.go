package tiled_test

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	"image/color"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/tiled"
)

// file is a file of testdata, or text that stands in for it.
func file(name, text string) (f tiled.File, err error) {
	f = tiled.File{Name: name, Data: []byte(text), Open: func(ref string) (tiled.File, error) { return file(path.Join(path.Dir(name), ref), "") }}
	if !filepath.IsLocal(name) {
		return f, os.ErrNotExist
	}
	if text == "" {
		f.Data, err = os.ReadFile(filepath.Join("testdata", name))
	}
	return f, err
}

func parse(name, text string) (*tiled.Map, error) {
	f, err := file(name, text)
	if err != nil {
		return nil, err
	}
	return tiled.Parse(f, formats.Limits{})
}

func load(t *testing.T, name, text string) *tiled.Map {
	t.Helper()
	m, err := parse(name, text)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func tmx(attributes, body string) string {
	return `<map width="2" height="1" tilewidth="8" tileheight="8" ` + attributes + ">\n" + body + "</map>"
}

func TestEveryEncoding(t *testing.T) {
	m := load(t, "encodings.tmx", "")
	equal(t, "layers", len(m.Layers), 6)
	for _, l := range m.Layers {
		equal(t, l.Name, l.Chunks[0].Cells, []tiled.GID{1, 0, tiled.FlipX | 2, 300, 0, 0xF0000001})
		equal(t, l.Name, [3]tiled.GID{l.At(0, 1), l.At(3, 0), l.At(2, 1).Plain()}, [3]tiled.GID{300, 0, 1})
	}
}

func TestInfiniteMapsReachNegativeCells(t *testing.T) {
	l := load(t, "a.tmx", tmx(`infinite="1"`, `<layer><data encoding="csv">
		<chunk x="-17" y="-1" width="2" height="2">1,2,3,4</chunk>
		<chunk x="1000000" y="0" width="1" height="1">5</chunk></data></layer>`)).Layers[0]
	equal(t, "cells", []tiled.GID{l.At(-17, -1), l.At(-16, 0), l.At(1000000, 0), l.At(0, 0)}, []tiled.GID{1, 4, 5, 0})
}

func TestObjectsAndPropertiesInBothFormats(t *testing.T) {
	for _, name := range []string{"maps/objects.tmx", "maps/objects.tmj"} {
		m := load(t, name, "")
		equal(t, name, m.Properties, tiled.Properties{
			"dark": true, "fog": color.NRGBA{255, 0, 16, 128}, "gravity": 9.0, "lives": -3, "next": "levels/two.tmx",
			"sign": "Fish & chips\nat the café", "start": 1, "title": "007",
		})
		equal(t, name, m.Background, color.NRGBA{16, 32, 48, 128})
		equal(t, name, *m.ObjectByID(m.Properties.Int("start")), tiled.Object{
			ID: 1, Name: "start", Class: "spawn", Layer: m.Layer("shapes"), X: 1.5, Y: -2, Visible: true, Opacity: 1, Shape: tiled.Point,
		})
		equal(t, name, []tiled.Shape{m.Object("pond").Shape, m.Object("path").Shape}, []tiled.Shape{tiled.Ellipse, tiled.Polyline})
		equal(t, name, m.Object("hill").Points, []tiled.Vec{{0, 0}, {4.5, -1}, {2, 3}})
		equal(t, name, *m.Object("label").Text, tiled.Text{
			Text: "Hello", Font: "sans-serif", Size: 12, Color: color.NRGBA{255, 0, 0, 255}, Wrap: true, Kerning: true, HAlign: "center", VAlign: "top",
		})
		// The tile gives the class and two properties, the template the name, size and cost, and the object its loot.
		equal(t, name, slices.Collect(m.Objects("wall")), []*tiled.Object{{
			ID: 6, Name: "crate", Class: "wall", Layer: m.Layer("shapes"), X: 8, Y: 40, Width: 16, Height: 16, Visible: true, Opacity: 1,
			Shape: tiled.Rectangle, GID: 6, Properties: tiled.Properties{"solid": true, "sound": "maps/sets/thud.wav", "cost": 5, "loot": "key"},
		}})
	}
}

func TestClassAndListProperties(t *testing.T) {
	want := tiled.Properties{"ai": tiled.Properties{"range": 4, "eye": tiled.Properties{"open": true}}, "bag": []any{10, "text", []any{true}}}
	equal(t, "TMX", load(t, "a.tmx", tmx("", `<properties>
		<property name="ai" type="class" propertytype="AI"><properties><property name="range" type="int" value="4"/>
			<property name="eye" type="class"><properties><property name="open" type="bool" value="true"/></properties></property>
		</properties></property>
		<property name="bag" type="list"><item type="int" value="10"/><item value="text"/><item type="list"><item type="bool" value="true"/></item></property>
		</properties>`)).Properties, want)
	equal(t, "JSON", load(t, "a.tmj", `{"tilewidth": 8, "tileheight": 8, "layers": [], "properties": [
		{"name": "ai", "type": "class", "value": {"range": 4, "eye": {"open": true}}},
		{"name": "bag", "type": "list", "value": [{"type": "int", "value": 10}, {"value": "text"}, {"type": "list", "value": [{"type": "bool", "value": true}]}]}
	]}`).Properties, want)
}

func TestTilesetsInBothFormats(t *testing.T) {
	for _, name := range []string{"sheet.tsx", "sheet.tsj"} {
		m := load(t, "maps/a.tmx", tmx("", `<tileset firstgid="10" source="sets/`+name+`"/>`))
		equal(t, name, m.Images, []tiled.Image{{Source: "sheet.png", From: "maps/sets/" + name}})
		wall, water := m.Tile(11|tiled.FlipY), m.Tile(14)
		equal(t, name, []any{wall.Class, wall.Properties.Int("cost"), wall.Shapes[0].Height}, []any{"wall", 3, 5.0})
		equal(t, name, water.Rect, image.Rect(11, 11, 19, 19))
		for ms, id := range map[time.Duration]int{0: 4, 99: 4, 100: 0, 349: 0, 350: 4, -1: 0} {
			equal(t, fmt.Sprint(name, " at ", ms), water.At(ms*time.Millisecond).ID, id)
		}
		equal(t, "below the first tileset", m.Tile(9).Tileset, nil)
	}
}

func TestJSONFromBeforeTiled12(t *testing.T) {
	m := load(t, "a.json", `{"version": 1, "tilewidth": 8, "tileheight": 8, "layers": [],
		"properties": {"fog": "#ff0000"}, "propertytypes": {"fog": "color"},
		"tilesets": [{"firstgid": 1, "image": "a.png", "imagewidth": 16, "imageheight": 8, "tilewidth": 8, "tileheight": 8,
			"tiles": {"1": {"type": "wall"}}, "tileproperties": {"1": {"cost": 3}}, "tilepropertytypes": {"1": {"cost": "float"}}}]}`)
	tile := m.Tile(2)
	equal(t, "values", []any{m.Properties["fog"], tile.Class, tile.Properties["cost"], tile.Rect.Min.X}, []any{color.NRGBA{255, 0, 0, 255}, "wall", 3.0, 8})
}

func TestATemplateBringsItsTileset(t *testing.T) {
	m := load(t, "maps/a.tmx", tmx("", `<tileset firstgid="1" source="sets/loose.tsx"/>
		<objectgroup><object template="things/crate.tx"/></objectgroup>`))
	tile := m.Tile(m.Object("crate").GID)
	equal(t, "tiles", []any{tile.Tileset.Name, tile.ID, m.Tile(4).Tileset.Name}, []any{"sheet", 1, "loose"})
}

func TestACollisionShapeTakesItsTemplate(t *testing.T) {
	m := load(t, "maps/a.tmx", tmx("", `<tileset firstgid="1" tilewidth="8" tileheight="8"><tile id="0"><objectgroup>
		<object template="things/feet.tx" x="1" y="5"/><object template="things/crate.tx"/>
		</objectgroup></tile></tileset><objectgroup><object template="things/crate.tx"/></objectgroup>`))
	feet := m.Tile(1).Shapes[0]
	equal(t, "shape", []any{feet.Class, feet.Shape, feet.X, feet.Width, feet.Height}, []any{"feet", tiled.Ellipse, 1.0, 6.0, 3.0})
	equal(t, "the tile of a template that a shape used first", m.Tile(m.Object("crate").GID).Tileset.Name, "sheet")
}

func TestCellAtFindsTheCellUnderItsCentre(t *testing.T) {
	for _, attributes := range []string{
		`orientation="orthogonal"`, `orientation="isometric"`, `orientation="oblique" skewx="3" skewy="-2"`,
		`orientation="staggered" staggeraxis="x"`, `orientation="staggered" staggerindex="even"`,
		`orientation="hexagonal" hexsidelength="4" staggeraxis="x" staggerindex="even"`, `orientation="hexagonal" hexsidelength="4"`,
	} {
		m := load(t, "a.tmx", tmx(attributes, ""))
		for i := range 36 {
			cell := image.Pt(i%6-3, i/6-3)
			corner := m.Anchor(cell.X, cell.Y)
			for _, off := range []tiled.Vec{{4, -4}, {1.5, -4}, {6.5, -4}, {4, -1.5}, {4, -6.5}} {
				skew := tiled.Vec{X: off.Y / 8 * float64(m.Skew.X), Y: off.X / 8 * float64(m.Skew.Y)}
				equal(t, attributes, image.Pt(m.CellAt(corner.X+off.X+skew.X, corner.Y+off.Y+skew.Y)), cell)
			}
		}
	}
}

func TestReferencesAndDetection(t *testing.T) {
	ofMap := []string{"keyed.png", "sets/loose.tsx", "sets/sheet.tsx", "sky.png", "things/crate.tx"}
	for _, c := range []struct {
		name, as string
		kind     formats.Type
		refs     []string
	}{
		{"orthogonal.tmx", "a.tmx", formats.Scene, ofMap},
		{"orthogonal.tmx", "a.xml", formats.Scene, ofMap},
		{"orthogonal.tmj", "a.json", formats.Scene, ofMap},
		{"sets/loose.tsx", "a.tsx", formats.Data, []string{"tall.png", "wide.png"}},
		{"sets/sheet.tsj", "a.json", formats.Data, []string{"sheet.png"}},
		{"things/crate.tx", "a.tx", formats.Data, []string{"../sets/sheet.tsx"}},
		{"../README.md", "typescript.tsx", formats.Data, nil},
	} {
		f, _ := file(path.Join("maps", c.name), "")
		e := &formats.Entry{Path: c.as, Type: formats.TypeOf(c.as)}
		refs, err := formats.References(e, f.Data, formats.Limits{})
		slices.Sort(refs)
		equal(t, c.as, []any{formats.Detect(e, f.Data), refs, err}, []any{c.kind, c.refs, nil})
	}
}

func TestFaultsAreNamed(t *testing.T) {
	var bomb bytes.Buffer
	w := zlib.NewWriter(&bomb)
	_, _ = w.Write(make([]byte, 1<<20))
	w.Close()
	for body, want := range map[string]string{
		`<layer name="a"><data encoding="csv">1</data></layer>`:                                                                    `layer "a": it has 1 cells, and 2x1 needs 2`,
		`<layer><data encoding="csv">1,4294967296</data></layer>`:                                                                  `cell 1 is "4294967296"`,
		`<layer><data encoding="csv">1,-1</data></layer>`:                                                                          `cell 1 is "-1"`,
		`<layer><data encoding="base64" compression="lzma"/></layer>`:                                                              `line 2: "compression" must be one of`,
		`<layer width="60000" height="60000"><data encoding="csv"/></layer>`:                                                       "Limits.Bytes",
		`<tileset firstgid="1" source="absent.tsx"/>`:                                                                              "line 2: absent.tsx",
		`<tileset firstgid="1" source="encodings.tmx"/>`:                                                                           "not a Tiled tileset",
		`<objectgroup><object x="left"/></objectgroup>`:                                                                            `line 2: "x" must be a number, not "left"`,
		strings.Repeat("<group>", 300) + strings.Repeat("</group>", 300):                                                           "Limits.Nesting",
		`<layer><data encoding="base64" compression="zlib">` + base64.StdEncoding.EncodeToString(bomb.Bytes()) + `</data></layer>`: "more than the 8 bytes",
	} {
		_, err := parse("a.tmx", tmx("", body))
		if err == nil || !strings.Contains(err.Error(), want) || strings.HasPrefix(want, "Limits") != errors.Is(err, formats.ErrLimit) {
			t.Errorf("%.60s: got %v, want %q", body, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, name := range []string{"encodings.tmx", "maps/objects.tmx", "maps/objects.tmj", "maps/hexagonal-x.tmx", "maps/infinite.tmj", "maps/orthogonal.tmx"} {
		seed, _ := file(name, "")
		f.Add(string(seed.Data))
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = formats.References(&formats.Entry{Path: "a.tmx", Type: formats.Scene}, []byte(text), formats.Limits{})
		m, err := parse("maps/a.tmx", text)
		if err != nil {
			return
		}
		b := m.Bounds()
		for l := range m.AllLayers() {
			for _, c := range m.AppendCells(nil, l, tiled.Vec{X: float64(b.Min.X), Y: float64(b.Min.Y)}, tiled.Vec{X: float64(b.Max.X), Y: float64(b.Max.Y)}) {
				tile := m.Tile(c.GID)
				if tile.At(time.Second); len(l.Chunks) == 1 && l.At(c.X, c.Y) != c.GID {
					t.Fatalf("%+v is %d", c, l.At(c.X, c.Y))
				}
			}
		}
	})
}
