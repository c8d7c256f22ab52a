//go:build !satchel_lite

package asset

import (
	"sync"

	"github.com/hajimehoshi/ebiten/v2"
)

// Ebitengine interpolates linearly across the screen. So every value arrives
// divided by depth, and custom.z undoes that, which keeps textures straight in perspective.
const modelShaderSource = `//kage:unit pixels

package main

var Wrap vec2     // for U and V: 0 repeats, 1 clamps, 2 mirrors
var Linear float  // 1 to filter
var Cutoff float  // below this alpha nothing is drawn, and the rest is opaque; negative to blend
var Gamma float   // that takes the colour to the texture's colour space
var Tint vec4

func wrap(texel, size, mode float) float {
	if mode == 1 {
		return clamp(texel, 0.5, size-0.5)
	}
	if mode == 2 {
		return size - abs(mod(texel, 2*size)-size)
	}
	return mod(texel, size)
}

func texelAt(p vec2) vec4 {
	size := imageSrc0Size()
	centre := floor(p) + 0.5
	return imageSrc0At(imageSrc0Origin() + vec2(wrap(centre.x, size.x, Wrap.x), wrap(centre.y, size.y, Wrap.y)))
}

func Fragment(_ vec4, _ vec2, color vec4, custom vec4) vec4 {
	p := custom.xy / custom.z * imageSrc0Size()
	texel := texelAt(p)
	if Linear == 1 {
		p -= 0.5
		f := fract(p)
		texel = mix(mix(texelAt(p), texelAt(p+vec2(1, 0)), f.x), mix(texelAt(p+vec2(0, 1)), texelAt(p+1), f.x), f.y)
	}
	c := max(color/custom.z, 0)
	result := texel * vec4(pow(c.rgb, vec3(Gamma))*custom.w/custom.z, 1) * c.a
	if Cutoff >= 0 {
		result = vec4(result.rgb/max(result.a, 0.0001), 1) * step(Cutoff, result.a)
	}
	return result * Tint
}
`

var modelShader = sync.OnceValue(func() *ebiten.Shader {
	shader, err := ebiten.NewShader([]byte(modelShaderSource))
	if err != nil {
		panic(err) // the source is a constant
	}
	return shader
})

// surface is what triangles must have in common to be drawn in one call.
type surface struct {
	image          *ebiten.Image
	blend          ebiten.Blend
	wrap           [2]float32
	linear, cutoff float32
}

func surfaceOf(m *Material, op *DrawModelOptions) surface {
	s := surface{image: op.Texture, blend: blends[m.States.Blend], cutoff: -1}
	if t := m.Textures["diffuse"]; t != nil && s.image == nil {
		s.image = t.Image
	}
	if cutoff, ok := m.Uniforms["AlphaCutoff"].(float32); ok {
		s.cutoff = cutoff
	}
	if s.image == nil {
		s.image = whitePixel()
		return s
	}
	if wrap, ok := m.Uniforms["Wrap"].([]float32); ok {
		copy(s.wrap[:], wrap)
	} else if m.Maps["diffuse"].Clamp {
		s.wrap = [2]float32{1, 1}
	}
	if m.States.Linear || op.Filter != ebiten.FilterNearest {
		s.linear = 1
	}
	return s
}

func (s *surface) options(gamma float32, tint ebiten.ColorScale) *ebiten.DrawTrianglesShaderOptions {
	return &ebiten.DrawTrianglesShaderOptions{
		Images: [4]*ebiten.Image{s.image}, Blend: s.blend,
		Uniforms: map[string]any{
			"Wrap": s.wrap[:], "Linear": s.linear, "Cutoff": s.cutoff, "Gamma": gamma,
			"Tint": []float32{tint.R(), tint.G(), tint.B(), tint.A()},
		},
	}
}
