package assetdb_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/assetdb"
	"github.com/satchel/satchel/formats/material"
	"github.com/satchel/satchel/formats/mesh"
	"github.com/satchel/satchel/formats/texture"
	"github.com/satchel/satchel/formats/typedjson"
)

// version1.db stands for the databases that games ship, so it must never be written again.
func TestFirstVersionsDatabaseStillLoads(t *testing.T) {
	d, limits := open(t, "testdata/version1.db"), formats.Limits{}
	same(t, d.Verify(), nil)
	same(t, entry(t, d, "a.mtl").Tags, []string{"art"})

	_, data := content(t, d, "texture/checker.png")
	same(t, must(texture.Decode(data, "", limits)).Layers[0][0].Pix[:8], []byte{81, 195, 19, 255, 135, 170, 18, 255})

	e, data := content(t, d, "a.obj")
	blue := must(mesh.Decode(e, data, limits)).Parts[1]
	same(t, []any{blue.Material, blue.Positions}, []any{"blue", [][3]float32{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}}})

	e, data = content(t, d, "material/checker.json")
	same(t, material.References(must(material.Parse(data, e.Dependencies))...), []string{"/shader/basic.json", "/texture/checker.png"})
	e, data = content(t, d, "shader/basic.json")
	same(t, must(material.ParsePipeline(data, e.Dependencies)).Fragment, "/shader/basic.frag")

	type level struct {
		Short, Ints []int
		Floats      []float64
	}
	var fromBlob, fromText level
	want := level{Short: []int{0, 1, 2}}
	for i := range 16384 {
		want.Ints, want.Floats = append(want.Ints, i%300-1), append(want.Floats, float64(i%5-1)/4)
	}
	_, data = content(t, d, "level.json")
	same(t, typedjson.Unmarshal(data, &fromBlob, formats.Linker{}, limits), nil)
	same(t, json.Unmarshal(must(typedjson.Unpack(data, limits)), &fromText), nil)
	same(t, []level{fromBlob, fromText}, []level{want, want})
}

func ExampleID() {
	fmt.Println(assetdb.ID("model/test.obj"))
	// Output: -2884086619520663698
}
