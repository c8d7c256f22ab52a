//go:build !satchel_lite

package asset

import (
	"cmp"
	"image"
	"math"

	"github.com/satchel/satchel/formats/mesh"
)

// GeoM3 places a model in the world, as [ebiten.GeoM] places an image. The zero
// value changes nothing, and each method acts after those called before it.
// Angles are in radians, counter-clockwise as seen from the axis's positive end.
type GeoM3 struct {
	matrix mesh.Matrix
	set    bool
}

// Matrix returns the transform so far.
func (g *GeoM3) Matrix() mesh.Matrix {
	if !g.set {
		return mesh.Identity()
	}
	return g.matrix
}

// Concat applies m.
func (g *GeoM3) Concat(m mesh.Matrix) {
	before := g.Matrix()
	g.matrix, g.set = m.Mul(&before), true
}

// Translate moves the model.
func (g *GeoM3) Translate(x, y, z float64) {
	g.Concat(mesh.Matrix{{1, 0, 0, float32(x)}, {0, 1, 0, float32(y)}, {0, 0, 1, float32(z)}})
}

// Scale stretches the model from the origin.
func (g *GeoM3) Scale(x, y, z float64) {
	g.Concat(mesh.Matrix{{0: float32(x)}, {1: float32(y)}, {2: float32(z)}})
}

// RotateX turns the model about the X axis.
func (g *GeoM3) RotateX(angle float64) { g.rotate(1, 2, angle) }

// RotateY turns the model about the Y axis.
func (g *GeoM3) RotateY(angle float64) { g.rotate(2, 0, angle) }

// RotateZ turns the model about the Z axis.
func (g *GeoM3) RotateZ(angle float64) { g.rotate(0, 1, angle) }

func (g *GeoM3) rotate(from, towards int, angle float64) {
	sin, cos := math.Sincos(angle)
	m := mesh.Identity()
	m[from][from], m[from][towards] = float32(cos), float32(-sin)
	m[towards][from], m[towards][towards] = float32(sin), float32(cos)
	g.Concat(m)
}

// Camera is a view of a right-handed world. Where Position equals Target, as in
// the zero value, it looks at the model from +Z, near enough to fill the picture.
type Camera struct {
	Position, Target [3]float32
	Up               [3]float32 // zero means +Y
	FOV              float64    // from the picture's top to its bottom, in radians; 0 means 45 degrees
	// Height makes the view orthographic. It is how much of the world the picture shows from top to bottom.
	Height float64
	// Near is the distance at which geometry is cut off. 0 means a hundredth of that to Target.
	Near float64
}

// lens projects points of a camera's space onto a picture.
type lens struct {
	x, y         float32 // the picture's centre
	zoom         float32 // pixels for each unit of length, at a depth of 1
	near         float32
	orthographic bool
}

// aim returns the transform from the world to the camera's space, and the lens.
func (c Camera) aim(picture image.Rectangle, m *Model, placement *mesh.Matrix) (mesh.Matrix, lens) {
	width, height := float64(picture.Dx()), float64(picture.Dy())
	slope := math.Tan(cmp.Or(c.FOV, math.Pi/4) / 2)
	if c.Position == c.Target {
		// A ball around the model keeps its size while the model turns.
		lo, hi := m.Bounds()
		c.Target = placement.Apply([3]float32{(lo[0] + hi[0]) / 2, (lo[1] + hi[1]) / 2, (lo[2] + hi[2]) / 2})
		radius := distance(placement.Apply(lo), placement.Apply(hi)) / 2
		c.Position = c.Target
		c.Position[2] += float32(radius / math.Sin(math.Atan(slope*min(1, width/height))))
	}
	l := lens{
		x: float32(picture.Min.X) + float32(width/2), y: float32(picture.Min.Y) + float32(height/2),
		zoom: float32(height / cmp.Or(c.Height, 2*slope)), orthographic: c.Height != 0,
		near: float32(cmp.Or(max(c.Near, 0), distance(c.Position, c.Target)/100)),
	}
	return mesh.LookAt(c.Position, c.Target, c.Up), l
}

func distance(a, b [3]float32) float64 {
	return math.Hypot(math.Hypot(float64(a[0]-b[0]), float64(a[1]-b[1])), float64(a[2]-b[2]))
}

// project returns where p lands, and how much it shrinks on the way.
func (l *lens) project(p [3]float32) (x, y, shrink float32) {
	shrink = 1
	if !l.orthographic {
		shrink = -1 / p[2]
	}
	return l.x + p[0]*shrink*l.zoom, l.y - p[1]*shrink*l.zoom, shrink
}
