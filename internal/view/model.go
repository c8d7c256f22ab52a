package view

import (
	"fmt"
	"math"

	"github.com/satchel/satchel/asset"
)

// modelPreview turns a model by itself until the user drags it.
func modelPreview(m *asset.Model, of subject) preview {
	triangles := 0
	for i := range m.Parts {
		triangles += len(m.Parts[i].Indices) / 3
	}
	lo, hi := m.Bounds()
	p := preview{facts: []string{
		count(len(m.Parts), "part") + ", " + count(triangles, "triangle"),
		fmt.Sprintf("%.3g × %.3g × %.3g", hi[0]-lo[0], hi[1]-lo[1], hi[2]-lo[2]),
	}}
	if len(m.Animations) > 0 {
		p.choices = append([]string{"at rest"}, m.Animations...)
	}
	radius := float32(math.Hypot(math.Hypot(float64(hi[0]-lo[0]), float64(hi[1]-lo[1])), float64(hi[2]-lo[2])) / 2)
	pose, named, turned := m.NewPose(), animationsOf(of), 0.0
	p.draw = func(s *stage) {
		op := new(asset.DrawModelOptions)
		if s.choice > 0 {
			if a := named(s, m.Animations[s.choice-1]); a != nil {
				pose.Set(a, s.time)
				op.Pose = pose
			}
		}
		if s.pan.X == 0 && s.pan.Y == 0 {
			turned = 0.6 * s.time.Seconds()
		}
		radiansPerPixel := 0.01 / s.scale
		op.GeoM.Translate(-float64(lo[0]+hi[0])/2, -float64(lo[1]+hi[1])/2, -float64(lo[2]+hi[2])/2)
		op.GeoM.RotateY(turned + 0.5 + radiansPerPixel*float64(s.pan.X))
		op.GeoM.RotateX(0.35 + radiansPerPixel*float64(s.pan.Y))
		// From three radii away, a slope of 0.37 takes in the whole model.
		slope := 0.37 / s.zoom * max(1, float64(s.area.Dy())/float64(max(s.area.Dx(), 1)))
		op.Camera = asset.Camera{Position: [3]float32{2: 3 * radius}, FOV: 2 * math.Atan(slope)}
		m.Draw(s.dst, op)
	}
	return p
}
