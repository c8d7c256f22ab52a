//go:build !satchel_lite

package asset_test

import (
	"errors"
	"fmt"
	"image/color"
	"io/fs"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/formats/material"
	"github.com/satchel/satchel/loader"
)

const mixingKage = `//kage:unit pixels
package main

var Add vec3
var Times int

func Fragment(dst vec4, src vec2, color vec4) vec4 {
	return (imageSrc0At(src) + vec4(Add*float(Times), 0)) * color
}
`

// drawnBy draws m over the right half of a strip, and returns what is there.
func drawnBy(t *testing.T, m *asset.Material, uniforms map[string]any) color.Color {
	t.Helper()
	strip := ebiten.NewImage(4, 1)
	op := &ebiten.DrawRectShaderOptions{Uniforms: uniforms}
	op.GeoM.Translate(2, 0)
	if err := m.Draw(strip, 2, 1, op); err != nil || strip.At(1, 0) != (color.RGBA{}) || strip.At(2, 0) != strip.At(3, 0) {
		t.Fatalf("drew %v, %v, %v: %v", strip.At(1, 0), strip.At(2, 0), strip.At(3, 0), err)
	}
	return strip.At(3, 0)
}

func TestMaterialDrawsWithItsShaderAndReloads(t *testing.T) {
	const file = `{"shader": "mix.kage", "textures": {"diffuse": "red.png"}, "uniforms": {"Add": [0, 0.1, 0], "Times": %d}}`
	m := textFiles{"fx/a.json": fmt.Sprintf(file, 2), "fx/mix.kage": mixingKage, "red.png": redDot}.mount(t)
	mix := loader.Must(m.Load("fx/a.json")).(*asset.Material)
	if got := drawnBy(t, mix, nil); got != (color.RGBA{255, 51, 0, 255}) {
		t.Errorf("drew %v", got)
	}
	if got := drawnBy(t, mix, map[string]any{"Times": 4}); got != (color.RGBA{255, 102, 0, 255}) {
		t.Errorf("with the game's uniform, drew %v", got)
	}
	if mix.Draw(ebiten.NewImage(1, 1), 0, 0, &ebiten.DrawRectShaderOptions{Uniforms: map[string]any{"Add": 1.0}}) == nil {
		t.Error("a float passed for a vec3")
	}
	textFiles{"fx/a.json": fmt.Sprintf(file, 10)}.overlay(t, m, func() bool { return drawnBy(t, mix, nil) == color.RGBA{255, 255, 0, 255} })
}

func TestUniformThatDoesNotFitIsALoadError(t *testing.T) {
	for uniforms, mention := range map[string]string{`{"Add": [1, 2]}`: "vec3", `{"Times": 0.5}`: "Times"} {
		m := textFiles{"a.material": `{"shader": "mix.kage", "uniforms": ` + uniforms + `}`, "mix.kage": mixingKage}.mount(t)
		if _, err := m.Load("a.material"); err == nil || !strings.Contains(err.Error(), mention) {
			t.Errorf("%s gave %v", uniforms, err)
		}
	}
}

func TestMTLLoadsWholeOrByNameAndWithoutMissingTextures(t *testing.T) {
	m := textFiles{"a.mtl": "newmtl brick\nKd 0 0 0\nmap_Kd C:\\art\\Red.png\nnorm lost.png\nnewmtl Blue paint\nKd 0 0 1\nd 0.2", "red.png": redDot}.mount(t)
	whole := loader.Must(m.Load("a.mtl")).(*asset.Material)
	if len(whole.Library) != 2 || len(whole.Textures) != 1 || drawnBy(t, whole, nil) != (color.RGBA{255, 0, 0, 255}) {
		t.Errorf("got %+v", whole)
	}
	if got := drawnBy(t, loader.Must(m.Load("a.mtl#blue paint")).(*asset.Material), nil); got != (color.RGBA{0, 0, 51, 51}) {
		t.Errorf("the paint is %v", got)
	}
	if _, err := m.Load("a.mtl#wood"); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "brick") {
		t.Errorf("a missing name gave %v", err)
	}
}

func TestOtherEnginesMaterialsKeepStagesAndStates(t *testing.T) {
	m := textFiles{
		"frag.json": `{"Key": "Wall", "States": {"EnableDepthWrite": false}, "Shaders": {"Vertex": "a.vert", "Pixel": "a.frag"}}`,
		"db.json":   `{"type": "MATERIAL", "val": {"shader": "s.json", "parameters": [{"type": "TEXTURE_GPU", "val": "red.png"}]}}`,
		"s.json":    `{"type": "SHADER", "val": {"vertex": "a.vert", "fragment": "a.frag", "ztest": "LessOrEqual", "zwrite": "0"}}`,
		"a.vert":    "vertex", "a.frag": "fragment", "red.png": redDot,
	}.mount(t)
	for _, key := range []string{"frag.json", "db.json"} {
		got := loader.Must(m.Load(key)).(*asset.Material)
		for stage, module := range got.Shader.Stages {
			if string(module.Source) != stage {
				t.Errorf("%s: the %s stage is %q", key, stage, module.Source)
			}
		}
		if len(got.Shader.Stages) != 2 || got.States.DepthWrite || got.States.DepthTest != material.LessOrEqual {
			t.Errorf("%s: got %+v", key, got)
		}
	}
}

func ExampleMaterial() {
	m := loader.New(loader.Options{})
	defer m.Close()
	_ = m.MountFS("game", fstest.MapFS{
		"glow.material": {Data: []byte(`{"shader": "glow.kage", "uniforms": {"Tint": [1, 0.5, 0]}, "blend": "add"}`)},
		"glow.kage":     {Data: []byte("//kage:unit pixels\npackage main\nvar Tint vec3\nfunc Fragment() vec4 { return vec4(Tint, 1) }")},
	})

	glow := loader.Must(loader.From[asset.Material](m, "glow.material"))
	screen := ebiten.NewImage(64, 64)
	fmt.Println(glow.Uniforms["Tint"], glow.Draw(screen, 64, 16, nil))
	// Output: [1 0.5 0] <nil>
}

// countedFiles counts how often any file is opened.
type countedFiles struct {
	fstest.MapFS
	opened atomic.Int64
}

func (c *countedFiles) Open(name string) (fs.File, error) {
	c.opened.Add(1)
	return c.MapFS.Open(name)
}

func TestALibraryIsReadOnceForAllItsMaterials(t *testing.T) {
	files := &countedFiles{MapFS: fstest.MapFS{"a.mtl": {Data: []byte("newmtl a\nd 0.25\nnewmtl A\nd 0.5\nnewmtl B\nd 0.75")}}}
	m := loader.New(loader.Options{CacheDir: t.TempDir()})
	defer m.Close()
	if err := m.MountFS("files", files); err != nil {
		t.Fatal(err)
	}
	for part, opacity := range map[string]float32{"a": 0.25, "A": 0.5, "b": 0.75} {
		if got := loader.Must(loader.From[asset.Material](m, "a.mtl#"+part)).Color[3]; got != opacity {
			t.Errorf("%s has the opacity %v, not %v", part, got, opacity)
		}
	}
	if n := files.opened.Load(); n != 1 {
		t.Errorf("it was opened %d times", n)
	}
}
