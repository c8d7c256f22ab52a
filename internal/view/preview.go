package view

import (
	"errors"
	"fmt"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/formats"
)

// sourceChoice is the tab of a text file that also has a picture.
const sourceChoice = "source"

// preview shows one version of an asset. The zero preview is one that has not loaded.
type preview struct {
	facts   []string // for the details
	choices []string // the tabs: layers, animations and so on
	draw    func(*stage)
	sound   *waveform // of a sound
}

func newPreview(s subject) preview {
	if s.entry == nil {
		return preview{}
	}
	if s.err != nil {
		return errorPreview(s)
	}
	switch a := s.asset.(type) {
	case *asset.Texture:
		return texturePreview(a)
	case *asset.Video:
		return animationPreview(&a.Animation, s)
	case *asset.Model:
		return modelPreview(a, s)
	case *asset.Sound:
		return soundPreview(a)
	case *asset.Font:
		return fontPreview(a)
	case *asset.Animation:
		return animationPreview(a, s).withSource(s.source)
	case *asset.Scene:
		if len(a.Layers) == 0 {
			return nodesPreview(a.Root).withSource(s.source)
		}
		return mapPreview(a).withSource(s.source)
	case *asset.Prefab:
		return nodesPreview(a.Root).withSource(s.source)
	case *asset.Material:
		return materialPreview(a).withSource(s.source)
	case *asset.Shader:
		if a.Program != nil {
			return shaderPreview(a).withSource(s.source)
		}
	}
	return sourcePreview(s.source)
}

// errorPreview shows why a file does not load, above the file.
func errorPreview(s subject) preview {
	ink, source := red, sourcePreview(s.source)
	if errors.Is(s.err, formats.ErrUnsupported) {
		ink = dim
	}
	return preview{draw: func(st *stage) {
		st.say(s.err.Error(), ink)
		source.draw(st)
	}}
}

// withSource adds a last tab that shows the file.
func (p preview) withSource(data []byte) preview {
	if len(p.choices) == 0 {
		p.choices = []string{"picture"}
	}
	picture, source, last := p.draw, sourcePreview(data), len(p.choices)
	p.choices = append(p.choices, sourceChoice)
	p.draw = func(s *stage) {
		if s.choice == last {
			source.draw(s)
		} else {
			picture(s)
		}
	}
	return p
}

func (p preview) close() {
	if p.sound != nil {
		p.sound.close()
	}
}

// animationsOf returns a function that gives a named animation of s's file, loaded
// in the background at first use. It gives nil until then, and writes any error on the stage.
func animationsOf(s subject) func(st *stage, name string) *asset.Animation {
	parts := map[string]*task[subject]{}
	return func(st *stage, name string) *asset.Animation {
		t := parts[name]
		if t == nil {
			t = start(func() (part subject) {
				part.asset, part.err = s.manager.Load(s.entry.name + "#" + name)
				return part
			})
			parts[name] = t
		}
		if !t.done() {
			return nil
		}
		if t.value.err != nil {
			st.say(t.value.err.Error(), red)
		}
		a, _ := t.value.asset.(*asset.Animation)
		return a
	}
}

// count gives "1 frame" or "2 frames".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
