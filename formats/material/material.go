// Package material reads descriptions of materials: MTL libraries, Satchel's
// own JSON, FragEngine's JSON, and the asset database's SHADER and MATERIAL,
// as JSON and as blobs. Other files are only named here; the asset package loads them.
package material

import (
	"maps"
	"slices"
)

// Material describes a surface.
type Material struct {
	Name        string
	Color       [4]float32 // straight RGBA that multiplies the diffuse texture
	DoubleSided bool

	Shader   string            // the whole program's file, or ""
	Stages   map[string]string // or a file for each stage: "vertex", "fragment", ...
	Maps     map[string]Map    // by slot: "diffuse", "normal", ...
	Images   []string          // the slots that a Kage shader reads as imageSrc0, 1, 2 and 3
	Uniforms []Uniform         // of two with one name, the later counts
	States   States
	// Replacements names the materials that stand in for this one: "simplified", "shadow".
	Replacements map[string]string
	// Strict says that the material is of no use without every file that it names.
	Strict bool
}

// New returns an opaque white material.
func New(name string) *Material {
	return &Material{
		Name: name, Color: [4]float32{1, 1, 1, 1}, States: DefaultStates(),
		Maps: map[string]Map{},
	}
}

// Uniform is a named list of numbers.
type Uniform struct {
	Name   string
	Values []float64
}

// Set adds a uniform.
func (m *Material) Set(name string, values ...float64) {
	m.Uniforms = append(m.Uniforms, Uniform{name, values})
}

// Uniform returns a uniform's values, or nil.
func (m *Material) Uniform(name string) []float64 {
	for _, u := range slices.Backward(m.Uniforms) {
		if u.Name == name {
			return u.Values
		}
	}
	return nil
}

// Map is a texture, and how it lies on the surface.
type Map struct {
	File string

	// Texture coordinates are multiplied by Scale, and then Offset is added.
	// Both are as MTL has them, with V = 0 at the texture's bottom row.
	Offset, Scale [3]float32
	Clamp         bool    // rather than repeat
	Bump          float32 // the strength of a normal or height map
	Base, Gain    float32 // a texel's value is Base + Gain*stored
	Channel       string  // that a scalar map reads: "r", "g", "b", "m", "l" or "z"; "" for the usual one
}

// NewMap returns a Map that uses file as it is.
func NewMap(file string) Map { return Map{File: file, Scale: [3]float32{1, 1, 1}, Bump: 1, Gain: 1} }

// References lists the files that materials name, each once.
func References(materials ...*Material) []string {
	var refs []string
	for _, m := range materials {
		refs = slices.AppendSeq(append(refs, m.Shader), maps.Values(m.Stages))
		for _, texture := range m.Maps {
			refs = append(refs, texture.File)
		}
	}
	slices.Sort(refs)
	return slices.DeleteFunc(slices.Compact(refs), func(ref string) bool { return ref == "" })
}
