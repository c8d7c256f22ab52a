// Package meshtest measures and checks meshes, for the tests of model formats.
package meshtest

import (
	"math"
	"testing"

	"github.com/satchel/satchel/formats/mesh"
)

// Measure returns a mesh's area, and its volume, which is negative if it is inside out.
func Measure(m *mesh.Mesh) (area, volume float64) {
	for t := m.Indices; len(t) >= 3; t = t[3:] {
		a, b, c := m.Positions[t[0]], m.Positions[t[1]], m.Positions[t[2]]
		var square float64
		for x := range 3 {
			y, z := (x+1)%3, (x+2)%3
			n := float64(b[y]-a[y])*float64(c[z]-a[z]) - float64(b[z]-a[z])*float64(c[y]-a[y])
			square += n * n
			volume += n * float64(a[x]) / 6
		}
		area += math.Sqrt(square) / 2
	}
	return area, volume
}

// Check fails the test unless m keeps the promises of [mesh.Mesh].
func Check(t testing.TB, m *mesh.Mesh) {
	t.Helper()
	if len(m.Indices)%3 != 0 {
		t.Fatalf("%d indices are not whole triangles", len(m.Indices))
	}
	for _, i := range m.Indices {
		if int64(i) >= int64(len(m.Positions)) {
			t.Fatalf("index %d is past %d positions", i, len(m.Positions))
		}
	}
	for _, n := range []int{len(m.Normals), len(m.Tangents), len(m.UVs), len(m.Colors)} {
		if n != 0 && n != len(m.Positions) {
			t.Fatalf("an attribute has %d values for %d positions", n, len(m.Positions))
		}
	}
}

// Near fails the test unless each value is within a thousandth of the one wanted.
func Near(t testing.TB, what string, got []float32, want ...float32) {
	t.Helper()
	for i, w := range want {
		if len(got) != len(want) || !(math.Abs(float64(got[i]-w)) <= 1e-3) {
			t.Errorf("%s is %v, want %v", what, got, want)
			return
		}
	}
}
