package obj

import (
	"slices"

	"github.com/satchel/satchel/formats/mesh"
	"github.com/satchel/satchel/internal/parallel"
)

// vertices is the whole file's attributes. As numbers count from 1, each list starts with a zero.
type vertices struct {
	positions, normals [][3]float32
	uvs                [][2]float32
	colors             [][4]float32 // nil, or as long as positions
}

// gather joins the chunks' attributes. It also returns how many of each come
// before each chunk, followed by the totals.
func gather(chunks []*chunk) (*vertices, []corner) {
	before := make([]corner, len(chunks)+1)
	for i, c := range chunks {
		b := before[i]
		before[i+1] = corner{b.position + int32(len(c.positions)), b.uv + int32(len(c.uvs)), b.normal + int32(len(c.normals))}
	}
	total := before[len(chunks)]
	v := &vertices{positions: make([][3]float32, 1+total.position), uvs: make([][2]float32, 1+total.uv), normals: make([][3]float32, 1+total.normal)}
	if slices.ContainsFunc(chunks, func(c *chunk) bool { return len(c.colors) > 0 }) {
		v.colors = slices.Repeat([][4]float32{white}, len(v.positions))
	}
	_ = parallel.For(len(chunks), func(i int) error {
		c, b := chunks[i], before[i]
		copy(v.positions[1+b.position:], c.positions)
		copy(v.uvs[1+b.uv:], c.uvs)
		copy(v.normals[1+b.normal:], c.normals)
		if v.colors != nil {
			copy(v.colors[1+b.position:], c.colors)
		}
		c.positions, c.uvs, c.normals = nil, nil, nil
		return nil
	})
	// Scanners write colours from 0 to 255, and others from 0 to about 1.
	if slices.ContainsFunc(v.colors, func(c [4]float32) bool { return max(c[0], c[1], c[2]) >= 2 }) {
		for i, c := range chunks {
			for j, color := range c.colors {
				if color != white {
					v.colors[1+int(before[i].position)+j] = fromBytes(color)
				}
			}
		}
	}
	return v, before
}

func fromBytes(c [4]float32) [4]float32 {
	if c[3] > 1 {
		c[3] /= 255
	}
	return [4]float32{c[0] / 255, c[1] / 255, c[2] / 255, c[3]}
}

// addNormals gives a normal to each corner that has none: its face's, or the
// mean of those that meet there in its smoothing group, whatever their UVs and parts.
func (v *vertices) addNormals(parts []*part, x *indexer) {
	var smooth []run
	var keys []corner
	for _, p := range parts {
		for _, r := range p.runs {
			if r.smoothing == 0 {
				v.addFaceNormals(r.corners)
				continue
			}
			smooth = append(smooth, r)
			for _, k := range r.corners {
				keys = append(keys, corner{position: k.position, normal: r.smoothing})
			}
		}
	}
	indices, shared := x.index([]run{{corners: keys}})
	surface := mesh.Mesh{Indices: indices, Positions: pick(v.positions, shared, func(k *corner) int32 { return k.position })}
	surface.FillNormals()
	for _, r := range smooth {
		for i := range r.corners {
			if r.corners[i].normal == 0 {
				r.corners[i].normal = int32(len(v.normals)) + int32(indices[i])
			}
		}
		indices = indices[len(r.corners):]
	}
	v.normals = append(v.normals, surface.Normals...)
}

func (v *vertices) addFaceNormals(corners []corner) {
	for t := range slices.Chunk(corners, 3) {
		if t[0].normal != 0 && t[1].normal != 0 && t[2].normal != 0 {
			continue
		}
		// The triangles of a flat face share one normal, and so their vertices.
		n := mesh.FaceNormal(&v.positions[t[0].position], &v.positions[t[1].position], &v.positions[t[2].position])
		if last := v.normals[len(v.normals)-1]; max(n[0]-last[0], last[0]-n[0], n[1]-last[1], last[1]-n[1], n[2]-last[2], last[2]-n[2]) > 1e-5 {
			v.normals = append(v.normals, n)
		}
		for i := range t {
			if t[i].normal == 0 {
				t[i].normal = int32(len(v.normals) - 1)
			}
		}
	}
}

// mesh returns the mesh that has one vertex for each of corners.
func (v *vertices) mesh(indices []uint32, corners []corner) mesh.Mesh {
	m := mesh.Mesh{Indices: indices}
	steps := []func(){
		func() { m.Positions = pick(v.positions, corners, func(k *corner) int32 { return k.position }) },
		func() { m.Normals = pick(v.normals, corners, func(k *corner) int32 { return k.normal }) },
	}
	if slices.ContainsFunc(corners, func(k corner) bool { return k.uv != 0 }) {
		steps = append(steps, func() { m.UVs = pick(v.uvs, corners, func(k *corner) int32 { return k.uv }) })
	}
	if v.colors != nil {
		steps = append(steps, func() { m.Colors = pick(v.colors, corners, func(k *corner) int32 { return k.position }) })
	}
	_ = parallel.For(len(steps), func(i int) error {
		steps[i]()
		return nil
	})
	return m
}

func pick[T any](from []T, corners []corner, number func(*corner) int32) []T {
	picked := make([]T, len(corners))
	for i := range corners {
		picked[i] = from[number(&corners[i])]
	}
	return picked
}
