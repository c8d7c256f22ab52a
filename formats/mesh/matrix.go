package mesh

// Matrix is an affine transform: three rows, with the translation in the last column.
type Matrix [3][4]float32

// Identity returns the Matrix that changes nothing.
func Identity() Matrix { return Matrix{{0: 1}, {1: 1}, {2: 1}} }

// Mul returns the transform that applies n and then m.
func (m *Matrix) Mul(n *Matrix) Matrix {
	var product Matrix
	for i := range m {
		row := widen((*[3]float32)(m[i][:3]))
		for j := range 4 {
			product[i][j] = float32(row.dot(n.column(j)))
		}
		product[i][3] += m[i][3]
	}
	return product
}

func (m *Matrix) column(j int) vec { return vec{float64(m[0][j]), float64(m[1][j]), float64(m[2][j])} }

// Apply transforms a point.
func (m *Matrix) Apply(p [3]float32) [3]float32 { return m.turn(widen(&p)).add(m.column(3)).narrow() }

// turn transforms a direction.
func (m *Matrix) turn(v vec) vec {
	return m.column(0).scale(v.x).add(m.column(1).scale(v.y)).add(m.column(2).scale(v.z))
}

// Mirrors reports whether m turns a mesh inside out.
func (m *Matrix) Mirrors() bool { return m.column(0).cross(m.column(1)).dot(m.column(2)) < 0 }

// ForNormals returns the transform that keeps normals at right angles to what
// m transforms. It does not keep their length.
func (m *Matrix) ForNormals() Matrix {
	x, y, z := m.column(0), m.column(1), m.column(2)
	sign := 1.0
	if m.Mirrors() {
		sign = -1
	}
	var n Matrix
	for j, column := range [3]vec{y.cross(z), z.cross(x), x.cross(y)} {
		n[0][j], n[1][j], n[2][j] = float32(sign*column.x), float32(sign*column.y), float32(sign*column.z)
	}
	return n
}

// LookAt returns the transform to the space of an eye that looks down its
// negative Z axis at target, with its Y axis as near to up as can be.
func LookAt(eye, target, up [3]float32) Matrix {
	back := widen(&eye).sub(widen(&target)).unit(vec{z: 1})
	right := widen(&up).cross(back).unit(vec{y: 1}.cross(back).unit(vec{x: 1}))
	var m Matrix
	for i, axis := range [3]vec{right, back.cross(right), back} {
		m[i] = [4]float32{float32(axis.x), float32(axis.y), float32(axis.z), float32(-axis.dot(widen(&eye)))}
	}
	return m
}

// Unit returns v at length 1, or the Z axis if it has no direction.
func Unit(v [3]float32) [3]float32 { return widen(&v).unit(anyNormal).narrow() }
