package mesh

import (
	"math"
	"runtime"

	"github.com/satchel/satchel/internal/parallel"
)

// fillTangents computes tangents for a mesh that has UVs and normals.
func (m *Mesh) fillTangents() {
	if len(m.Tangents) > 0 || len(m.UVs) == 0 {
		return
	}
	m.Tangents = make([][4]float32, len(m.Positions))
	// Each worker owns a range of vertices and reads every triangle, so
	// the order of each sum is the same however many workers there are.
	n := len(m.Positions)
	workers := min(runtime.GOMAXPROCS(0), 8, 1+n>>15)
	_ = parallel.For(workers, func(w int) error {
		share := (n + workers - 1) / workers
		from, to := w*share, min((w+1)*share, n)
		clear(m.Tangents[from:to]) // a fresh page that is read before it is written faults twice
		m.sumTangents(uint32(from), uint32(to-from))
		for i := from; i < to; i++ {
			finishTangent(&m.Tangents[i], widen(&m.Normals[i]))
		}
		return nil
	})
}

// sumTangents adds each triangle's direction of increasing U to those of its
// vertices that are in range, and its vote on their handedness.
func (m *Mesh) sumTangents(from, count uint32) {
	positions, normals, uvs, tangents := m.Positions, m.Normals, m.UVs, m.Tangents
	for rest := m.Indices; len(rest) >= 3; rest = rest[3:] {
		a, b, c := rest[0], rest[1], rest[2]
		if a-from >= count && b-from >= count && c-from >= count {
			continue
		}
		// Single precision is enough here, and much faster. The conversions keep products from being fused with sums.
		pa, pb, pc := &positions[a], &positions[b], &positions[c]
		x1, y1, z1, x2, y2, z2 := pb[0]-pa[0], pb[1]-pa[1], pb[2]-pa[2], pc[0]-pa[0], pc[1]-pa[1], pc[2]-pa[2]
		// V is measured up the texture here.
		u1, v1, u2, v2 := uvs[b][0]-uvs[a][0], uvs[a][1]-uvs[b][1], uvs[c][0]-uvs[a][0], uvs[a][1]-uvs[c][1]
		area := across(u1, v1, u2, v2)
		if area == 0 {
			continue
		}
		n := &normals[a]
		vote := float32(n[0]*across(y1, z1, y2, z2)) + float32(n[1]*across(z1, x1, z2, x2)) + float32(n[2]*across(x1, y1, x2, y2))
		if area < 0 {
			v1, v2, vote = -v1, -v2, -vote
		}
		x, y, z := across(x1, v1, x2, v2), across(y1, v1, y2, v2), across(z1, v1, z2, v2)
		for _, i := range rest[:3] {
			if i-from < count {
				t := &tangents[i]
				t[0] += x
				t[1] += y
				t[2] += z
				t[3] += vote
			}
		}
	}
}

// across is the cross product of two vectors in a plane.
func across(x1, y1, x2, y2 float32) float32 { return float32(x1*y2) - float32(x2*y1) }

// finishTangent turns sums into a unit vector at right angles to the normal, and a sign.
func finishTangent(t *[4]float32, normal vec) {
	sum := widen((*[3]float32)(t[:3]))
	along := sum.scale(normal.dot(normal)).sub(normal.scale(normal.dot(sum)))
	if square := along.dot(along); square > 1e-12*sum.dot(sum) && square <= math.MaxFloat64 {
		along = along.scale(1 / math.Sqrt(square))
	} else {
		along = normal.perpendicular()
	}
	sign := float32(1)
	if t[3] < 0 {
		sign = -1
	}
	t[0], t[1], t[2], t[3] = float32(along.x), float32(along.y), float32(along.z), sign
}
