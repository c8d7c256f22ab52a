//go:build !satchel_lite

package asset_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"runtime"
	"strings"
	"testing"

	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/formats/bpkg"
	"github.com/satchel/satchel/loader"
)

// fontCollection joins fonts, whose tables' offsets then count from the collection's start.
func fontCollection(fonts ...[]byte) string {
	be := binary.BigEndian
	file := append(be.AppendUint32([]byte("ttcf\x00\x01\x00\x00"), uint32(len(fonts))), make([]byte, 4*len(fonts))...)
	for i, font := range fonts {
		start, font := uint32(len(file)), bytes.Clone(font)
		be.PutUint32(file[12+4*i:], start)
		for table := range int(be.Uint16(font[4:])) {
			offset := font[12+16*table+8:]
			be.PutUint32(offset, be.Uint32(offset)+start)
		}
		file = append(file, font...)
	}
	return string(file)
}

var fontFiles = textFiles{"ui.ttf": string(goregular.TTF), "both.ttc": fontCollection(goregular.TTF, gomono.TTF), "unnamed": string(gomono.TTF)}

// isGoMono reports whether a face of size 20 has Go Mono's width, which is 0.6 of the size.
func isGoMono(face text.Face) bool {
	width, _ := text.Measure("iiiii", face, 0)
	return math.Abs(width-5*12) < 0.5
}

func ExampleFont() {
	m := loader.New(loader.Options{})
	defer m.Close()
	_ = m.MountFS("assets", fontFiles.fs())

	font := loader.Must(loader.From[asset.Font](m, "both.ttc#Go Mono"))
	// A game calls text.Draw(screen, "Score", font.Face(20), nil).
	width, _ := text.Measure("Score", font.Face(20), 0)
	fmt.Printf("%s, %.0f pixels\n", font.Source.Metadata().Family, width)
	// Output: Go Mono, 60 pixels
}

func TestFontsAndCollectionsAreTheSameFromAPack(t *testing.T) {
	for _, m := range []*loader.Manager{fontFiles.mount(t), fontFiles.packed(t, bpkg.Write)} {
		for key, mono := range map[string]bool{"ui.ttf": false, "unnamed": true, "both.ttc": false, "both.ttc#0": false, "both.ttc#1": true, "both.ttc#go mono": true} {
			if font := loader.Must(m.Load(key)).(*asset.Font); isGoMono(font.Face(20)) != mono {
				t.Errorf("%s is %s", key, font.Source.Metadata().Family)
			}
		}
		if n := len(loader.Must(loader.From[asset.Font](m, "both.ttc")).Sources); n != 2 {
			t.Errorf("the collection has %d fonts", n)
		}
		if _, err := m.Load("both.ttc#2"); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), `1 "Go Mono"`) {
			t.Errorf("a font that is not there gave %v", err)
		}
	}
}

func TestOneFontOfACollectionCostsOnlyItself(t *testing.T) {
	cost := func(key string) int64 {
		m := fontFiles.mount(t)
		loader.Must(m.Load(key))
		return m.Stats().Bytes
	}
	if part, alone := cost("both.ttc#1"), cost("unnamed"); part > alone+1000 {
		t.Errorf("it costs %d bytes, and the same font by itself %d", part, alone)
	}
}

func TestAFaceOrASourceAloneHoldsItsFont(t *testing.T) {
	m := loader.New(loader.Options{Budget: 1, CacheDir: t.TempDir()})
	defer m.Close()
	_ = m.MountFS("base", fontFiles.fs())
	load := func(key string) *asset.Font { return loader.Must(loader.From[asset.Font](m, key)) }
	face, source := load("ui.ttf").Face(20), load("unnamed").Source
	load("both.ttc")
	runtime.GC()
	runtime.GC()
	if load("ui.ttf").Face(20) != face || load("unnamed").Source != source {
		t.Error("a font was loaded twice")
	}
	textFiles{"ui.ttf": string(gomono.TTF)}.overlay(t, m, func() bool { return isGoMono(face) })
}

func TestAFaceCostsNoAllocation(t *testing.T) {
	font := loader.Must(loader.From[asset.Font](fontFiles.mount(t), "ui.ttf"))
	held := font.Face(12)
	for size := range 100 {
		font.Face(float64(size) / 7)
	}
	if n := testing.AllocsPerRun(10, func() { font.Face(12) }); n > 0 || font.Face(12) != held {
		t.Errorf("%v allocations", n)
	}
}
