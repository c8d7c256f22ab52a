//go:build !satchel_lite

package asset

import (
	"cmp"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/sprite"
	"github.com/satchel/satchel/formats/texture"
	"github.com/satchel/satchel/formats/video"
)

// Video is an animated GIF, or numbered pictures loaded by the key of the
// first, such as "boom_001.png". It plays as an [Animation] does, and each of
// its frames is a whole picture on the GPU.
type Video struct{ Animation }

func init() {
	// Streamed, so that a film in a format with no decoder is refused without being read.
	Register(Decoder[Video]{Type: formats.Video, Input: Streamed, Decode: decodeVideo})
}

func decodeVideo(_ []byte, c *Context) (*Video, error) {
	if formats.TypeOf(c.Entry.Path) == formats.Video {
		name := strings.ToUpper(c.Entry.Ext()[1:])
		return nil, fmt.Errorf("the %s format %w; export it as a GIF or as numbered PNG files", name, formats.ErrUnsupported)
	}
	usual, err := frameTime(c.Entry.Flags)
	if err != nil {
		return nil, err
	}
	if !c.Entry.Cooked {
		data, err := c.ReadAll()
		if err != nil {
			return nil, err
		}
		if video.IsAnimatedGIF(data) {
			return decodeGIF(data, usual, c)
		}
	}
	return loadSequence(usual, c)
}

// videoAnimation gives the frames of a video as an animation, or nil for any other file.
func videoAnimation(c *Context) (*Animation, error) {
	switch e := &c.Entry; {
	case e.Ext() != ".gif" && e.Type != formats.Video, e.Flags.Has("frames"):
		return nil, nil
	case e.Type != formats.Video:
		if data, err := c.ReadAll(); err != nil || !video.IsAnimatedGIF(data) {
			return nil, err
		}
	}
	v, err := Need[Video](c, wholeFile)
	if err != nil {
		return nil, err
	}
	a := v.Animation
	a.sheet = &sprite.Sheet{Frames: make([]sprite.Frame, len(a.Frames))}
	for i, f := range a.Frames {
		a.sheet.Frames[i] = f.Frame
	}
	return &a, nil
}

func decodeGIF(data []byte, usual time.Duration, c *Context) (*Video, error) {
	g, err := video.DecodeGIF(data, 0, c.Limits)
	if err != nil {
		return nil, fmt.Errorf("GIF: %w", err)
	}
	v, flags := new(Video), c.Entry.Flags.Without("mipmap", "layers", "depth", "cubemap", "frames")
	for picture := range g.Frames {
		img := texture.From(picture)
		if err := img.Apply(flags, c.Limits); err != nil {
			return nil, err
		}
		t, err := uploadTexture(c, img)
		if err != nil {
			return nil, err
		}
		if flags.Has("fps") {
			v.add(t.Image, "", usual)
		} else {
			v.add(t.Image, "", g.Delays[len(v.Frames)])
		}
	}
	return v, v.schedule(c, int64(g.Plays)*int64(len(v.Frames)))
}

func loadSequence(each time.Duration, c *Context) (*Video, error) {
	first := c.Key
	if !strings.EqualFold(path.Ext(first), c.Entry.Ext()) { // a .fres names it, and the other frames are beside its file
		first = c.Entry.Path
	}
	refs := video.Sequence(first, c.Find)
	for i := range refs {
		refs[i] = "/" + refs[i]
	}
	textures, errs := NeedAll[Texture](c, refs)
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	v := new(Video)
	for _, t := range textures {
		v.add(t.Image, t.Key, each)
	}
	return v, v.schedule(c, 0)
}

func (v *Video) add(img *ebiten.Image, name string, duration time.Duration) {
	frame := sprite.Frame{Name: name, Rect: img.Bounds(), Size: img.Bounds().Size(), Duration: duration}
	v.Frames = append(v.Frames, SpriteFrame{Frame: frame, Image: img})
}
