//go:build !satchel_lite

package asset

import (
	"bytes"
	"fmt"
	"slices"
	"sync"
	"weak"

	"github.com/hajimehoshi/ebiten/v2/text/v2"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/font"
)

// Font is a TrueType or OpenType font, or a collection of them. One font of a
// collection also loads by its number or family: "noto.ttc#2", "noto.ttc#Noto Sans JP".
type Font struct {
	// Source is the font, or a collection's first. Holding it counts as holding
	// the Font, but a reload replaces it: only faces from Face follow by themselves.
	Source *text.GoTextFaceSource
	// Sources are all the fonts of a collection, or else Source alone.
	Sources []*text.GoTextFaceSource

	mu      sync.Mutex
	faces   map[float64]weak.Pointer[fontFace]
	sweepAt int
}

// fontFace lets a pointer to the face hold the Font too.
type fontFace struct {
	face text.GoTextFace
	font *Font
}

// Face returns the font at a size in pixels. It is cheap enough to call at every
// draw, and safe for concurrent use. The face is a shared *text.GoTextFace:
// change a copy. Holding it counts as holding the Font, and it follows a reload.
func (f *Font) Face(size float64) text.Face {
	f.mu.Lock()
	defer f.mu.Unlock()
	held := f.faces[size].Value()
	if held == nil {
		if len(f.faces) >= f.sweepAt { // a size that is animated never comes again
			live := map[float64]weak.Pointer[fontFace]{}
			for size, p := range f.faces {
				if p.Value() != nil {
					live[size] = p
				}
			}
			f.faces, f.sweepAt = live, 2*len(live)+16
		}
		held = &fontFace{text.GoTextFace{Source: f.Source, Size: size}, f}
		f.faces[size] = weak.Make(held)
	}
	return &held.face
}

func init() {
	whole := Decoder[Font]{Type: formats.Font, Decode: decodeFont, Replace: (*Font).replace, Keep: (*Font).keep}
	Register(whole)
	part := whole
	part.Parts, part.Decode = true, decodeFontPart
	Register(part)
}

func newFont(sources ...*text.GoTextFaceSource) *Font {
	return &Font{Source: sources[0], Sources: sources}
}

func decodeFont(data []byte, c *Context) (*Font, error) {
	size, err := font.Check(data, c.Limits)
	if err != nil {
		return nil, err
	}
	sources, err := text.NewGoTextFaceSourcesFromCollection(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("invalid font: %w", err)
	}
	c.Charge(3 * size) // about what the tables grow to once they are parsed
	return newFont(sources...), nil
}

func decodeFontPart(data []byte, c *Context) (*Font, error) {
	_, err := font.Check(data, c.Limits)
	if err == nil {
		data, err = font.Pick(data, c.Part)
	}
	if err != nil {
		return nil, err
	}
	return decodeFont(data, c)
}

func (f *Font) replace(fresh *Font) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.Source, f.Sources = fresh.Source, fresh.Sources
	for _, p := range f.faces {
		if held := p.Value(); held != nil {
			held.face.Source = f.Source
		}
	}
}

func (f *Font) keep() func() *Font {
	first, rest := weak.Make(f.Source), slices.Clone(f.Sources[1:])
	return func() *Font {
		if source := first.Value(); source != nil {
			return newFont(append([]*text.GoTextFaceSource{source}, rest...)...)
		}
		return nil
	}
}
