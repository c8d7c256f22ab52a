//go:build !satchel_lite

package asset

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/sprite"
)

// wholeFile is the ref of the file being decoded, without a part.
const wholeFile = "#"

func init() {
	// Streamed, so that a grid's pixels and a sheet's JSON are read once however many clips are cut from them.
	Register(Decoder[Animation]{Type: formats.Animation, Input: Streamed, Decode: decodeSheet})
	for _, of := range []formats.Type{formats.Texture, formats.Video, formats.Animation} {
		Register(Decoder[Animation]{Type: of, Parts: true, Input: Streamed, Decode: decodeClip})
	}
}

// decodeSheet loads all the frames of a JSON sheet, a sprite grid or a video, as one animation.
func decodeSheet(_ []byte, c *Context) (*Animation, error) {
	if a, err := videoAnimation(c); a != nil || err != nil {
		return a, err
	}
	read := readSheet
	switch c.Entry.Type {
	case formats.Texture, formats.Video:
		read = readGrid
	case formats.Model:
		return nil, fmt.Errorf("name one of the model's animations, as in %q", c.Key+"#Walk")
	}
	sheet, pages, err := read(c)
	if err != nil {
		return nil, err
	}
	usual, err := frameTime(c.Entry.Flags)
	if err != nil {
		return nil, err
	}
	a := &Animation{Frames: make([]SpriteFrame, len(sheet.Frames)), Tags: sheet.TagNames(), sheet: sheet}
	for i, f := range sheet.Frames {
		page := pages[f.Page]
		if !f.Rect.In(page.Image.Bounds()) {
			return nil, fmt.Errorf("frame %d (%q) is at %v, outside the %v pixels of %q", i, f.Name, f.Rect, page.Image.Bounds().Size(), page.Key)
		}
		f.Duration = cmp.Or(f.Duration, usual)
		a.Frames[i] = SpriteFrame{Frame: f, Image: page.Image.SubImage(f.Rect).(*ebiten.Image), GeoM: upright(f)}
	}
	const subImageBytes = 400
	c.Charge(subImageBytes * int64(len(a.Frames)))
	return a, a.schedule(c, 0)
}

// readSheet reads a JSON sheet, joined with those that it was split from.
func readSheet(c *Context) (*sprite.Sheet, []*Texture, error) {
	data, err := c.ReadAll()
	if err != nil {
		return nil, nil, err
	}
	sheet, pages, err := parseSheet(data, c)
	if err != nil {
		return nil, nil, err
	}
	joined := map[string]bool{c.Key: true}
	for _, ref := range sheet.Related {
		if key, _ := c.Resolve(ref); joined[key] { // Read reports one that is missing
			continue
		}
		data, inner, err := c.Read(ref)
		if err != nil {
			return nil, nil, err
		}
		related, more, err := parseSheet(data, inner)
		if err == nil {
			err = c.Limits.CheckNodes(len(sheet.Frames) + len(related.Frames))
		}
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", ref, err)
		}
		sheet.Join(related)
		joined[inner.Key], pages = true, append(pages, more...)
	}
	return sheet, pages, nil
}

func parseSheet(data []byte, c *Context) (*sprite.Sheet, []*Texture, error) {
	sheet, err := sprite.Parse(data, c.Limits)
	if err != nil {
		return nil, nil, err
	}
	refs := make([]string, len(sheet.Images))
	for i, name := range sheet.Images {
		// Aseprite names no image when the data is exported by itself.
		refs[i] = cmp.Or(name, strings.TrimSuffix(path.Base(c.Key), path.Ext(c.Key))+".png")
	}
	pages, errs := NeedAll[Texture](c, refs)
	return sheet, pages, cmp.Or(errs...)
}

func readGrid(c *Context) (*sprite.Sheet, []*Texture, error) {
	t, err := Need[Texture](c, wholeFile)
	if err != nil {
		return nil, nil, err
	}
	if err := c.Limits.CheckNodes(t.Frames()); err != nil {
		return nil, nil, err
	}
	sheet := &sprite.Sheet{Frames: make([]sprite.Frame, t.Frames())}
	for i := range sheet.Frames {
		cell := t.Frame(i).Bounds()
		sheet.Frames[i] = sprite.Frame{Rect: cell, Size: cell.Size()}
	}
	return sheet, []*Texture{t}, nil
}

// frameTime returns how long a frame with no duration of its own shows.
func frameTime(flags formats.Flags) (time.Duration, error) {
	value, ok := flags.Value("fps")
	if !ok {
		return time.Second / 10, nil
	}
	fps, err := strconv.ParseFloat(value, 64)
	if err != nil || !(fps >= 0.001 && fps <= 1e6) {
		return 0, fmt.Errorf("the flag fps=%s needs frames a second, such as fps=12", value)
	}
	return time.Duration(float64(time.Second) / fps), nil
}

func upright(f sprite.Frame) (g ebiten.GeoM) {
	if f.Rotated { // a quarter turn back, without the rounding of a sine
		g.SetElement(0, 0, 0)
		g.SetElement(0, 1, 1)
		g.SetElement(1, 0, -1)
		g.SetElement(1, 1, 0)
		g.Translate(0, float64(f.Rect.Dx()))
	}
	g.Translate(float64(f.Offset.X)-f.Pivot[0], float64(f.Offset.Y)-f.Pivot[1])
	return g
}

// decodeClip loads the frames that a key such as "hero.json#walk" names.
func decodeClip(_ []byte, c *Context) (*Animation, error) {
	whole, err := Need[Animation](c, wholeFile)
	if err != nil {
		return nil, err
	}
	if whole.sheet == nil {
		return nil, errors.New("the file is not a sprite sheet")
	}
	clip, err := whole.sheet.Clip(c.Part)
	if err != nil {
		return nil, err
	}
	a := &Animation{Name: c.Part, Frames: make([]SpriteFrame, len(clip.Cycle)), Tags: whole.Tags}
	for i, frame := range clip.Cycle {
		a.Frames[i] = whole.Frames[frame]
	}
	return a, a.schedule(c, clip.Steps)
}

// schedule works out when each frame shows, given how many do before a stops; 0 means that it loops.
func (a *Animation) schedule(c *Context, steps int64) error {
	a.ends = make([]time.Duration, len(a.Frames))
	for i, f := range a.Frames {
		if a.Duration += f.Duration; a.Duration < 0 {
			return errors.New("the animation lasts for centuries")
		}
		a.ends[i] = a.Duration
	}
	c.Charge(int64(len(a.Frames)) * int64(unsafe.Sizeof(SpriteFrame{})))
	cycles, rest := steps/int64(len(a.Frames)), steps%int64(len(a.Frames))
	if a.Loops = steps == 0 || cycles >= math.MaxInt64/int64(a.Duration); !a.Loops {
		if a.Duration *= time.Duration(cycles); rest > 0 {
			a.Duration += a.ends[rest-1]
		}
	}
	return nil
}
