// Package mesh holds indexed triangles as plain Go values, and what every model
// format needs done to them: triangulation, indexing, normals, tangents, import
// flags and the cooked form that packs store.
//
// It also has the node trees, skins and animation channels that move meshes.
//
// Whatever goes into the cooked form is the same, bit for bit, on every CPU.
package mesh

// Mesh is indexed triangles in the source's axes and winding.
// Each vertex attribute is either empty or as long as Positions.
type Mesh struct {
	Positions, Normals [][3]float32
	// Tangents point along increasing U, and exist where UVs do. As in glTF,
	// cross(normal, tangent) times the fourth value points up the texture.
	Tangents [][4]float32
	UVs      [][2]float32 // V is 0 at a texture's top row
	Colors   [][4]float32 // straight RGBA, from 0 to 1
	Indices  []uint32     // three for each triangle
}

// Part is the triangles of one object that share a material.
type Part struct {
	Name     string
	Material string // its name in one of the model's Libraries, or ""
	Mesh
}

// Model is the contents of an OBJ or STL file.
type Model struct {
	Parts []Part
	// Libraries names the MTL files, as the source spells them.
	Libraries []string
}

// Size returns the bytes of memory that the mesh holds.
func (m *Mesh) Size() int64 {
	var words int64
	for _, s := range m.streams() {
		words += int64(len(s.words))
	}
	return 4 * words
}

// Bounds returns the corners of the box around Positions, or zeros if there are none.
func (m *Mesh) Bounds() (lo, hi [3]float32) {
	if len(m.Positions) == 0 {
		return lo, hi
	}
	lo, hi = m.Positions[0], m.Positions[0]
	for i := range m.Positions {
		p := &m.Positions[i]
		if p[0] < lo[0] || p[1] < lo[1] || p[2] < lo[2] || p[0] > hi[0] || p[1] > hi[1] || p[2] > hi[2] {
			for k, x := range p {
				lo[k], hi[k] = min(lo[k], x), max(hi[k], x)
			}
		}
	}
	return lo, hi
}
