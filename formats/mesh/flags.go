package mesh

import "github.com/satchel/satchel/formats"

// The import flags of models. Each acts without the others.
const (
	FlipVertexOrder = "flipVertexOrder" // swaps each triangle's second and third index
	FlipNormals     = "flipNormals"     // negates normals; bitangents keep their direction
	FlipTangents    = "flipTangents"    // negates the tangents' direction
)

// Finish computes the normals and tangents that the mesh lacks, and applies
// import flags. A zero normal counts as lacking.
func (m *Mesh) Finish(flags formats.Flags) {
	m.FillNormals()
	if flags.Has(FlipVertexOrder) {
		m.ReverseWinding()
	}
	if flags.Has(FlipNormals) {
		for i, n := range m.Normals {
			m.Normals[i] = [3]float32{-n[0], -n[1], -n[2]}
		}
		for i := range m.Tangents {
			m.Tangents[i][3] = -m.Tangents[i][3]
		}
	}
	// Coming after the flips, these are the tangents that the flipped mesh would get from an OBJ file.
	m.fillTangents()
	if flags.Has(FlipTangents) {
		for i, t := range m.Tangents {
			m.Tangents[i] = [4]float32{-t[0], -t[1], -t[2], t[3]}
		}
	}
}

// ReverseWinding swaps each triangle's second and third index.
func (m *Mesh) ReverseWinding() {
	for t := m.Indices; len(t) >= 3; t = t[3:] {
		t[1], t[2] = t[2], t[1]
	}
}
