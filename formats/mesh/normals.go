package mesh

import (
	"math"
	"slices"
)

// anyNormal is given to triangles without area.
var anyNormal = vec{z: 1}

// FillNormals gives each vertex that has no normal, or a zero one, the mean of its triangles'.
func (m *Mesh) FillNormals() {
	if len(m.Normals) == 0 {
		m.Normals = make([][3]float32, len(m.Positions))
	}
	if !slices.ContainsFunc(m.Normals, func(n [3]float32) bool { return n[0] == 0 && n[1] == 0 && n[2] == 0 }) {
		return
	}
	sums := make([][3]float32, len(m.Positions))
	for t := range slices.Chunk(m.Indices, 3) {
		for k, n := range cornerNormals(&m.Positions[t[0]], &m.Positions[t[1]], &m.Positions[t[2]]) {
			sums[t[k]] = widen(&sums[t[k]]).add(n).narrow()
		}
	}
	for i := range m.Normals {
		if m.Normals[i] == [3]float32{} {
			m.Normals[i] = widen(&sums[i]).unit(anyNormal).narrow()
		}
	}
}

// FaceNormal returns the unit normal of a counter-clockwise triangle.
func FaceNormal(a, b, c *[3]float32) [3]float32 {
	origin := widen(a)
	return widen(b).sub(origin).cross(widen(c).sub(origin)).unit(anyNormal).narrow()
}

// cornerNormals returns a triangle's normal times the angle at each corner.
// Sums of these do not depend on how a surface was cut into triangles.
func cornerNormals(a, b, c *[3]float32) [3]vec {
	ab, bc, ca := widen(b).sub(widen(a)), widen(c).sub(widen(b)), widen(a).sub(widen(c))
	n := ab.cross(bc)
	area := math.Sqrt(n.dot(n))
	if area == 0 {
		return [3]vec{}
	}
	n = n.scale(1 / area)
	return [3]vec{n.scale(angle(area, -ca.dot(ab))), n.scale(angle(area, -ab.dot(bc))), n.scale(angle(area, -bc.dot(ca)))}
}

// angle is math.Atan2 for a positive y, to within 0.004, and alike on every CPU.
func angle(y, x float64) float64 {
	across := math.Abs(x)
	r := min(y, across) / max(y, across)
	a := mul(r, math.Pi/4+mul(0.273, 1-r))
	if y > across {
		a = math.Pi/2 - a
	}
	if x < 0 {
		a = math.Pi - a
	}
	return a
}
