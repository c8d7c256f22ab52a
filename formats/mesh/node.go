package mesh

import "math"

// Node is a place in a model's tree: an object or a bone.
type Node struct {
	Name   string
	Parent int // an earlier node, or -1
	Transform
	Weights []float32 // of its mesh's morph targets
}

// Transform shears, scales, rotates and then translates.
type Transform struct {
	Translation [3]float32
	Rotation    [4]float32 // a quaternion: x, y, z, w
	Scale       [3]float32
	Shear       [3]float32 // x by y, x by z and y by z; nearly always zero
}

// Matrix returns t as a matrix.
func (t *Transform) Matrix() Matrix {
	q := unitQuaternion(t.Rotation)
	axis, w := widen((*[3]float32)(q[:3])), float64(q[3])
	var m Matrix
	for j, v := range [3]vec{{x: 1}, {y: 1}, {z: 1}} {
		twice := axis.cross(v).scale(2)
		column := v.add(twice.scale(w)).add(axis.cross(twice)).scale(float64(t.Scale[j])).narrow()
		m[0][j], m[1][j], m[2][j], m[j][3] = column[0], column[1], column[2], t.Translation[j]
	}
	if t.Shear == [3]float32{} {
		return m
	}
	return m.Mul(&Matrix{{1, t.Shear[0], t.Shear[1]}, {0, 1, t.Shear[2]}, {2: 1}})
}

// Decompose is the inverse of [Transform.Matrix].
func (m *Matrix) Decompose() Transform {
	a, b, c := m.column(0), m.column(1), m.column(2)
	x := a.unit(b.cross(c).unit(b.add(c).perpendicular()))
	z := x.cross(b).unit(c.sub(x.scale(x.dot(c))).unit(x.perpendicular()))
	y := z.cross(x)
	scale := vec{x.dot(a), y.dot(b), z.dot(c)}
	t := Transform{Translation: m.column(3).narrow(), Scale: scale.narrow()}
	if scale.x != 0 && scale.y != 0 {
		t.Shear = vec{x.dot(b) / scale.x, x.dot(c) / scale.x, y.dot(c) / scale.y}.narrow()
	}
	// Each row is the quaternion times one of its own members. The largest is the most exact.
	rows := [4][4]float64{
		{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
		{x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
		{z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
		{y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z},
	}
	best := 3
	for i := range 3 {
		if rows[i][i] > rows[best][best] {
			best = i
		}
	}
	for k, v := range rows[best] {
		t.Rotation[k] = float32(v / (2 * math.Sqrt(rows[best][best])))
	}
	return t
}

// AppendWorld appends, for each node, the transform from its space to the model's.
func AppendWorld(world []Matrix, nodes []Node) []Matrix {
	first := len(world)
	for i := range nodes {
		m := nodes[i].Matrix()
		if parent := nodes[i].Parent; parent >= 0 {
			m = world[first+parent].Mul(&m)
		}
		world = append(world, m)
	}
	return world
}

func quaternionDot(a, b [4]float32) (sum float64) {
	for k := range a {
		sum += mul(float64(a[k]), float64(b[k]))
	}
	return sum
}

func unitQuaternion(q [4]float32) [4]float32 {
	length := math.Sqrt(quaternionDot(q, q))
	if length == 0 {
		return [4]float32{3: 1}
	}
	for k := range q {
		q[k] = float32(float64(q[k]) / length)
	}
	return q
}

// slerp turns from a towards b at a steady rate, the short way round.
func slerp(a, b [4]float32, t float32) [4]float32 {
	cos := quaternionDot(a, b)
	from, to := float64(1-t), float64(t)
	if math.Abs(cos) < 0.9999 {
		angle := math.Acos(math.Abs(cos))
		from, to = math.Sin(from*angle), math.Sin(to*angle)
	}
	if cos < 0 {
		to = -to
	}
	for k := range a {
		a[k] = float32(from*float64(a[k]) + to*float64(b[k]))
	}
	return unitQuaternion(a)
}
