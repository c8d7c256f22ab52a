//go:build !satchel_lite

package asset_test

import (
	"errors"
	"fmt"
	"image/color"
	"io/fs"
	"strings"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/formats/bpkg"
	"github.com/satchel/satchel/loader"
)

const paintKage = `//kage:unit pixels
package main

//satchel:include "lib/paint.kage"

var Alpha float

func Fragment(_ vec4, _ vec2, _ vec4) vec4 { return vec4(paint(), 1) * Alpha }
`

var shaderFiles = textFiles{
	"fx/fill.kage": paintKage, "fx/fill.go": paintKage, "fx/old.glsl": "void main() {}",
	"fx/lib/paint.kage": "func paint() vec3 { return vec3(1, 0, 0) }",
}

func shadedBy(program *ebiten.Shader) color.Color {
	dst := ebiten.NewImage(1, 1)
	dst.DrawRectShader(1, 1, program, &ebiten.DrawRectShaderOptions{Uniforms: map[string]any{"Alpha": 1.0}})
	return dst.At(0, 0)
}

func ExampleShader() {
	m := loader.New(loader.Options{})
	defer m.Close()
	_ = m.MountFS("assets", shaderFiles.fs())

	fill := loader.Must(loader.From[asset.Shader](m, "fx/fill.kage"))
	screen := ebiten.NewImage(8, 8)
	screen.DrawRectShader(8, 8, fill.Program, &ebiten.DrawRectShaderOptions{Uniforms: map[string]any{"Alpha": 1.0}})
	fmt.Println(fill.Uniforms[0].Name, screen.At(4, 4))
	// Output: Alpha {255 0 0 255}
}

func TestShadersAreTheSameFromAPack(t *testing.T) {
	for _, m := range []*loader.Manager{shaderFiles.mount(t), shaderFiles.packed(t, bpkg.Write)} {
		for _, key := range []string{"fx/fill.kage", "fx/fill.go"} {
			if got := shadedBy(loader.Must(loader.From[asset.Shader](m, key)).Program); got != (color.RGBA{R: 255, A: 255}) {
				t.Errorf("%s draws %v", key, got)
			}
		}
		for _, key := range []string{"fx/old.glsl", "fx/lib/paint.kage"} {
			if s := loader.Must(m.Load(key)).(*asset.Shader); s.Program != nil || strings.TrimSpace(string(s.Source)) != shaderFiles[key] {
				t.Errorf("%s is %+v", key, s)
			}
		}
	}
}

func TestAChangedIncludeReachesAProgramThatTheGameHolds(t *testing.T) {
	m := shaderFiles.mount(t)
	program := loader.Must(loader.From[asset.Shader](m, "fx/fill.kage")).Program
	textFiles{"fx/lib/paint.kage": "func paint() vec3 { return vec3(0, 0, 1) }"}.overlay(t, m, func() bool {
		return shadedBy(program) == color.RGBA{B: 255, A: 255}
	})
}

func TestCompilerErrorsGiveTheFileAndLine(t *testing.T) {
	good := shaderFiles["fx/lib/paint.kage"]
	for _, unit := range []string{"//kage:unit pixels", "//kage:unit texels", ""} {
		main := strings.Replace(paintKage, "//kage:unit pixels", unit, 1)
		for want, files := range map[string]textFiles{
			"lib/paint.kage:4:": {"a.kage": main, "lib/paint.kage": "\n\nfunc paint() vec3 {\n\treturn missing\n}"},
			"lib/paint.kage:2:": {"a.kage": main, "lib/paint.kage": "\r\nfunc paint( {"},
			"a.kage:8:":         {"a.kage": strings.Replace(main, "* Alpha", "* Beta", 1), "lib/paint.kage": "\n\n\n\n" + good},
		} {
			if _, err := files.mount(t).Load("a.kage"); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("with %q: got %v, want %s", unit, err, want)
			}
		}
	}
	_, err := textFiles{"a.kage": paintKage}.mount(t).Load("a.kage")
	if !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), `a.kage:4: including "lib/paint.kage"`) {
		t.Errorf("a missing include gave %v", err)
	}
}
