package view

import (
	"fmt"
	"image"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/formats/texture"
)

func texturePreview(t *asset.Texture) preview {
	p := preview{facts: []string{dimensions(t.Image.Bounds())}}
	if len(t.Levels) > 1 {
		p.facts = append(p.facts, count(len(t.Levels), "mip level"))
	}
	if len(t.Layers) > 0 {
		p.facts = append(p.facts, fmt.Sprintf("%s, %s", t.Kind, count(len(t.Layers), "layer")))
	} else if t.Frames() > 1 {
		p.facts, p.choices = append(p.facts, count(t.Frames(), "frame")), []string{"sheet", "frames"}
	}
	for i := range t.Layers {
		if p.choices = append(p.choices, fmt.Sprint(i)); t.Kind == texture.Cube {
			p.choices[i] = [...]string{"+X", "-X", "+Y", "-Y", "+Z", "-Z"}[i%6]
		}
	}
	p.draw = func(s *stage) {
		const frameTime = 120 * time.Millisecond
		switch {
		case len(t.Layers) > 0:
			drawLevels(s, t.Layers[s.choice].Levels)
		case s.choice == 1:
			drawLevels(s, []*ebiten.Image{t.Frame(int(s.time / frameTime))})
		default:
			drawLevels(s, t.Levels)
		}
	}
	return p
}

// drawLevels draws a picture, with its mip levels in a column beside it.
func drawLevels(s *stage, levels []*ebiten.Image) {
	places := make([]image.Rectangle, len(levels))
	var all image.Rectangle
	var next image.Point
	gap := levels[0].Bounds().Dx()/64 + 1
	for i, level := range levels {
		places[i] = image.Rectangle{next, next.Add(level.Bounds().Size())}
		if all, next.Y = all.Union(places[i]), places[i].Max.Y+gap; i == 0 {
			next = image.Pt(places[i].Max.X+gap, 0)
		}
	}
	view := s.fit(all)
	for i, level := range levels {
		s.chequer(onScreen(places[i], view))
		op := &ebiten.DrawImageOptions{Filter: view.Filter}
		op.GeoM.Translate(float64(places[i].Min.X), float64(places[i].Min.Y))
		op.GeoM.Concat(view.GeoM)
		s.dst.DrawImage(level, op)
	}
	s.caption(fmt.Sprintf("%.0f%%", 100*view.GeoM.Element(0, 0)))
}

func animationPreview(whole *asset.Animation, of subject) preview {
	p := preview{facts: []string{fmt.Sprintf("%s, %s", count(len(whole.Frames), "frame"), whole.Duration.Round(time.Millisecond))}}
	if len(whole.Tags) > 0 {
		p.choices = append([]string{"all"}, whole.Tags...)
	}
	var bounds image.Rectangle
	for _, f := range whole.Frames {
		bounds = bounds.Union(image.Rectangle{Max: f.Size}.Sub(image.Pt(int(f.Pivot[0]), int(f.Pivot[1]))))
	}
	p.facts = append(p.facts, dimensions(bounds))
	tagged := animationsOf(of)
	p.draw = func(s *stage) {
		a := whole
		if s.choice > 0 {
			a = tagged(s, whole.Tags[s.choice-1])
		}
		if a == nil || len(a.Frames) == 0 {
			return
		}
		t, op := s.time%max(a.Duration, 1), s.fit(bounds)
		s.chequer(onScreen(bounds, op))
		a.Draw(s.dst, t, op)
		s.caption(fmt.Sprintf("frame %d of %d  %s", a.Index(t)+1, len(a.Frames), a.At(t).Name))
	}
	return p
}

func dimensions(r image.Rectangle) string { return fmt.Sprintf("%d × %d", r.Dx(), r.Dy()) }
