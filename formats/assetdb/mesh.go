package assetdb

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/satchel/satchel/formats/mesh"
	"github.com/satchel/satchel/internal/sized"
)

// A MESH is a slice of vertices (x, y, z, u, v) and a slice of indices.
const (
	vertexSize = 5 * 4
	indexSize  = 4
	meshHeader = 2 * 8
)

// outline is what a MESH leaves out: the parts that it was joined from, and their materials.
type outline struct {
	Libraries []string `json:"libraries,omitempty"`
	Parts     []span   `json:"parts,omitempty"`
	// DroppedNormals makes a build that reuses the blob warn as the first did.
	DroppedNormals bool `json:"droppedNormals,omitempty"`
}

// span is a part's run of vertices and of indices. Each starts where the one before ends.
type span struct {
	Name     string `json:"name,omitempty"`
	Material string `json:"material,omitempty"`
	Vertices uint32 `json:"vertices"`
	Indices  uint32 `json:"indices"`
}

func splitMesh(blob []byte) (vertices, indices []byte, ok bool) {
	for _, unit := range [...]uint64{1, vertexSize} { // sizes count bytes or else elements
		if len(blob) < meshHeader || le.Uint64(blob) > uint64(len(blob)-meshHeader)/unit {
			break
		}
		end := 8 + le.Uint64(blob)*unit
		vertices = blob[8:end]
		if indices, ok = sized.Whole(blob[end:], indexSize); ok && len(vertices)%vertexSize == 0 && len(indices)%(3*indexSize) == 0 {
			return vertices, indices, true
		}
	}
	return nil, nil, false
}

// empty returns the model that o outlines, without its geometry.
func (o outline) empty() *mesh.Model {
	m := &mesh.Model{Libraries: o.Libraries, Parts: make([]mesh.Part, max(len(o.Parts), 1))}
	for i, s := range o.Parts {
		m.Parts[i].Name, m.Parts[i].Material = s.Name, s.Material
	}
	return m
}

// growth is how much longer the cooked form is than the blob.
func (o outline) growth() int64 { return int64(len(mesh.EncodeCooked(o.empty())) - meshHeader) }

var errOutline = errors.New("the MESH does not have the parts that asset_extras lists")

// cook returns a MESH in Satchel's own cooked form.
func (o outline) cook(blob []byte) ([]byte, error) {
	vertices, indices, ok := splitMesh(blob)
	if !ok {
		return nil, fmt.Errorf("the MESH's %d bytes are not a slice of vertices and a slice of triangles", len(blob))
	}
	m, spans := o.empty(), o.Parts
	if len(spans) == 0 {
		spans = []span{{Vertices: uint32(len(vertices) / vertexSize), Indices: uint32(len(indices) / indexSize)}}
	}
	var first uint32
	for i, s := range spans {
		if int64(s.Vertices) > int64(len(vertices)/vertexSize) || int64(s.Indices) > int64(len(indices)/indexSize) || s.Indices%3 != 0 {
			return nil, errOutline
		}
		p := &m.Parts[i]
		p.Positions, p.UVs, p.Indices = make([][3]float32, s.Vertices), make([][2]float32, s.Vertices), make([]uint32, s.Indices)
		for j := range p.Positions {
			v := (*[vertexSize]byte)(vertices[j*vertexSize:])
			p.Positions[j], p.UVs[j] = [3]float32{float(v[0:]), float(v[4:]), float(v[8:])}, [2]float32{float(v[12:]), float(v[16:])}
		}
		for j := range p.Indices {
			index := le.Uint32(indices[j*indexSize:])
			if p.Indices[j] = index - first; p.Indices[j] >= s.Vertices {
				return nil, fmt.Errorf("the MESH has the index %d, which is outside its vertices", index)
			}
		}
		vertices, indices, first = vertices[s.Vertices*vertexSize:], indices[s.Indices*indexSize:], first+s.Vertices
	}
	if len(vertices)+len(indices) > 0 {
		return nil, errOutline
	}
	return mesh.EncodeCooked(m), nil
}

func float(b []byte) float32 { return math.Float32frombits(le.Uint32(b)) }

// encodeMesh returns nil for a model that a MESH has no room for. Vertices that
// differ only in their normals become one.
func encodeMesh(m *mesh.Model) ([]byte, outline) {
	if slices.ContainsFunc(m.Parts, func(p mesh.Part) bool { return len(p.Colors) > 0 }) {
		return nil, outline{}
	}
	o := outline{Libraries: m.Libraries}
	var vertices, indices []byte
	for i := range m.Parts {
		p := &m.Parts[i]
		numbers := make(map[[vertexSize]byte]uint32, len(p.Positions))
		renumbered := make([]uint32, len(p.Positions)) // one more than each vertex's new index
		for _, index := range p.Indices {
			if renumbered[index] == 0 {
				v := vertexAt(&p.Mesh, index)
				if numbers[v] == 0 {
					vertices = append(vertices, v[:]...)
					numbers[v] = uint32(len(vertices) / vertexSize)
				}
				renumbered[index] = numbers[v]
			}
			indices = le.AppendUint32(indices, renumbered[index]-1)
		}
		o.Parts = append(o.Parts, span{p.Name, p.Material, uint32(len(numbers)), uint32(len(p.Indices))})
	}
	if len(indices) == 0 {
		return nil, outline{}
	}
	if len(o.Parts) == 1 && o.Parts[0].Name == "" && o.Parts[0].Material == "" {
		o.Parts = nil
	}
	return sized.Append(sized.Append(make([]byte, 0, meshHeader+len(vertices)+len(indices)), vertices), indices), o
}

func vertexAt(m *mesh.Mesh, i uint32) (v [vertexSize]byte) {
	var values [5]float32
	copy(values[:], m.Positions[i][:])
	if len(m.UVs) > 0 {
		copy(values[3:], m.UVs[i][:])
	}
	for j, f := range values {
		le.PutUint32(v[4*j:], math.Float32bits(f))
	}
	return v
}
