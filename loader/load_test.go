package loader_test

import (
	"errors"
	"fmt"
	"image"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/loader"
	"github.com/satchel/satchel/platform"
	"github.com/satchel/satchel/resolve"
)

func TestLoadGivesTheTypeThatTheFileImplies(t *testing.T) {
	g := newGame(t, loader.Options{}, files{
		"a.png": square(2, red), "picture": square(2, red), "a.json": "[1]", "a.xyz": "?", "a.note": "hi",
		"a.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
	})
	for key, want := range map[string]string{
		"a.png": "*asset.Texture", "picture": "*asset.Texture", "a.json": "*asset.Data", "a.xyz": "*asset.Data",
		"a.note": "*loader_test.note", "a.obj": "*asset.Model",
	} {
		equal(t, key, fmt.Sprintf("%T", must(g.Load(key))), want)
		equal(t, key, must(g.GoType(key)).String(), want)
	}
}

func TestEveryKeyForAnEntryGivesTheSameAsset(t *testing.T) {
	keys := []string{"0:ui/café.note", "ui/café@linux.note", "ui/café.note", `.\UI\CAFÉ.note`, "ui/cafe\u0301.note"}
	for first := range keys {
		g := newGame(t, loader.Options{Platform: platform.Linux}, files{"ui/café@linux.note": "linux", "ui/café.note": "any"})
		n := g.note(keys[first])
		equal(t, "the text", n.Text, "linux")
		for _, key := range keys {
			equal(t, key, g.note(key), n)
			equal(t, key, must(g.Load(key)), any(n))
		}
		equal(t, "misses", g.Stats().Misses, 1)
	}
}

func TestOneFileLoadsAsSeveralTypes(t *testing.T) {
	g := newGame(t, loader.Options{}, files{"a.png": square(3, green)})
	equal(t, "the texture", colourOf(g.texture("a.png").Image), green)
	equal(t, "the pixels", colourOf(must(loader.From[asset.Pixels](g.Manager, "a.png"))), green)
	equal(t, "the bytes", string(must(loader.Key[asset.Data]("a.png").From(g.Manager)).Bytes), square(3, green))
}

func TestDecodeGivesAPrivateCopy(t *testing.T) {
	g := newGame(t, loader.Options{}, files{"a.json": "[1,2]"})
	shared := must(loader.From[[]int](g.Manager, "a.json"))
	must(loader.Decode[[]int](g.Manager, "a.json"))[0] = 9
	equal(t, "the next copy", fmt.Sprint(must(loader.Decode[[]int](g.Manager, "a.json"))), "[1 2]")
	equal(t, "the shared one", fmt.Sprint(*shared), "[1 2]")
	_, err := loader.Decode[[]int](g.Manager, "b.json")
	equal(t, "a missing key", errors.Is(err, fs.ErrNotExist), true)
}

func TestErrorsPrintTheChain(t *testing.T) {
	g := newGame(t, loader.Options{}, files{"a.fres": descriptor("level", "a.txt", "tiles/Grass.png"), "a.txt": "", "tiles/grass_1.png": ""})
	_, err := g.Load("level")
	equal(t, "the error", fmt.Sprint(err), `load "level": needs "tiles/Grass.png": not found in 0 (did you mean "tiles/grass_1.png"?)`)
	equal(t, "errors.Is", errors.Is(err, fs.ErrNotExist), true)
	_, err = g.Load("tiles")
	mentions(t, err, "it is a folder")
}

func TestConcurrentLoadsReadOnce(t *testing.T) {
	for _, key := range []string{"a.note", "a.json"} {
		disk := spy(files{key: "{}"})
		g := newGame(t, loader.Options{})
		check(t, g.MountFS("disk", disk))
		var wg sync.WaitGroup
		got := make([]any, 32)
		for i := range got {
			wg.Go(func() { got[i] = must(g.Load(key)) })
		}
		wg.Wait()
		equal(t, "different assets", len(slices.Compact(got)), 1)
		equal(t, "opens of "+key, disk.opens[key], 1)
	}
}

func TestACachedLoadAllocatesNothing(t *testing.T) {
	g := newGame(t, loader.Options{}, files{"a.note": "a"})
	equal(t, "allocations", testing.AllocsPerRun(100, func() {
		_, _ = g.Load("A.note")
		_, _ = loader.From[note](g.Manager, "a.note")
	}), 0)
	equal(t, "hits", g.Stats().Hits, 201)
}

func TestACycleThroughDecodersIsAnError(t *testing.T) {
	g := newGame(t, loader.Options{}, files{"a.note": "left\nb.note", "b.note": "right\na.note", "self.note": "me\nself.note"})
	_, err := g.Load("a.note")
	mentions(t, err, `cycle: "a.note" -> "b.note" -> "a.note"`)
	_, err = g.Load("self.note")
	equal(t, "errors.Is", errors.Is(err, resolve.ErrCycle), true)

	// Each end is entered first by its own goroutine.
	left, right := newGate(t, "left"), newGate(t, "right")
	errs := make(chan error)
	for _, key := range []string{"a.note", "b.note"} {
		go func() {
			_, err := g.Load(key)
			errs <- err
		}()
	}
	<-left.reached
	<-right.reached
	left.open()
	right.open()
	mentions(t, <-errs, "cycle")
	mentions(t, <-errs, "cycle")
}

func TestADecodersPanicIsAnError(t *testing.T) {
	_, err := newGame(t, loader.Options{}, files{"a.note": "panic"}).Load("a.note")
	mentions(t, err, "a.note", "in a note")
}

func TestNestingIsLimited(t *testing.T) {
	chain := files{"20.note": "end"}
	for i := range 20 {
		chain[fmt.Sprint(i, ".note")] = fmt.Sprint("n\n", i+1, ".note")
	}
	g := newGame(t, loader.Options{Limits: formats.Limits{Nesting: 10}}, chain)
	_, err := g.Load("0.note")
	equal(t, "errors.Is", errors.Is(err, formats.ErrLimit), true)
	g.note("10.note")
}

func TestALongChainOfDeclaredDependenciesLoadsEachOnce(t *testing.T) {
	const length = 3000
	chain := files{"a.txt": "a", "end.fres": descriptor(fmt.Sprint("k", length), "a.txt")}
	for i := range length {
		chain[fmt.Sprint(i, ".fres")] = descriptor(fmt.Sprint("k", i), "a.txt", fmt.Sprint("k", i+1))
	}
	g := newGame(t, loader.Options{Budget: 1}, chain)
	must(g.Load("k0"))
	equal(t, "misses", g.Stats().Misses, length+1)
}

func TestADeclaredDependencyWithoutADecoderIsNoFault(t *testing.T) {
	g := newGame(t, loader.Options{}, files{"a.fres": descriptor("level", "a.txt", "b.fbx"), "a.txt": "", "b.fbx": "Kaydara FBX Binary"})
	must(g.Load("level"))
	_, err := g.Load("b.fbx")
	mentions(t, err, "FBX")
}

func TestATextureTooLargeForTheGPUIsAnError(t *testing.T) {
	wide := encodePNG(image.NewGray(image.Rect(0, 0, ebiten.MaxImageSize()+1, 1)))
	_, err := newGame(t, loader.Options{Limits: formats.Limits{ImageSide: 1 << 20}}, files{"a.png": wide}).Load("a.png")
	mentions(t, err, "too large", "GPU")
}

func TestInfo(t *testing.T) {
	g := newGame(t, loader.Options{}, files{
		"m/a.obj": "mtllib a.mtl\n", "m/a.mtl": "", "m.tags": "level1", "m/a.obj.mimetype": "model/obj", "m/b.png": "",
	})
	want := loader.Info{Key: "m/a.obj", Type: formats.Model, Tags: []string{"level1"}, Dependencies: []string{"m/a.mtl"}, MIME: "model/obj", Size: 13, Mount: "0"}
	if got := must(g.Info("M/A.obj")); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	equal(t, "a MIME type by extension", must(g.Info("m/b.png")).MIME, "image/png")
	equal(t, "that of any other file", must(g.Info("m/a.mtl")).MIME, "application/octet-stream")
	equal(t, "a tag and a glob", fmt.Sprint(g.Find("#level1", "**/*.png", "nothing")), "[m/a.mtl m/a.obj m/b.png]")
	equal(t, "misses", g.Stats().Misses, 0)
}

func TestLateLoadsAreTold(t *testing.T) {
	g := newGame(t, loader.Options{}, files{"a.note": "a", "b.note": "b", "c.note": "c"})
	check(t, g.preload("a.note").Wait())
	var late []string
	g.OnLateLoad(func(l loader.LateLoad) { late = append(late, l.Key) })
	check(t, g.preload("c.note").Wait())
	for _, key := range []string{"A.note", "b.note", "b.note", "c.note"} {
		g.note(key)
	}
	equal(t, "late loads", fmt.Sprint(late), "[b.note]")
}

func TestAClosedManagerRefusesAndItsAssetsStay(t *testing.T) {
	g := newGame(t, loader.Options{}, files{"a.png": square(2, red)})
	tex := g.texture("a.png")
	check(t, g.Close())
	_, loadErr := g.Load("a.png")
	_, openErr := g.Open("a.png")
	for _, err := range []error{loadErr, openErr, g.MountFS("x", files{}.fs()), g.preload("**").Wait(), g.Watch()} {
		equal(t, fmt.Sprint(err), errors.Is(err, loader.ErrClosed), true)
	}
	g.Update()
	equal(t, "the texture", colourOf(tex.Image), red)
}

func TestALongChainThatEndsInAMissingKeyFailsEachLinkOnce(t *testing.T) {
	const length = 3000
	chain := files{"a.txt": "a"}
	for i := range length {
		chain[fmt.Sprint(i, ".fres")] = descriptor(fmt.Sprint("k", i), "a.txt", fmt.Sprint("k", i+1))
	}
	g := newGame(t, loader.Options{}, chain)
	err := g.preload("k*").Wait()
	mentions(t, err, `load "k0": needs "k1": needs "k2"`, `needs "k31": ...: needs "k3000": not found`)
	equal(t, "errors.Is", errors.Is(err, fs.ErrNotExist), true)
	equal(t, "misses", g.Stats().Misses, length)
}

func TestOnlyTheFirstOfVeryManyMissingKeysGetSuggestions(t *testing.T) {
	many := files{}
	for i := range 5000 {
		many[fmt.Sprint(i, ".txt")] = ""
	}
	g := newGame(t, loader.Options{}, many)
	suggests := func(i int) bool {
		_, err := g.Load(fmt.Sprint(i, ".text"))
		return strings.Contains(err.Error(), fmt.Sprintf(`did you mean "%d.txt"`, i))
	}
	for i := range 5000 {
		g.Find(fmt.Sprint(i, ".tex")) // prints nothing, so searches for nothing
	}
	searches := 0
	for i := range 5000 {
		if suggests(i) {
			searches++
		}
	}
	equal(t, "between 16 and 500 searches", searches >= 16 && searches <= 500, true)
	equal(t, "the first again", suggests(0), true)
}

// shape is a game's type that has several decoders.
type shape struct{ Kind string }

func TestATypeWithSeveralDecodersGetsTheOneThatTheFileNames(t *testing.T) {
	for _, kind := range []string{"circle", "box"} {
		asset.Register(asset.Decoder[shape]{TypeNames: []string{kind}, Decode: func([]byte, *asset.Context) (*shape, error) { return &shape{kind}, nil }})
	}
	g := newGame(t, loader.Options{}, files{"a.json": `{"type":"circle"}`, "b.json": `{"type":"box"}`, "c.json": `{"type":"circle"}`})
	equal(t, "by Load", must(g.Load("a.json")).(*shape).Kind+must(g.Load("b.json")).(*shape).Kind, "circlebox")
	equal(t, "by From", must(loader.From[shape](g.Manager, "c.json")).Kind, "circle")
}
