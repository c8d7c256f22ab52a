//go:build !satchel_lite

package asset

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/kage"
	"github.com/satchel/satchel/formats/material"
	"github.com/satchel/satchel/internal/parallel"
)

// Material is a shader with the textures and uniforms to draw with.
//
// A file that holds several, as MTL does, loads as the first. The key
// "lib.mtl#name" loads any one of them.
type Material struct {
	Name     string
	Shader   *Shader             // nil if the file names none
	Textures map[string]*Texture // by slot: "diffuse", "normal", ...
	// Uniforms are as Ebitengine takes them: a float32, an int32, or a slice of either.
	Uniforms map[string]any

	Color       [4]float32 // straight RGBA that multiplies the diffuse texture
	DoubleSided bool
	Maps        map[string]material.Map // how each slot's texture lies on the surface, where the file says
	States      material.States
	// Images are the slots that Draw gives the shader as imageSrc0 to imageSrc3.
	Images []string
	// Replacements holds the keys of materials that stand in for this one: "simplified", "shadow".
	Replacements map[string]string
	// Library holds all of a file's materials by name. It is set on the material that the whole file loads as.
	Library map[string]*Material
}

func init() {
	Register(Decoder[Material]{Type: formats.Material, Decode: decodeMaterials})
	Register(Decoder[Material]{Type: formats.Material, Parts: true, Input: Streamed, Decode: decodeOneMaterial})
	Register(Decoder[materialFile]{Decode: decodeMaterialFile})
}

// materialLibrary loads a file's materials, by name. They are shared.
func materialLibrary(c *Context, ref string) (map[string]*Material, error) {
	m, err := Need[Material](c, ref)
	if err != nil {
		return nil, err
	}
	return m.Library, nil
}

func decodeMaterials(data []byte, c *Context) (*Material, error) {
	described, err := material.Parse(data, c.Entry.Dependencies)
	if err != nil {
		return nil, err
	}
	loaded := make([]*Material, len(described))
	if err := parallel.For(len(described), func(i int) (err error) {
		loaded[i], err = loadMaterial(c, described[i])
		return err
	}); err != nil {
		return nil, err
	}
	whole := Material{Color: [4]float32{1, 1, 1, 1}, States: material.DefaultStates()}
	library := make(map[string]*Material, len(loaded))
	for _, m := range slices.Backward(loaded) { // of two with one name, the first counts
		library[m.Name] = m
	}
	if len(loaded) > 0 {
		whole = *loaded[0]
	}
	whole.Library = library
	return &whole, nil
}

// materialFile is a parsed file, so that it is read once however many materials are asked of it.
type materialFile struct {
	names        []string
	exact, loose map[string]*material.Material // by name, and by folded name
}

func decodeMaterialFile(data []byte, c *Context) (*materialFile, error) {
	described, err := material.Parse(data, c.Entry.Dependencies)
	f := &materialFile{make([]string, len(described)), map[string]*material.Material{}, map[string]*material.Material{}}
	for i, m := range slices.Backward(described) {
		f.names[i], f.exact[m.Name], f.loose[formats.Fold(m.Name)] = m.Name, m, m
		c.Charge(materialCost(m))
	}
	return f, err
}

func decodeOneMaterial(_ []byte, c *Context) (*Material, error) {
	f, err := Need[materialFile](c, wholeFile)
	if err != nil {
		return nil, err
	}
	m := cmp.Or(f.exact[c.Part], f.loose[formats.Fold(c.Part)])
	if m == nil {
		return nil, fmt.Errorf("material %q: %w (the file has %q)", c.Part, fs.ErrNotExist, f.names[:min(len(f.names), 20)])
	}
	return loadMaterial(c, m)
}

// materialCost estimates the memory that one material takes, without its files.
func materialCost(d *material.Material) int64 {
	const fixed, each = 600, 100
	return int64(fixed + each*(len(d.Maps)+len(d.Uniforms)))
}

func loadMaterial(c *Context, d *material.Material) (*Material, error) {
	m := &Material{
		Name: d.Name, Color: d.Color, DoubleSided: d.DoubleSided, Maps: d.Maps, States: d.States,
		Images: d.Images, Replacements: d.Replacements, Uniforms: make(map[string]any, len(d.Uniforms)),
	}
	files := map[string]string{}
	for slot, texture := range d.Maps {
		files[slot] = texture.File
	}
	var err error
	if m.Textures, err = needBySlot[Texture](c, files, "texture", d.Strict); err != nil {
		return nil, err
	}
	if m.Images == nil && len(files) > 0 {
		m.Images = defaultImages(files)
	}
	if d.Shader != "" {
		if m.Shader, err = Need[Shader](c, d.Shader); err != nil {
			return nil, err
		}
		if m.Shader.States != nil {
			m.States = *m.Shader.States
			m.States.Blend, m.States.Linear = d.States.Blend, d.States.Linear
		}
	} else if len(d.Stages) > 0 {
		m.Shader = &Shader{States: &d.States}
		if m.Shader.Stages, err = needBySlot[Shader](c, d.Stages, "shader", d.Strict); err != nil {
			return nil, err
		}
	}
	if m.Shader == nil || m.Shader.Program == nil { // any floats will do
		for _, u := range d.Uniforms {
			m.Uniforms[u.Name] = convertUniform[float32](u.Values)
		}
	} else if err := m.fitUniforms(c, d.Uniforms); err != nil {
		return nil, err
	}
	c.Charge(materialCost(d))
	return m, nil
}

// needBySlot loads files together. Unless strict, it warns of and leaves out
// each that is missing or has no decoder.
func needBySlot[T any](c *Context, refs map[string]string, what string, strict bool) (map[string]*T, error) {
	if len(refs) == 0 {
		return map[string]*T{}, nil
	}
	slots := slices.Sorted(maps.Keys(refs))
	files := make([]string, len(slots))
	for i, slot := range slots {
		files[i] = refs[slot]
	}
	assets, errs := NeedAll[T](c, files)
	loaded := make(map[string]*T, len(slots))
	for i, slot := range slots {
		if errs[i] == nil {
			loaded[slot] = assets[i]
			continue
		}
		err := fmt.Errorf("%s %s: %w", slot, what, errs[i])
		if strict || !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, formats.ErrUnsupported) {
			return nil, err
		}
		c.Warn(err)
	}
	return loaded, nil
}

// defaultImages puts "diffuse" first, and then the other slots by name.
func defaultImages(files map[string]string) []string {
	slots := slices.Sorted(maps.Keys(files))
	if i := slices.Index(slots, "diffuse"); i > 0 {
		slots = slices.Insert(slices.Delete(slots, i, i+1), 0, "diffuse")
	}
	return slots[:min(len(slots), material.MaxImages)]
}

// fitUniforms gives each uniform the type that m's program declares.
func (m *Material) fitUniforms(c *Context, uniforms []material.Uniform) (err error) {
	var declared []string
	for _, u := range m.Shader.Uniforms {
		declared = append(declared, u.Name)
	}
	for _, u := range uniforms {
		if i := slices.Index(declared, u.Name); i < 0 {
			c.Warn(fmt.Errorf("the shader has no uniform %q (it has: %s)", u.Name, strings.Join(declared, ", ")))
			m.Uniforms[u.Name] = convertUniform[float32](u.Values)
		} else if m.Uniforms[u.Name], err = fitUniform(m.Shader.Uniforms[i], u.Values); err != nil {
			return fmt.Errorf("uniform %q: %w", u.Name, err)
		}
	}
	return nil
}

func fitUniform(u kage.Uniform, values []float64) (any, error) {
	if u.Size >= 0 && len(values) != u.Size {
		return nil, fmt.Errorf("has %d numbers, but the shader's %s takes %d", len(values), u.Type, u.Size)
	}
	if u.IsFloat() {
		return convertUniform[float32](values), nil
	}
	for _, v := range values {
		if v != math.Trunc(v) || v < math.MinInt32 || v > math.MaxInt32 {
			return nil, fmt.Errorf("%v does not fit the shader's %s", v, u.Type)
		}
	}
	return convertUniform[int32](values), nil
}

func convertUniform[T float32 | int32](values []float64) any {
	if len(values) == 1 {
		return T(values[0])
	}
	converted := make([]T, len(values))
	for i, v := range values {
		converted[i] = T(v)
	}
	return converted
}

// decodePipeline loads the asset database's SHADER.
func decodePipeline(data []byte, c *Context) (*Shader, error) {
	p, err := material.ParsePipeline(data, c.Entry.Dependencies)
	if err != nil {
		return nil, err
	}
	stages, err := needBySlot[Shader](c, map[string]string{"vertex": p.Vertex, "fragment": p.Fragment}, "shader", true)
	return &Shader{Source: data, Stages: stages, States: &p.States}, err
}
