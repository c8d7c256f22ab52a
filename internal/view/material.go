package view

import (
	"fmt"
	"image"
	"image/color"
	"maps"
	"slices"
	"sync"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/asset"
)

const swatchSide = 256

func materialPreview(first *asset.Material) preview {
	p := preview{choices: slices.Sorted(maps.Keys(first.Library))}
	p.facts = []string{count(max(len(p.choices), 1), "material")}
	names := p.choices
	p.draw = func(s *stage) {
		m := first
		if len(names) > 0 {
			m = first.Library[names[s.choice]]
		}
		drawSwatch(s, m, &ebiten.DrawRectShaderOptions{})
	}
	return p
}

// shaderPreview runs a shader on a test card. Its uniforms are zero, but for a Time in seconds.
func shaderPreview(shader *asset.Shader) preview {
	var p preview
	timed := false
	for _, u := range shader.Uniforms {
		p.facts, timed = append(p.facts, fmt.Sprintf("var %s %s", u.Name, u.Type)), timed || u.Name == "Time" && u.Size == 1 && u.IsFloat()
	}
	p.draw = func(s *stage) {
		op := &ebiten.DrawRectShaderOptions{Images: [4]*ebiten.Image{testCard(), testCard(), testCard(), testCard()}}
		if timed {
			op.Uniforms = map[string]any{"Time": s.time.Seconds()}
		}
		drawSwatch(s, &asset.Material{Shader: shader, Color: [4]float32{1, 1, 1, 1}}, op)
		s.caption("on a test card, with every uniform but Time at zero")
	}
	return p
}

func drawSwatch(s *stage, m *asset.Material, op *ebiten.DrawRectShaderOptions) {
	square := image.Rect(0, 0, swatchSide, swatchSide)
	view := s.fit(square)
	s.chequer(onScreen(square, view))
	op.GeoM = view.GeoM
	if err := m.Draw(s.dst, swatchSide, swatchSide, op); err != nil {
		s.say(err.Error(), red)
	}
}

var testCard = sync.OnceValue(func() *ebiten.Image {
	card := image.NewRGBA(image.Rect(0, 0, swatchSide, swatchSide))
	for y := range swatchSide {
		for x := range swatchSide {
			card.SetRGBA(x, y, color.RGBA{uint8(x), uint8(y), uint8(64 + (x^y)&32*4), 0xff})
		}
	}
	return ebiten.NewImageFromImage(card)
})
