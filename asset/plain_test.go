package asset_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/gputest"
	"github.com/satchel/satchel/loader"
)

// textFiles maps names to contents.
type textFiles map[string]string

func (files textFiles) fs() fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

func (files textFiles) mount(t *testing.T) *loader.Manager {
	t.Helper()
	m := loader.New(loader.Options{CacheDir: t.TempDir()})
	t.Cleanup(func() { m.Close() })
	if err := m.MountFS("base", files.fs()); err != nil {
		t.Fatal(err)
	}
	return m
}

type containerWriter = func(path string, items []formats.Item, o formats.WriteOptions) error

// packed mounts a container that write has made of the files.
func (files textFiles) packed(t *testing.T, write containerWriter) *loader.Manager {
	t.Helper()
	var items []formats.Item
	for name, text := range files {
		e := formats.Entry{Key: name, Path: name, Type: formats.TypeOf(name), Size: int64(len(text))}
		items = append(items, formats.Item{Entry: e, Read: func() ([]byte, error) { return []byte(text), nil }})
	}
	path := filepath.Join(t.TempDir(), "packed")
	m := loader.New(loader.Options{CacheDir: t.TempDir()})
	t.Cleanup(func() { m.Close() })
	if err := errors.Join(write(path, items, formats.WriteOptions{}), m.Mount(path)); err != nil {
		t.Fatal(err)
	}
	return m
}

// overlay mounts files over m, and runs the game until changed is true.
func (files textFiles) overlay(t *testing.T, m *loader.Manager, changed func() bool) {
	t.Helper()
	if err := m.MountFS("mod", files.fs()); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(10 * time.Second); !changed(); gputest.Frame() {
		if m.Update(); time.Now().After(deadline) {
			t.Fatal("the change never arrived")
		}
	}
}

func dotPNG(c color.NRGBA) string {
	dot := image.NewNRGBA(image.Rect(0, 0, 1, 1))
	dot.SetNRGBA(0, 0, c)
	var file bytes.Buffer
	_ = png.Encode(&file, dot)
	return file.String()
}

var redDot = dotPNG(color.NRGBA{R: 255, A: 255})

func loadsAs[T any](t *testing.T, m *loader.Manager, key string, want T) {
	t.Helper()
	if got, err := loader.From[T](m, key); err != nil || !reflect.DeepEqual(*got, want) {
		t.Errorf("%s: got %+v, %v; want %+v", key, got, err, want)
	}
}

func TestDataFilesFillTheCallersTypes(t *testing.T) {
	m := textFiles{
		"a.json": "\ufeff{\"hp\": 3, // ok\r\n}", "a.csv": "hp;x\r\n3;1,5\r\n", "a.tsv": "a,b\tc\n", "a.txt": "\ufeffone\r\ntwo\n",
		"sheet.txt": "hp\tx\n3\t\n", "list": `["a"]`, "a.bin": "\x00\xff",
	}.mount(t)
	type stats struct{ HP int }
	loadsAs(t, m, "a.json", stats{3})
	loadsAs(t, m, "a.csv", []stats{{3}})
	loadsAs(t, m, "sheet.txt", []stats{{3}})
	loadsAs(t, m, "a.tsv", [][]string{{"a,b", "c"}})
	loadsAs(t, m, "a.txt", "one\r\ntwo\n")
	loadsAs(t, m, "a.txt", []string{"one", "two"})
	loadsAs(t, m, "list", []string{"a"})
	loadsAs(t, m, "a.bin", []byte{0, 255})
	loadsAs(t, m, "a.bin", asset.Data{Bytes: []byte{0, 255}})
}

func TestAssetPointersTakeKeys(t *testing.T) {
	m := textFiles{
		"units/a.json": `{"skins": {"red": ["red.png", "/red.png"]}}`, "units/a.csv": "icon,hp\nRed.png,1\n,2\n",
		"units/bad.json": `{"skins": {"blue": ["blue.png"]}}`, "units/red.png": redDot, "red.png": redDot,
	}.mount(t)
	type unit struct {
		Icon  *asset.Texture
		Skins map[string][]*asset.Texture
	}
	near, root := loader.Must(loader.From[asset.Texture](m, "units/red.png")), loader.Must(loader.From[asset.Texture](m, "red.png"))
	if got := loader.Must(loader.From[unit](m, "units/a.json")); !slices.Equal(got.Skins["red"], []*asset.Texture{near, root}) {
		t.Errorf("from JSON: %+v", got)
	}
	if got := *loader.Must(loader.From[[]unit](m, "units/a.csv")); got[0].Icon != near || got[1].Icon != nil {
		t.Errorf("from CSV: %+v", got)
	}
	if _, err := loader.From[unit](m, "units/bad.json"); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "skins.blue[0]") {
		t.Errorf("a missing file gave %v", err)
	}
}

type quest struct {
	Text   string
	Steps  []int
	Sequel *quest
}

func TestRegisteredTypeNameChoosesTheGoType(t *testing.T) {
	asset.RegisterJSON[quest]("QUEST", "text")
	m := textFiles{
		"a.json": `{"type": "QUEST", "text": "a.txt", "sequel": "b.json"}`, "a.txt": "",
		"b.json":    `{"type": "QUEST", "sequel": {"steps": [1, 2]}}`,
		"lost.json": `{"type": "QUEST", "text": "lost.txt"}`, "loop.json": `{"type": "QUEST", "sequel": "loop.json"}`,
	}.mount(t)
	got, err := m.Load("a.json")
	if want := (&quest{Text: "a.txt", Sequel: &quest{Sequel: &quest{Steps: []int{1, 2}}}}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if info, err := m.Info("a.json"); err != nil || !slices.Contains(info.Dependencies, "a.txt") {
		t.Errorf("Info gave %+v, %v", info, err)
	}
	for key, mention := range map[string]string{"lost.json": "lost.txt", "loop.json": "cycle"} {
		if _, err := m.Load(key); err == nil || !strings.Contains(err.Error(), mention) {
			t.Errorf("%s gave %v", key, err)
		}
	}
}

func TestUsersDecoderReloadsWithItsDependenciesAndFailsCleanly(t *testing.T) {
	type note struct{ text string }
	asset.Register(asset.Decoder[note]{
		Extensions: []string{".note"},
		Decode: func(data []byte, c *asset.Context) (*note, error) {
			ref, isLink := strings.CutPrefix(string(data), "see ")
			if !isLink {
				return &note{string(data[0])}, nil // an empty file panics
			}
			other, err := asset.Need[note](c, ref)
			if err != nil {
				return nil, err
			}
			return &note{"at " + other.text}, nil
		},
	})
	m := textFiles{"a.note": "see b.txt", "b.txt": "1", "empty.note": "", "x.note": "see y.note", "y.note": "see x.note"}.mount(t)
	for key, mention := range map[string]string{"empty.note": "panic", "x.note": "cycle"} {
		if _, err := m.Load(key); err == nil || !strings.Contains(err.Error(), mention) {
			t.Errorf("%s gave %v", key, err)
		}
	}
	held := loader.Must(m.Load("a.note")).(*note)
	textFiles{"b.txt": "2"}.overlay(t, m, func() bool { return held.text == "at 2" })
}

func TestPlainValuesAreChargedTheirMemory(t *testing.T) {
	m := textFiles{"a.json": "[0" + strings.Repeat(",0", 99_999) + "]"}.mount(t)
	loader.Must(loader.From[[]int64](m, "a.json"))
	if got := m.Stats().Bytes; got < 800_000 || got > 1_100_000 {
		t.Errorf("100,000 eight-byte numbers cost %d bytes", got)
	}
}

func TestDataAndPlainValuesReloadInPlace(t *testing.T) {
	m := textFiles{"a.json": `{"a": 1}`}.mount(t)
	value, data := loader.Must(loader.From[map[string]int](m, "a.json")), loader.Must(loader.From[asset.Data](m, "a.json"))
	textFiles{"a.json": `{"b": 2}`}.overlay(t, m, func() bool {
		return maps.Equal(*value, map[string]int{"b": 2}) && data.Text() == `{"b": 2}`
	})
}

func ExampleData() {
	m := loader.New(loader.Options{})
	defer m.Close()
	_ = m.MountFS("game", fstest.MapFS{"items.csv": {Data: []byte("Name;Max HP\nAxe;12\n")}})

	type Item struct {
		Name  string
		MaxHP int
	}
	fmt.Printf("%q\n", loader.Must(loader.From[asset.Data](m, "items.csv")).Text())
	fmt.Println(*loader.Must(loader.From[[]Item](m, "items.csv")))
	// Output:
	// "Name;Max HP\nAxe;12\n"
	// [{Axe 12}]
}

// A game's own format: each line names an image, which becomes a dependency.
func ExampleRegister() {
	type Deck struct{ Cards []*asset.Texture }
	asset.Register(asset.Decoder[Deck]{
		Extensions: []string{".deck"},
		Decode: func(data []byte, c *asset.Context) (*Deck, error) {
			cards, errs := asset.NeedAll[asset.Texture](c, strings.Fields(string(data)))
			return &Deck{Cards: cards}, errors.Join(errs...)
		},
	})

	m := loader.New(loader.Options{})
	defer m.Close()
	_ = m.MountFS("game", fstest.MapFS{
		"cards/hearts.deck": {Data: []byte("ace.png\nace.png\n")},
		"cards/ace.png":     {Data: []byte(redDot)},
	})
	deck := loader.Must(m.Load("cards/hearts.deck")).(*Deck)
	fmt.Println(len(deck.Cards), deck.Cards[0].Key, deck.Cards[0] == deck.Cards[1])
	// Output: 2 cards/ace.png true
}

func ExampleRegisterJSON() {
	type Level struct{ Tiles []uint16 }
	asset.RegisterJSON[Level]("LEVEL")

	m := loader.New(loader.Options{})
	defer m.Close()
	_ = m.MountFS("game", fstest.MapFS{"1.json": {Data: []byte(`{"type": "LEVEL", "tiles": [4, 0, 7]}`)}})
	fmt.Println(loader.Must(m.Load("1.json")).(*Level).Tiles)
	// Output: [4 0 7]
}
