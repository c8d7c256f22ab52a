// Package sprite reads the JSON that Aseprite and TexturePacker write beside a sprite sheet.
package sprite

import (
	"cmp"
	"fmt"
	"image"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Sheet says where frames are in one or more images, and how they play.
type Sheet struct {
	Images []string // as the file spells them; "" where it names none
	Frames []Frame  // in the file's order
	Tags   []Tag
}

// Frame is one picture of a sheet.
type Frame struct {
	Name     string
	Page     int             // index into Sheet.Images
	Rect     image.Rectangle // the pixels, as they lie in that image
	Rotated  bool            // they are stored a quarter turn clockwise
	Size     image.Point     // of the frame before trimming
	Offset   image.Point     // of the trimmed pixels within Size
	Pivot    [2]float64      // in pixels from the top left of Size
	Duration time.Duration   // 0 where the file gives none
}

// Tag names a run of frames.
type Tag struct {
	Name     string
	From, To int   // the first and last frame, unless Frames is set
	Frames   []int // an explicit list
	Reverse  bool  // starts at the last frame
	PingPong bool  // turns round at each end
	Repeat   int   // passes before it stops, each direction counting as one; 0 means for ever
}

// Clip is an order in which to show frames.
type Clip struct {
	Cycle []int // indices into Sheet.Frames
	Steps int64 // frames shown, going round Cycle, before it stops; 0 means for ever
}

// Clip returns the frames that a name means. In order of precedence that is a
// tag, one frame, the numbered frames ("walk_01.png") with that stem, or a range
// of indices ("4-7"). "" means all frames. An unknown name gives an error that wraps [fs.ErrNotExist].
func (s *Sheet) Clip(name string) (Clip, error) {
	if name == "" {
		return s.play(Tag{To: len(s.Frames) - 1})
	}
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		if i := slices.IndexFunc(s.Tags, func(t Tag) bool { return same(t.Name, name) }); i >= 0 {
			return s.play(s.Tags[i])
		}
		if i := slices.IndexFunc(s.Frames, func(f Frame) bool { return same(f.Name, name) || same(stem(f.Name), name) }); i >= 0 {
			return Clip{Cycle: []int{i}}, nil
		}
		if frames := s.numbered(name, same); frames != nil {
			return Clip{Cycle: frames}, nil
		}
	}
	first, last, isRange := strings.Cut(name, "-")
	if !isRange {
		last = first
	}
	from, errFrom := strconv.Atoi(first)
	to, errTo := strconv.Atoi(last)
	if errFrom != nil || errTo != nil {
		return Clip{}, fmt.Errorf("no tag or frame is named %q (tags: %q): %w", name, s.TagNames(), fs.ErrNotExist)
	}
	return s.play(Tag{Name: name, From: min(from, to), To: max(from, to), Reverse: from > to})
}

// TagNames lists the tags in the file's order.
func (s *Sheet) TagNames() []string {
	var names []string
	for _, t := range s.Tags {
		names = append(names, t.Name)
	}
	return names
}

func (s *Sheet) play(t Tag) (Clip, error) {
	cycle := slices.Clone(t.Frames)
	if len(cycle) == 0 {
		if t.From < 0 || t.From > t.To || t.To >= len(s.Frames) {
			return Clip{}, fmt.Errorf("%q has frames %d to %d, and the sheet has 0 to %d", t.Name, t.From, t.To, len(s.Frames)-1)
		}
		for i := t.From; i <= t.To; i++ {
			cycle = append(cycle, i)
		}
	}
	if t.Reverse {
		slices.Reverse(cycle)
	}
	n := len(cycle)
	steps := int64(t.Repeat) * int64(n)
	if t.PingPong && n > 1 {
		for i := n - 2; i > 0; i-- {
			cycle = append(cycle, cycle[i])
		}
		if t.Repeat > 0 {
			steps -= int64(t.Repeat) - 1 // a frame at a turn is shown once
		}
	}
	return Clip{cycle, steps}, nil
}

// numbered returns the frames called name and a number, by that number: packers sort "10" before "2".
func (s *Sheet) numbered(name string, same func(a, b string) bool) []int {
	var frames []int
	numbers := map[int]int{}
	for i, f := range s.Frames {
		whole := stem(f.Name)
		prefix := strings.TrimRight(whole, "0123456789")
		if n, err := strconv.Atoi(whole[len(prefix):]); err == nil && same(strings.TrimRight(prefix, "_-/. "), name) {
			frames, numbers[i] = append(frames, i), n
		}
	}
	slices.SortStableFunc(frames, func(a, b int) int { return cmp.Compare(numbers[a], numbers[b]) })
	return frames
}

// stem drops a file extension, but not the number of "walk.001".
func stem(name string) string {
	if ext := path.Ext(name); strings.Trim(ext, ".0123456789") != "" {
		return strings.TrimSuffix(name, ext)
	}
	return name
}

// Grid returns the sheet of an image of the given size that is cut into equal
// cells, row by row. Pixels that fill no whole cell are left out.
func Grid(size, cell image.Point) *Sheet {
	s := &Sheet{Images: []string{""}}
	if cell.X <= 0 || cell.Y <= 0 {
		return s
	}
	for y := 0; y <= size.Y-cell.Y; y += cell.Y {
		for x := 0; x <= size.X-cell.X; x += cell.X {
			s.Frames = append(s.Frames, Frame{Rect: image.Rect(x, y, x+cell.X, y+cell.Y), Size: cell})
		}
	}
	return s
}
