package material

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/satchel/satchel/formats"
)

// Pipeline is the asset database's SHADER: two modules and their render states.
type Pipeline struct {
	Vertex, Fragment string
	States           States // Order, Layout, DepthTest and DepthWrite
}

// Instance is the asset database's MATERIAL: a Pipeline's file, and a value for each of its parameters.
type Instance struct {
	Shader     string
	Parameters []Parameter
}

// Parameter is one to four numbers or, where Values is nil, a texture.
type Parameter struct {
	Values  []float32
	Texture string // its file
	ID      uint64 // its number in the database; all that a blob holds
}

// Material returns i with each parameter under its position: "0", "1", ...
func (i *Instance) Material() *Material {
	m := New("")
	m.Shader, m.Strict = i.Shader, true
	for at, p := range i.Parameters {
		name := strconv.Itoa(at)
		if p.Values == nil {
			m.Maps[name] = NewMap(p.Texture)
			continue
		}
		var values []float64
		for _, v := range p.Values {
			values = append(values, float64(v))
		}
		m.Set(name, values...)
	}
	return m
}

var (
	comparisonNames = []string{"Never", "Less", "Equal", "LessOrEqual", "Greater", "NotEqual", "GreaterOrEqual", "Always", "Invalid"}
	inputNames      = []string{"UNIFORM_BUFFER_VERTEX", "UNIFORM_BUFFER_VERTEX_FRAGMENT", "TEXTURE_FRAGMENT"}
	vectorNames     = []string{"FLOAT32", "FLOAT32_2", "FLOAT32_3", "FLOAT32_4"}
)

func indexOf(field string, names []string, name string) (int, error) {
	if i := slices.Index(names, name); i >= 0 {
		return i, nil
	}
	return 0, fmt.Errorf("unknown %s %q (known: %s)", field, name, strings.Join(names, ", "))
}

// scalar is a number or a boolean, in quotes as the original wants it or without.
type scalar string

func (s *scalar) UnmarshalJSON(text []byte) error {
	*s = scalar(strings.TrimSpace(strings.Trim(string(text), `"`)))
	return nil
}

// typed is the original's way of writing any value.
type typed[T any] struct {
	Type string
	Val  T
}

// ParsePipeline reads a SHADER, as JSON or as a blob. A blob does not name its
// modules, so they are taken from its entry's dependencies.
func ParsePipeline(data []byte, dependencies []string) (*Pipeline, error) {
	if p, ok := DecodePipeline(data); ok {
		if len(dependencies) == 0 {
			return nil, errors.New("the SHADER blob has lost the list of its modules")
		}
		p.Vertex, p.Fragment = rooted(dependencies[0]), rooted(dependencies[min(1, len(dependencies)-1)])
		return p, nil
	}
	var file typed[struct {
		Order            scalar `json:"execution_order"`
		Vertex, Fragment string
		Layout           struct{ Parameters []typed[struct{}] }
		ZTest            string
		ZWrite           scalar
	}]
	v := &file.Val
	v.Order, v.ZTest, v.ZWrite = "0", "LessOrEqual", "1"
	if err := formats.UnmarshalJSON(data, &file); err != nil {
		return nil, err
	}
	if v.Vertex == "" || v.Fragment == "" {
		return nil, errors.New(`a SHADER needs "vertex" and "fragment" in its "val"`)
	}
	p := &Pipeline{Vertex: v.Vertex, Fragment: v.Fragment, States: DefaultStates()}
	test, err := indexOf("ztest", comparisonNames, v.ZTest)
	if err != nil {
		return nil, err
	}
	p.States.DepthTest = Comparison(test)
	if p.States.Order, err = strconv.ParseUint(string(v.Order), 10, 64); err != nil {
		return nil, fmt.Errorf("execution_order %q is not a whole number", v.Order)
	}
	if p.States.DepthWrite, err = strconv.ParseBool(string(v.ZWrite)); err != nil {
		return nil, fmt.Errorf("zwrite %q is neither 0 nor 1", v.ZWrite)
	}
	for _, parameter := range v.Layout.Parameters {
		kind, err := indexOf("layout parameter", inputNames, parameter.Type)
		if err != nil {
			return nil, err
		}
		p.States.Layout = append(p.States.Layout, VertexUniforms+Input(kind))
	}
	return p, nil
}

// rooted makes a key a reference that is not relative.
func rooted(key string) string { return "/" + key }

// ParseInstance reads a MATERIAL, as JSON or as a blob. A blob does not name its
// files, so they are taken from its entry's dependencies: the shader, and then
// each texture in order of first use.
func ParseInstance(data []byte, dependencies []string) (*Instance, error) {
	if m, ok := DecodeInstance(data); ok {
		ids := m.TextureIDs()
		if len(dependencies) <= len(ids) {
			return nil, errors.New("the MATERIAL blob has lost the list of its shader and textures")
		}
		m.Shader = rooted(dependencies[0])
		files := map[uint64]string{}
		for i, id := range ids {
			files[id] = rooted(dependencies[1+i])
		}
		for i, p := range m.Parameters {
			if p.Values == nil {
				m.Parameters[i].Texture = files[p.ID]
			}
		}
		return m, nil
	}
	var file typed[struct {
		Shader     string
		Parameters []typed[json.RawMessage]
	}]
	if err := formats.UnmarshalJSON(data, &file); err != nil {
		return nil, err
	}
	if file.Val.Shader == "" {
		return nil, errors.New(`a MATERIAL needs "shader" in its "val"`)
	}
	m := &Instance{Shader: file.Val.Shader, Parameters: make([]Parameter, len(file.Val.Parameters))}
	for i, source := range file.Val.Parameters {
		if err := m.Parameters[i].parse(source); err != nil {
			return nil, fmt.Errorf("parameter %d: %w", i, err)
		}
	}
	return m, nil
}

func (p *Parameter) parse(source typed[json.RawMessage]) error {
	if _, err := indexOf("type", []string{"TEXTURE_GPU", "UNIFORM_HOST"}, source.Type); err != nil {
		return err
	}
	if source.Type == "TEXTURE_GPU" {
		if json.Unmarshal(source.Val, &p.Texture) != nil || p.Texture == "" {
			return errors.New(`a TEXTURE_GPU needs a file name as its "val"`)
		}
		return nil
	}
	var uniform typed[json.RawMessage]
	if err := json.Unmarshal(source.Val, &uniform); err != nil {
		return err
	}
	last, err := indexOf("uniform type", vectorNames, uniform.Type)
	if err != nil {
		return err
	}
	var vector struct{ X, Y, Z, W scalar }
	into := any(&vector)
	if last == 0 {
		into = &vector.X
	}
	if err := json.Unmarshal(uniform.Val, into); err != nil {
		return err
	}
	for i, text := range []scalar{vector.X, vector.Y, vector.Z, vector.W}[:last+1] {
		v, err := strconv.ParseFloat(string(text), 32)
		if err != nil || math.IsNaN(v) {
			return fmt.Errorf("a %s needs a number for %c, not %q", uniform.Type, "xyzw"[i], text)
		}
		p.Values = append(p.Values, float32(v))
	}
	return nil
}
