package mesh_test

import (
	"fmt"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/satchel/satchel/formats/mesh"
	"github.com/satchel/satchel/internal/meshtest"
)

const half = math.Sqrt2 / 2

func TestATransformScalesThenRotatesThenMoves(t *testing.T) {
	quarterTurn := mesh.Transform{Translation: [3]float32{0, 0, 5}, Rotation: [4]float32{0, 0, half, half}, Scale: [3]float32{2, 1, 1}}
	m := quarterTurn.Matrix()
	p := m.Apply([3]float32{1, 1, 0})
	meshtest.Near(t, "the point", p[:], -1, 2, 5)
}

func TestDecomposingAMatrixLosesNothing(t *testing.T) {
	check := func(want mesh.Matrix) {
		parts := want.Decompose()
		for r, row := range parts.Matrix() {
			meshtest.Near(t, fmt.Sprint("a row of ", want), row[:], want[r][:]...)
		}
	}
	for _, flat := range []mesh.Matrix{{}, {{}, {1: 2}, {2: 3}}, {{1: 1}, {}, {2: 1}}, {{2: 1}, {}, {}}, {{0: 1}, {1: 1}, {}}, {{}, {0: 1}, {2: -1}}} {
		check(flat)
	}
	rapid.Check(t, func(r *rapid.T) {
		var m mesh.Matrix
		for i := range 12 {
			m[i/4][i%4] = float32(rapid.IntRange(-3, 3).Draw(r, "element"))
		}
		if n := m.ForNormals(); n[0][2] != 0 || n[1][2] != 0 || n[2][2] != 0 { // X and Y are not in line
			check(m)
		}
	})
}

func TestChannelsInterpolateBetweenKeys(t *testing.T) {
	times := []float32{1, 3}
	for name, c := range map[string]struct {
		mesh.Channel
		want []float32 // at 0, 1.5, 3 and 9 seconds
	}{
		"linear": {mesh.Channel{Values: []float32{2, 10}}, []float32{2, 4, 10, 10}},
		"step":   {mesh.Channel{Interpolation: mesh.Step, Values: []float32{2, 10}}, []float32{2, 2, 10, 10}},
		// A cubic spline through t³, with its slopes, is t³.
		"cubic": {mesh.Channel{Interpolation: mesh.Cubic, Values: []float32{99, 1, 3, 27, 27, 99}}, []float32{1, 3.375, 27, 27}},
	} {
		c.Times, c.Property = times, mesh.Weights
		var got []float32
		for _, at := range []float32{0, 1.5, 3, 9} {
			n := mesh.Node{Weights: []float32{7}}
			c.Blend(&n, at, 1)
			got = append(got, n.Weights[0])
		}
		meshtest.Near(t, name, got, c.want...)
	}
}

func TestRotationsTurnSteadilyTheShortWay(t *testing.T) {
	// The second key is a quarter turn, negated.
	c := mesh.Channel{Property: mesh.Rotation, Times: []float32{0, 3}, Values: []float32{0, 0, 0, 1, 0, 0, -half, -half}}
	n := mesh.Node{Transform: mesh.Transform{Rotation: [4]float32{3: 1}, Scale: [3]float32{1, 1, 1}}}
	c.Blend(&n, 1, 1)
	m := n.Matrix()
	p := m.Apply([3]float32{1, 0, 0})
	meshtest.Near(t, "after 30 degrees, the X axis", p[:], float32(math.Sqrt(3)/2), 0.5, 0)
}
