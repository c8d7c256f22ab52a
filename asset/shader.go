//go:build !satchel_lite

package asset

import (
	"maps"
	"slices"
	"weak"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/kage"
	"github.com/satchel/satchel/formats/material"
)

// Shader is a shader's source, compiled if it is Kage.
type Shader struct {
	// Program is nil unless the source is Kage with a Fragment function. Hot
	// reload keeps the pointer, and holding it counts as holding the Shader.
	Program *ebiten.Shader
	// Source is Kage with its includes in place, or another language's file as it is.
	Source []byte
	// Uniforms are Program's, in order.
	Uniforms []kage.Uniform
	// Stages holds the modules of a shader that is made of several, by stage.
	Stages map[string]*Shader
	// States are the render states that go with Stages.
	States *material.States
}

// compiledBytes is about how much memory a Kage program takes for each byte of its source.
const compiledBytes = 32

func init() {
	Register(Decoder[Shader]{
		Type: formats.Shader, Decode: decodeShader, Replace: replaceShader, Keep: keepShader,
		SameShape: func(held, fresh *Shader) bool {
			return held.Program != nil && fresh.Program != nil &&
				slices.Equal(held.Uniforms, fresh.Uniforms) && maps.Equal(held.Stages, fresh.Stages)
		},
	})
}

func decodeShader(data []byte, c *Context) (*Shader, error) {
	if material.IsPipeline(data) {
		return decodePipeline(data, c)
	}
	if ext := c.Entry.Ext(); ext != ".kage" && ext != ".go" && !kage.IsSource(data) {
		return &Shader{Source: data}, nil
	}
	program, err := kage.Join(kageFile(data, c), c.Limits)
	if err != nil {
		return nil, err
	}
	s := &Shader{Source: program.Source}
	s.Uniforms, err = program.Compile(func(source []byte) (err error) {
		s.Program, err = ebiten.NewShader(source)
		return err
	})
	c.Charge(compiledBytes * int64(len(s.Source)))
	return s, err
}

func kageFile(data []byte, c *Context) kage.File {
	return kage.File{Name: c.Entry.Path, Data: data, Include: func(ref string) (kage.File, error) {
		data, inner, err := c.Read(ref)
		if err != nil {
			return kage.File{}, err
		}
		return kageFile(data, inner), nil
	}}
}

func replaceShader(held, fresh *Shader) {
	next := *fresh
	switch {
	case held.Program != nil && fresh.Program == nil:
		// The game is drawing with the old program, so it stays.
		next.Program, next.Uniforms = held.Program, held.Uniforms
	case held.Program != nil && held.Stages == nil: // a stage's program is that stage's to change
		*held.Program = *fresh.Program
		next.Program = held.Program
	}
	*held = next
}

func keepShader(s *Shader) func() *Shader {
	program, rest := weak.Make(s.Program), *s
	if s.Program == nil || s.Stages != nil {
		return func() *Shader { return nil }
	}
	rest.Program = nil
	return func() *Shader {
		revived := rest
		if revived.Program = program.Value(); revived.Program == nil {
			return nil
		}
		return &revived
	}
}
