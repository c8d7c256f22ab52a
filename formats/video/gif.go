// Package video reads moving pictures: it composes the frames of a GIF, and
// puts numbered files in order.
package video

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"image/gif"
	"slices"
	"time"

	"github.com/satchel/satchel/formats"
)

// A GIF with several frames loads as a video.
func init() {
	formats.Register(formats.Format{Name: "animated GIF", Type: formats.Video, Within: []string{".gif"}, Match: IsAnimatedGIF})
}

// IsGIF reports whether data starts as a GIF file does.
func IsGIF(data []byte) bool {
	return bytes.HasPrefix(data, []byte("GIF89a")) || bytes.HasPrefix(data, []byte("GIF87a"))
}

// IsAnimatedGIF reports whether data is a GIF file with more than one frame.
func IsAnimatedGIF(data []byte) bool { return IsGIF(data) && scanGIF(data, 2).frames > 1 }

// GIF is a decoded GIF file.
type GIF struct {
	Delays []time.Duration // how long each frame shows
	Plays  int             // 0 means for ever

	bounds image.Rectangle
	file   *gif.GIF
}

// DecodeGIF reads a file's frames, or only the first maxFrames if that is not 0.
// The limits apply to all of them together. The result does not refer to data.
func DecodeGIF(data []byte, maxFrames int, limits formats.Limits) (*GIF, error) {
	s := scanGIF(data, maxFrames)
	if !IsGIF(data) || !s.whole || s.frames == 0 {
		return nil, errors.New("the file ends early or is damaged")
	}
	if err := limits.CheckImage(s.reach.X, s.reach.Y); err != nil {
		return nil, err
	}
	if err := errors.Join(limits.CheckBytes(4*int64(s.reach.X)*int64(s.reach.Y)*int64(s.frames)), limits.CheckNodes(s.frames)); err != nil {
		return nil, err
	}
	// Viewers clip a frame that overhangs the screen, where image/gif refuses
	// it, so that package is shown a screen large enough.
	header := binary.LittleEndian.AppendUint16(slices.Clone(data[:6]), uint16(s.reach.X))
	header = binary.LittleEndian.AppendUint16(header, uint16(s.reach.Y))
	file, err := gif.DecodeAll(bytes.NewReader(append(append(header, slices.Concat(s.blocks...)...), trailer)))
	if err != nil {
		return nil, err
	}
	g := &GIF{bounds: image.Rectangle{Max: s.screen}, file: file}
	if g.bounds.Empty() {
		g.bounds.Max = s.reach
	}
	if file.LoopCount != 0 {
		g.Plays = 1 + max(file.LoopCount, 0) // it counts repeats, and is -1 for none
	}
	for _, hundredths := range file.Delay {
		if hundredths < 2 {
			hundredths = 10 // as in every browser, which is where such files were checked
		}
		g.Delays = append(g.Delays, time.Duration(hundredths)*10*time.Millisecond)
	}
	return g, nil
}

// Frames yields each frame as it is seen: drawn over what the earlier ones
// left. The picture is the same each time, and must not be changed.
func (g *GIF) Frames(yield func(*image.NRGBA) bool) {
	canvas := image.NewNRGBA(g.bounds)
	var before []byte
	for i, patch := range g.file.Image {
		if g.file.Disposal[i] == gif.DisposalPrevious {
			before = append(before[:0], canvas.Pix...)
		}
		area := patch.Rect.Intersect(g.bounds)
		paint(canvas, area, patch)
		if !yield(canvas) {
			return
		}
		switch g.file.Disposal[i] {
		case gif.DisposalPrevious:
			copy(canvas.Pix, before)
		case gif.DisposalBackground: // which is transparent, whatever colour the file names
			for y := area.Min.Y; y < area.Max.Y; y++ {
				clear(canvas.Pix[canvas.PixOffset(area.Min.X, y):][:4*area.Dx()])
			}
		}
	}
}

// paint draws the opaque pixels of a patch.
func paint(canvas *image.NRGBA, area image.Rectangle, patch *image.Paletted) {
	var colors [256]uint32
	for i, c := range patch.Palette {
		rgba := color.RGBAModel.Convert(c).(color.RGBA)
		colors[i] = binary.LittleEndian.Uint32([]byte{rgba.R, rgba.G, rgba.B, rgba.A})
	}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		dst := canvas.Pix[canvas.PixOffset(area.Min.X, y):]
		for x, index := range patch.Pix[patch.PixOffset(area.Min.X, y):][:area.Dx()] {
			if c := colors[index]; c != 0 {
				binary.LittleEndian.PutUint32(dst[4*x:4*x+4:4*x+4], c)
			}
		}
	}
}
