package mesh

import "math"

// mul keeps a product from being fused with a sum. Some CPUs would round the
// two once and others twice, and packs must not depend on the machine.
func mul(a, b float64) float64 { return float64(a * b) }

type vec struct{ x, y, z float64 }

func widen(p *[3]float32) vec { return vec{float64(p[0]), float64(p[1]), float64(p[2])} }

func (a vec) narrow() [3]float32  { return [3]float32{float32(a.x), float32(a.y), float32(a.z)} }
func (a vec) add(b vec) vec       { return vec{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vec) sub(b vec) vec       { return vec{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a vec) scale(s float64) vec { return vec{float64(a.x * s), float64(a.y * s), float64(a.z * s)} }
func (a vec) dot(b vec) float64   { return float64(a.x*b.x) + float64(a.y*b.y) + float64(a.z*b.z) }

func (a vec) cross(b vec) vec {
	return vec{
		float64(a.y*b.z) - float64(a.z*b.y),
		float64(a.z*b.x) - float64(a.x*b.z),
		float64(a.x*b.y) - float64(a.y*b.x),
	}
}

// unit returns a at length 1, or otherwise if it has no direction.
func (a vec) unit(otherwise vec) vec {
	length := math.Sqrt(a.dot(a))
	if length > 0 && length <= math.MaxFloat64 {
		return vec{a.x / length, a.y / length, a.z / length}
	}
	return otherwise
}

// perpendicular returns a unit vector at right angles to a.
func (a vec) perpendicular() vec {
	if math.Abs(a.x) > math.Abs(a.z) {
		return vec{-a.y, a.x, 0}.unit(vec{x: 1})
	}
	return vec{0, -a.z, a.y}.unit(vec{x: 1})
}
