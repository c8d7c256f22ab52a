//go:build !satchel_lite

package asset

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/gltf"
	"github.com/satchel/satchel/formats/material"
	"github.com/satchel/satchel/formats/mesh"
	"github.com/satchel/satchel/formats/obj"
	_ "github.com/satchel/satchel/formats/stl" // registers the format
	"github.com/satchel/satchel/internal/parallel"
)

// Model is triangles and their materials, from an OBJ, STL, glTF or GLB file.
type Model struct {
	Parts []Part

	// The rest is from glTF.
	Nodes      []mesh.Node // the tree, at rest; a parent comes before its children
	Animations []string    // each loads as an [Animation] by the key "file#name"

	linear bool // colours are in linear light, not sRGB
}

// Part is the triangles of one object that share a material.
type Part struct {
	Name      string
	mesh.Mesh               // at rest, with node transforms applied
	Material  *Material     // never nil
	Binding   *mesh.Binding // how Nodes move the part; nil but in glTF
}

// Bounds returns the corners of the box around the model, at rest.
func (m *Model) Bounds() (lo, hi [3]float32) {
	var corners mesh.Mesh
	for i := range m.Parts {
		if p := &m.Parts[i]; len(p.Positions) > 0 {
			lo, hi = p.Bounds()
			corners.Positions = append(corners.Positions, lo, hi)
		}
	}
	return corners.Bounds()
}

func init() {
	Register(Decoder[Model]{Type: formats.Model, Input: Streamed, Decode: decodeModel})
}

func decodeModel(_ []byte, c *Context) (*Model, error) {
	const large = 1 << 20
	if e := &c.Entry; e.Size > large && e.Ext() == ".obj" && !e.Cooked {
		if m, err := streamOBJ(c); m != nil || err != nil {
			return m, err
		}
	}
	data, err := c.ReadAll()
	if err != nil {
		return nil, err
	}
	if gltf.Is(&c.Entry, data) {
		return decodeGLTF(data, c)
	}
	source, err := mesh.Consume(&c.Entry, data, c.Limits)
	if err != nil {
		return nil, err
	}
	return dressModel(source, c)
}

// streamOBJ parses a file while it reads it. It gives nil if the file has another format than its name says.
func streamOBJ(c *Context) (*Model, error) {
	file, err := c.Opener()()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r := bufio.NewReader(file)
	start, err := r.Peek(r.Size())
	if err != nil || !obj.Is(&c.Entry, start) {
		return nil, err
	}
	source, err := obj.Read(r, c.Entry.Size, c.Limits)
	if err != nil {
		return nil, err
	}
	if err := source.Finish(c.Entry.Flags, c.Limits); err != nil {
		return nil, err
	}
	return dressModel(source, c)
}

// dressModel gives each part its material.
func dressModel(source *mesh.Model, c *Context) (*Model, error) {
	materials, complete, err := needMaterials(c, source.Libraries)
	if err != nil {
		return nil, err
	}
	m := &Model{Parts: make([]Part, len(source.Parts))}
	for i, p := range source.Parts {
		// 3ds Max has "#" in its names, so only the library can tell whether one starts a comment.
		if name, _, ok := strings.Cut(p.Material, "#"); ok && materials[p.Material] == nil {
			materials[p.Material] = materials[strings.TrimSpace(name)]
		}
		if materials[p.Material] == nil {
			materials[p.Material] = plainMaterial(p.Material)
			if complete && !slices.Contains(unnamedMaterials, strings.ToLower(p.Material)) {
				c.Warn(fmt.Errorf("material %q is not in %s", p.Material, strings.Join(source.Libraries, " or ")))
			}
		}
		m.Parts[i] = Part{Name: p.Name, Mesh: p.Mesh, Material: materials[p.Material]}
		c.Charge(p.Size())
	}
	return m, nil
}

// unnamedMaterials is what exporters write for faces that have no material.
var unnamedMaterials = []string{"", "none", "(null)", "default"}

func plainMaterial(name string) *Material {
	return &Material{
		Name: name, Color: [4]float32{1, 1, 1, 1}, States: material.DefaultStates(),
		Textures: map[string]*Texture{}, Uniforms: map[string]any{},
	}
}

// needMaterials merges libraries, of which an earlier one wins, and reports
// whether there are any and all were found.
func needMaterials(c *Context, refs []string) (merged map[string]*Material, complete bool, err error) {
	libraries := make([]map[string]*Material, len(refs))
	err = parallel.For(len(refs), func(i int) (err error) {
		if libraries[i], err = materialLibrary(c, refs[i]); errors.Is(err, fs.ErrNotExist) {
			c.Warn(fmt.Errorf("material library: %w", err))
			return nil
		}
		return err
	})
	merged, complete = map[string]*Material{}, len(refs) > 0
	for _, library := range slices.Backward(libraries) {
		complete = complete && library != nil
		for name, m := range library {
			merged[name] = m
		}
	}
	return merged, complete, err
}
