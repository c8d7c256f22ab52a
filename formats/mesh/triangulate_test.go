package mesh_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/satchel/satchel/formats/mesh"
	"github.com/satchel/satchel/internal/meshtest"
)

// checkCover triangulates an outline of x, y pairs, turned into each of three planes and both
// windings. Triangles whose areas add up to the outline's own can neither overlap nor stick out.
func checkCover(t interface {
	Fatalf(string, ...any)
}, outline []float32,
) {
	var want float64
	for i := 0; i < len(outline); i += 2 {
		j := (i + 2) % len(outline)
		want += (float64(outline[i])*float64(outline[j+1]) - float64(outline[j])*float64(outline[i+1])) / 2
	}
	for axis := range 3 {
		m := mesh.Mesh{Positions: make([][3]float32, len(outline)/2)}
		for i := range m.Positions {
			m.Positions[i][axis], m.Positions[i][(axis+1)%3] = outline[2*i], outline[2*i+1]
		}
		if axis == 1 {
			slices.Reverse(m.Positions)
		}
		corners, err := mesh.Triangulate(m.Positions)
		for _, k := range corners {
			m.Indices = append(m.Indices, uint32(k))
		}
		if area, _ := meshtest.Measure(&m); err != nil || len(corners) != 3*(len(m.Positions)-2) || math.Abs(area-math.Abs(want)) > 1e-5*area {
			t.Fatalf("%d corners gave %d triangles of area %v (%v), want %v", len(m.Positions), len(corners)/3, area, err, want)
		}
	}
}

func TestAwkwardPolygonsAreCoveredExactly(t *testing.T) {
	for name, outline := range map[string][]float32{
		"dart":            {0, 0, 2, 1, 4, 0, 2, 4},
		"U":               {0, 0, 3, 0, 3, 3, 2, 3, 2, 1, 1, 1, 1, 3, 0, 3},
		"corners in line": {0, 0, 1, 0, 2, 0, 3, 0, 3, 1, 2, 1, 1, 1, 1, 2, 0, 2, 0, 1},
		"repeated corner": {0, 0, 3, 0, 3, 0, 3, 3, 1, 1, 1, 1, 0, 3, 0, 0},
		"spike":           {0, 0, 2, 0, 2, 1, 5, 1, 2, 1, 2, 2, 0, 2},
		"hole":            {0, 0, 4, 0, 4, 4, 0, 4, 0, 0, 1, 1, 1, 3, 3, 3, 3, 1, 1, 1},
		"no area":         {0, 0, 1, 0, 2, 0, 3, 0},
	} {
		t.Run(name, func(t *testing.T) {
			for i := 0; i < len(outline); i += 2 {
				checkCover(t, slices.Concat(outline[i:], outline[:i]))
			}
		})
	}
}

func TestSkylinesAreCoveredExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		heights := rapid.SliceOfN(rapid.IntRange(1, 4), 2, 40).Draw(t, "heights")
		var outline, below []float32
		for x, h := range heights {
			outline = append(outline, float32(x), float32(h), float32(x+1), float32(h))
			below = append([]float32{float32(x) + 0.5, -float32(heights[len(heights)-1-x])}, below...)
		}
		checkCover(t, append(outline, below...))
	})
}

func TestLargeConcavePolygonsAreWithinTheWorkAllowed(t *testing.T) {
	const n = 10_000
	var gear, outer, inner []float32
	for i := range n {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / n)
		gear = append(gear, float32(cos*float64(100+i%2)), float32(sin*float64(100+i%2)))
		angle := float64(i) / 50
		sin, cos = math.Sincos(angle)
		outer = append(outer, float32(cos*(angle+13)), float32(sin*(angle+13)))
		inner = append(inner, float32(sin*(angle+10)), float32(cos*(angle+10)))
	}
	slices.Reverse(inner)
	checkCover(t, gear)
	checkCover(t, append(outer, inner...))
}
