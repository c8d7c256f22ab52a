//go:build !satchel_lite

package asset_test

import (
	"encoding/binary"
	"fmt"
	"image/color"
	"io/fs"
	"reflect"
	"strings"
	"testing"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/formats/assetdb"
	"github.com/satchel/satchel/formats/bpkg"
	"github.com/satchel/satchel/formats/material"
	"github.com/satchel/satchel/loader"
)

func TestDataScriptsAndMaterialsAreTheSameFromAnyContainer(t *testing.T) {
	files := textFiles{
		"level.json": "{\"type\": \"MAZE\", // packed\n \"tiles\": [1, 300], \"wall\": \"red.png\"}", "a.csv": "hp\n3\n", "ai.lua": "run()",
		"fx/mix.material": `{"shader": "mix.kage", "textures": {"diffuse": "red.png"}, "uniforms": {"Add": [0, 0.2, 0], "Times": 1}}`,
		"fx/db.json":      `{"type": "MATERIAL", "val": {"shader": "s.json", "parameters": [{"type": "TEXTURE_GPU", "val": "Red.png"}]}}`,
		"fx/s.json":       `{"type": "SHADER", "val": {"vertex": "a.vert", "fragment": "a.frag", "ztest": "Always"}}`,
		"fx/a.vert":       "vertex", "fx/a.frag": "fragment", "fx/mix.kage": mixingKage, "a.mtl": "newmtl a\nmap_Kd red.png", "red.png": redDot,
	}
	for name, m := range map[string]*loader.Manager{"folder": files.mount(t), "bpkg": files.packed(t, bpkg.Write), "db": files.packed(t, assetdb.Write)} {
		t.Run(name, func(t *testing.T) {
			type maze struct {
				Tiles []uint16
				Wall  *asset.Texture
			}
			red := loader.Must(loader.From[asset.Texture](m, "red.png"))
			loadsAs(t, m, "level.json", maze{[]uint16{1, 300}, red})
			loadsAs(t, m, "level.json", files["level.json"])
			loadsAs(t, m, "level.json", asset.Data{Bytes: []byte(files["level.json"])})
			loadsAs(t, m, "a.csv", []struct{ HP int }{{3}})
			loadsAs(t, m, "ai.lua", asset.Script{Source: "run()", Language: "lua"})
			if text, err := fs.ReadFile(m, "level.json"); string(text) != files["level.json"] {
				t.Errorf("Open gave %q, %v", text, err)
			}
			if _, err := loader.From[struct{ Tiles []int8 }](m, "level.json"); err == nil || !strings.Contains(strings.ToLower(err.Error()), "tiles") {
				t.Errorf("300 in an int8 gave %v", err)
			}
			for key, want := range map[string]color.RGBA{"fx/mix.material": {255, 51, 0, 255}, "fx/db.json": {255, 0, 0, 255}, "a.mtl": {255, 0, 0, 255}} {
				if got := drawnBy(t, loader.Must(m.Load(key)).(*asset.Material), nil); got != want {
					t.Errorf("%s drew %v", key, got)
				}
			}
			if s := loader.Must(m.Load("fx/s.json")).(*asset.Shader); string(s.Stages["fragment"].Source) != "fragment" || s.States.DepthTest != material.Always {
				t.Errorf("the SHADER is %+v", s)
			}
		})
	}
}

func TestOriginalDatabaseLoadsWithOrWithoutMetadata(t *testing.T) {
	for _, name := range []string{"meadow.db", "no-metadata.db"} {
		m := loader.New(loader.Options{CacheDir: t.TempDir()})
		defer m.Close()
		if err := m.Mount("../formats/assetdb/testdata/" + name); err != nil {
			t.Fatal(err)
		}
		grass := loader.Must(m.Load("material/grass.json")).(*asset.Material)
		crate := loader.Must(m.Load("model/crate.obj")).(*asset.Model)
		const spirV = 0x07230203
		got := []any{len(grass.Textures), binary.LittleEndian.Uint32(grass.Shader.Stages["vertex"].Source), len(crate.Parts[0].Indices)}
		if want := []any{2, uint32(spirV), 36}; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
		if got := fmt.Sprint(loader.Must(m.Load("texture/café.png")).(*asset.Texture).Image.Bounds()); got != "(0,0)-(5,3)" {
			t.Errorf("%s: the texture is %v", name, got)
		}
	}
}
