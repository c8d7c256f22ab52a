package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/mesh"
)

// The modes that make triangles. Lower ones make points and lines.
const (
	triangleList  = 4
	triangleStrip = 5
	triangleFan   = 6
)

// vertexReader decodes the attributes of one primitive. After an error it gives nothing.
type vertexReader struct {
	*File
	count int      // that each attribute must have
	order []uint32 // if not nil, the vertices to give
	err   error
}

// primitive decodes triangles, with flags applied, as a Binding that lacks its node and skin.
func (f *File) primitive(p *primitive, flags formats.Flags) (*mesh.Binding, error) {
	positions, err := item(f.doc.Accessors, p.Attributes["POSITION"], "accessor")
	if err != nil {
		return nil, err
	}
	r := &vertexReader{File: f, count: int(positions.Count)}
	var m mesh.Mesh
	if m.Indices, err = f.triangles(p, r.count); err != nil {
		return nil, err
	}
	// Without normals the faces are flat, so they can share no vertex.
	_, smooth := p.Attributes["NORMAL"]
	if !smooth {
		r.order, m.Indices = m.Indices, countTo(len(m.Indices))
	} else if len(m.Indices) < r.count { // it is one of several that share their accessors
		r.order = renumber(m.Indices)
	}
	m.Positions = attribute[[3]float32](r, p.Attributes, "POSITION")
	m.UVs, m.Colors = r.uvs(p), r.colors(p)
	if smooth {
		m.Normals, m.Tangents = attribute[[3]float32](r, p.Attributes, "NORMAL"), attribute[[4]float32](r, p.Attributes, "TANGENT")
	}
	b := new(mesh.Binding)
	for _, t := range p.Targets {
		b.Targets = append(b.Targets, mesh.Target{Positions: attribute[[3]float32](r, t, "POSITION"), Normals: attribute[[3]float32](r, t, "NORMAL")})
	}
	b.Joints, b.Weights = r.influences(p, len(m.Positions))
	const computedSize = 12 + 16 // of a normal and a tangent
	if err := cmp.Or(r.err, f.spend(computedSize*int64(len(m.Positions)))); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(m.Positions, func(p [3]float32) bool { return !finite(p[:]...) }) {
		return nil, fmt.Errorf("POSITION: %w", errNotFinite)
	}
	for i, n := range m.Normals {
		if !finite(n[:]...) {
			m.Normals[i] = [3]float32{} // has it computed
		}
	}
	m.Finish(flags)
	b.Source = m
	return b, nil
}

func countTo(n int) []uint32 {
	indices := make([]uint32, n)
	for i := range indices {
		indices[i] = uint32(i)
	}
	return indices
}

// renumber makes indices count only the vertices that they use, and returns those.
func renumber(indices []uint32) []uint32 {
	used := slices.Clone(indices)
	slices.Sort(used)
	used = slices.Compact(used)
	for i, vertex := range indices {
		place, _ := slices.BinarySearch(used, vertex)
		indices[i] = uint32(place)
	}
	return used
}

// triangles returns three indices for each triangle.
func (f *File) triangles(p *primitive, vertices int) (indices []uint32, err error) {
	if p.Indices != nil {
		indices, err = numbers[uint32](f, *p.Indices, 1)
	} else if err = f.spend(4 * int64(vertices)); err == nil {
		indices = countTo(vertices)
	}
	if err != nil || len(indices) < 3 {
		return []uint32{}, err
	}
	if most := slices.Max(indices); int64(most) >= int64(vertices) {
		return nil, fmt.Errorf("index %d is past its %d vertices", most, vertices)
	}
	mode := or(p.Mode, triangleList)
	if mode == triangleList {
		return indices[:len(indices)/3*3], nil
	}
	if mode > triangleFan {
		return nil, fmt.Errorf("%d is not a primitive mode", mode)
	}
	if err := f.spend(12 * int64(len(indices))); err != nil {
		return nil, err
	}
	list := make([]uint32, 0, 3*(len(indices)-2))
	for i := range len(indices) - 2 {
		a, b, c := indices[i+1], indices[i+2], indices[0]
		if mode == triangleStrip {
			a, b, c = indices[i], indices[i+1+i%2], indices[i+2-i%2]
		}
		if a != b && b != c && c != a { // a repeated index only joins two strips
			list = append(list, a, b, c)
		}
	}
	return list, nil
}

// attribute returns nil for one that is not there.
func attribute[V [2]float32 | [3]float32 | [4]float32](r *vertexReader, from map[string]integer, name string) []V {
	var v V
	values, _ := r.attribute(from, name, len(v))
	return asVectors[V](values)
}

// attribute returns values that the caller may change, in r's order, and how many each vertex has.
func (r *vertexReader) attribute(from map[string]integer, name string, allowed ...int) (values []float32, width int) {
	i, ok := from[name]
	if !ok || r.err != nil {
		return nil, 1
	}
	width, err := r.width(i, allowed...)
	decode := func() ([]float32, error) { return numbers[float32](r.File, i, width) }
	if err == nil && r.order == nil {
		values, err = decode()
	} else if err == nil {
		values, err = once(r.shared, i, decode)
	}
	if err == nil && len(values) != r.count*width {
		err = fmt.Errorf("there are %d values for %d vertices", len(values)/width, r.count)
	}
	if err = cmp.Or(err, r.spend(4*int64(width)*int64(len(r.order)))); err != nil {
		r.err = fmt.Errorf("%s: %w", name, err)
		return nil, 1
	}
	if r.order == nil {
		return values, width
	}
	arranged := make([]float32, 0, width*len(r.order))
	for _, vertex := range r.order {
		arranged = append(arranged, values[int(vertex)*width:][:width]...)
	}
	return arranged, width
}

// uvs returns the set that the material's main texture uses, as that texture transforms it.
func (r *vertexReader) uvs(p *primitive) [][2]float32 {
	use := new(textureUse)
	if p.Material != nil {
		s := &r.doc.Materials[*p.Material]
		use = cmp.Or(s.textures()["diffuse"], s.NormalTexture, s.EmissiveTexture, use)
	}
	uvs := attribute[[2]float32](r, p.Attributes, fmt.Sprint("TEXCOORD_", use.set()))
	use.transform(uvs)
	return uvs
}

func (r *vertexReader) colors(p *primitive) (colors [][4]float32) {
	values, width := r.attribute(p.Attributes, "COLOR_0", 3, 4)
	colors = slices.Grow(colors, len(values)/width)
	for given := range slices.Chunk(values, width) {
		color := [4]float32{3: 1}
		copy(color[:], given)
		colors = append(colors, color)
	}
	return colors
}

// influences returns each vertex's joints and weights, from every set of four.
func (r *vertexReader) influences(p *primitive, vertices int) (joints []uint16, weights []float32) {
	var jointSets, weightSets [][][4]float32
	for set := 0; ; set++ {
		j := attribute[[4]float32](r, p.Attributes, fmt.Sprint("JOINTS_", set))
		w := attribute[[4]float32](r, p.Attributes, fmt.Sprint("WEIGHTS_", set))
		if j == nil || w == nil {
			break
		}
		jointSets, weightSets = append(jointSets, j), append(weightSets, w)
	}
	each := 4 * len(jointSets)
	if each == 0 {
		return nil, nil
	}
	joints, weights = make([]uint16, each*vertices), make([]float32, each*vertices)
	for i := range vertices {
		own := weights[i*each:][:each]
		var sum float32
		for k := range own {
			if weight := weightSets[k/4][i][k%4]; weight > 0 {
				joints[i*each+k], own[k], sum = uint16(jointSets[k/4][i][k%4]), weight, sum+weight
			}
		}
		if !finite(sum) {
			r.err = errors.Join(r.err, fmt.Errorf("WEIGHTS: %w", errNotFinite))
			break
		}
		if sum == 0 { // a vertex that the artist missed follows the first joint
			own[0], sum = 1, 1
		}
		for k := range own {
			own[k] /= sum
		}
	}
	return joints, weights
}
