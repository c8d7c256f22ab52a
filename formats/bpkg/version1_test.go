package bpkg_test

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/mesh"
	_ "github.com/satchel/satchel/formats/obj"
	"github.com/satchel/satchel/formats/texture"
	_ "github.com/satchel/satchel/formats/typedjson"
)

// testdata/version1.bpkg was packed from the folder beside it, and stands for
// the packs that games have shipped. It is never made again.
func TestAVersion1PackStillLoads(t *testing.T) {
	testdata := func(name string) []byte {
		data, err := os.ReadFile(filepath.Join("testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	p := open(t, testdata("version1.bpkg"))
	cooked := func(key string) (*formats.Entry, []byte) {
		e := find(t, p, key)
		if !e.Cooked {
			t.Fatalf("%s is not cooked", key)
		}
		return e, read(t, p, key)
	}

	// The first five are named for the layout of their band.
	for _, key := range []string{"verbatim.png", "indexed.png", "steps.png", "leftward.png", "gradient.png", "cube.png"} {
		want, err := png.Decode(bytes.NewReader(testdata("version1/" + key)))
		if err != nil {
			t.Fatal(err)
		}
		e, data := cooked(key)
		img, err := texture.Decode(data, e.Flags, formats.Limits{})
		if err != nil {
			t.Fatal(err)
		}
		var got []byte
		for _, levels := range img.Layers {
			got = append(got, levels[0].Pix...)
		}
		if !bytes.Equal(got, want.(*image.NRGBA).Pix) || key == "cube.png" && (img.Kind != texture.Cube || len(img.Layers[5]) != 2) {
			t.Errorf("%s has changed", key)
		}
	}

	e, data := cooked("triangle.obj")
	model, err := mesh.Decode(e, data, formats.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	if m := model.Parts[0]; !slices.Equal(m.Positions, [][3]float32{{0, 0, 0}, {2, 0, 0}, {0, 3, 0}}) ||
		!slices.Equal(m.Indices, []uint32{0, 1, 2}) || m.Normals[0] != [3]float32{0, 0, 1} || m.UVs[2] != [2]float32{0, 0} {
		t.Errorf("the triangle is %+v", m)
	}

	e, data = cooked("level.json")
	if _, text, err := formats.Uncook(*e, data, formats.Limits{}); !bytes.Equal(text, testdata("version1/level.json")) {
		t.Errorf("the level is %q: %v", text, err)
	}

	notes, err := p.Lookup("note.txt")
	if len(notes) != 2 || !slices.Equal(notes[0].Tags, []string{"menu"}) || notes[1].Locale != "fr" {
		t.Fatalf("the notes are %+v: %v", notes, err)
	}
	if text, err := p.ReadEntry(&notes[1], nil); string(text) != "bonjour\n" {
		t.Errorf("the French note is %q: %v", text, err)
	}
}
