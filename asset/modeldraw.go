//go:build !satchel_lite

package asset

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/formats/mesh"
)

// DrawModelOptions says how to draw a [Model]. The zero value shows all of it, lit, from the front.
type DrawModelOptions struct {
	GeoM   GeoM3
	Camera Camera
	Pose   *Pose // nil means at rest

	Light   [3]float32 // the direction towards the light; zero means over the camera's left shoulder
	Ambient float32    // the brightness of what faces away from it; 0 means 0.35, and 1 turns lighting off

	Texture     *ebiten.Image // takes the place of every material's diffuse texture
	ColorScale  ebiten.ColorScale
	Filter      ebiten.Filter // nearest leaves it to each material; any other is linear
	DoubleSided bool          // draws back faces whatever the material says
}

// Draw draws the model over the whole of dst, which may be a sub-image, with
// each material's colour and diffuse texture. op may be nil.
//
// Ebitengine has no depth buffer, so triangles are drawn from the farthest to
// the nearest, and those that cut through each other can show wrongly.
// Draw several models in the same order.
func (m *Model) Draw(dst *ebiten.Image, op *DrawModelOptions) {
	if op == nil {
		op = &DrawModelOptions{}
	}
	if dst.Bounds().Empty() {
		return
	}
	p := painters.Get().(*painter)
	defer painters.Put(p)
	placement := op.GeoM.Matrix()
	var view mesh.Matrix
	view, p.lens = op.Camera.aim(dst.Bounds(), m, &placement)
	p.light = mesh.Unit([3]float32{-1, 2, 3})
	if op.Light != [3]float32{} {
		turn := view.ForNormals()
		p.light = mesh.Unit(turn.Apply(op.Light))
	}
	view = view.Mul(&placement)
	p.triangles, p.order, p.linear = p.triangles[:0], p.order[:0], m.linear
	// A pose from before a reload may no longer fit.
	posed := op.Pose != nil && len(op.Pose.Nodes) == len(m.Nodes)
	if posed {
		p.world = mesh.AppendWorld(p.world[:0], op.Pose.Nodes)
	}
	for i := range m.Parts {
		part := &m.Parts[i]
		geometry := &part.Mesh
		if posed && part.Binding != nil {
			part.Binding.Deform(&p.posed, op.Pose.Nodes, p.world)
			geometry = &p.posed
		}
		p.addPart(geometry, part.Material, &view, op)
	}
	p.paint(dst, op.ColorScale)
}

// painter sorts triangles and draws them. Its memory is reused between frames.
type painter struct {
	lens
	light  [3]float32 // in the camera's space
	linear bool       // as in Model

	world     []mesh.Matrix
	posed     mesh.Mesh     // the part being added
	corners   []modelCorner // likewise
	current   int           // likewise: its surface
	surfaces  []surface
	numbers   map[surface]int // in surfaces
	triangles []modelTriangle
	order     []uint64 // a triangle's depth above its number
	vertices  []ebiten.Vertex
	indices   []uint32 // 0, 1, 2, ...
}

var painters = sync.Pool{New: func() any { return &painter{numbers: map[surface]int{}} }}

// modelCorner is a vertex in the camera's space.
type modelCorner struct {
	position [3]float32
	color    [4]float32
	uv       [2]float32
	shade    [2]float32 // of the front and of the back
}

type modelTriangle struct {
	vertices [3]ebiten.Vertex
	surface  int
}

func (p *painter) addPart(geometry *mesh.Mesh, m *Material, view *mesh.Matrix, op *DrawModelOptions) {
	s := surfaceOf(m, op)
	if _, ok := p.numbers[s]; !ok {
		p.numbers[s], p.surfaces = len(p.surfaces), append(p.surfaces, s)
	}
	p.current = p.numbers[s]
	ambient := cmp.Or(op.Ambient, 0.35)
	if m.Uniforms["Unlit"] != nil {
		ambient = 1
	}
	p.transform(geometry, m, view, ambient)
	mirrored, doubleSided := view.Mirrors(), m.DoubleSided || op.DoubleSided
	for t := geometry.Indices; len(t) >= 3; t = t[3:] {
		a, b, c := &p.corners[t[0]], &p.corners[t[1]], &p.corners[t[2]]
		if mirrored {
			b, c = c, b
		}
		if max(a.position[2], b.position[2], c.position[2]) <= -p.near {
			p.addTriangle(a, b, c, doubleSided)
			continue
		}
		var room [4]modelCorner
		seen := p.clip(room[:0], [...]*modelCorner{a, b, c, a})
		for i := 2; i < len(seen); i++ {
			p.addTriangle(&seen[0], &seen[i-1], &seen[i], doubleSided)
		}
	}
}

// transform fills p.corners.
func (p *painter) transform(geometry *mesh.Mesh, m *Material, view *mesh.Matrix, ambient float32) {
	turn := view.ForNormals()
	scale, offset := [2]float32{1, 1}, [2]float32{}
	if lie, ok := m.Maps["diffuse"]; ok { // whose V runs upwards
		scale, offset = [2]float32(lie.Scale[:2]), [2]float32{lie.Offset[0], 1 - lie.Scale[1] - lie.Offset[1]}
	}
	p.corners = slices.Grow(p.corners[:0], len(geometry.Positions))[:len(geometry.Positions)]
	for i, position := range geometry.Positions {
		c := &p.corners[i]
		*c = modelCorner{position: view.Apply(position), color: m.Color, shade: [2]float32{1, 1}}
		if i < len(geometry.Normals) {
			n := mesh.Unit(turn.Apply(geometry.Normals[i]))
			lit := (1 - ambient) * (n[0]*p.light[0] + n[1]*p.light[1] + n[2]*p.light[2])
			c.shade = [2]float32{ambient + max(lit, 0), ambient + max(-lit, 0)}
		}
		if i < len(geometry.UVs) {
			c.uv = [2]float32{geometry.UVs[i][0]*scale[0] + offset[0], geometry.UVs[i][1]*scale[1] + offset[1]}
		}
		if i < len(geometry.Colors) {
			for k, v := range geometry.Colors[i] {
				c.color[k] *= v
			}
		}
	}
}

// clip appends the corners of what lies beyond the near plane. The outline ends where it starts.
func (p *painter) clip(seen []modelCorner, outline [4]*modelCorner) []modelCorner {
	for i, a := range outline[:3] {
		b := outline[i+1]
		beyondA, beyondB := -p.near-a.position[2], -p.near-b.position[2]
		if beyondA >= 0 {
			seen = append(seen, *a)
		}
		if (beyondA >= 0) != (beyondB >= 0) {
			c, t := *a, beyondA/(beyondA-beyondB)
			mix(c.position[:], b.position[:], t)
			mix(c.color[:], b.color[:], t)
			mix(c.uv[:], b.uv[:], t)
			mix(c.shade[:], b.shade[:], t)
			c.position[2] = -p.near
			seen = append(seen, c)
		}
	}
	return seen
}

func mix(values, towards []float32, t float32) {
	for i := range values {
		values[i] += (towards[i] - values[i]) * t
	}
}

func (p *painter) addTriangle(a, b, c *modelCorner, doubleSided bool) {
	var x, y, shrink [3]float32
	corners := [3]*modelCorner{a, b, c}
	for i, k := range corners {
		x[i], y[i], shrink[i] = p.project(k.position)
	}
	side := 0
	// Y runs down the screen, so a counter-clockwise triangle has a negative area.
	if area := (x[1]-x[0])*(y[2]-y[0]) - (x[2]-x[0])*(y[1]-y[0]); area > 0 && doubleSided {
		side = 1
	} else if !(area < 0) {
		return
	}
	t := modelTriangle{surface: p.current}
	for i, k := range corners {
		s := shrink[i]
		t.vertices[i] = ebiten.Vertex{
			DstX: x[i], DstY: y[i], ColorR: k.color[0] * s, ColorG: k.color[1] * s, ColorB: k.color[2] * s, ColorA: k.color[3] * s,
			Custom0: k.uv[0] * s, Custom1: k.uv[1] * s, Custom2: s, Custom3: k.shade[side] * s,
		}
	}
	// Depths are positive, so their bits sort as they do.
	depth := math.Float32bits(-(a.position[2] + b.position[2] + c.position[2]))
	p.order = append(p.order, uint64(^depth)<<32|uint64(len(p.triangles)))
	p.triangles = append(p.triangles, t)
}

// paint draws the triangles from the farthest, in one call for each run that shares a surface.
func (p *painter) paint(dst *ebiten.Image, tint ebiten.ColorScale) {
	gamma := float32(1)
	if p.linear {
		gamma = 1 / 2.2
	}
	slices.Sort(p.order)
	options := make([]*ebiten.DrawTrianglesShaderOptions, len(p.surfaces))
	for rest := p.order; len(rest) > 0; {
		s := p.triangles[uint32(rest[0])].surface
		for p.vertices = p.vertices[:0]; len(rest) > 0 && p.triangles[uint32(rest[0])].surface == s; rest = rest[1:] {
			p.vertices = append(p.vertices, p.triangles[uint32(rest[0])].vertices[:]...)
		}
		for len(p.indices) < len(p.vertices) {
			p.indices = append(p.indices, uint32(len(p.indices)))
		}
		if options[s] == nil {
			options[s] = p.surfaces[s].options(gamma, tint)
		}
		dst.DrawTrianglesShader32(p.vertices, p.indices[:len(p.vertices)], modelShader(), options[s])
	}
	p.surfaces = slices.Delete(p.surfaces, 0, len(p.surfaces)) // lets go of their images
	clear(p.numbers)
}
