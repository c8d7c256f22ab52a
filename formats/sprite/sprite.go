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
	"sync"
	"time"
)

// Sheet says where frames are in one or more images, and how they play.
type Sheet struct {
	Images []string // as the file spells them; "" where it names none
	Frames []Frame  // in the file's order
	Tags   []Tag
	// Related names the files of the other sheets, where TexturePacker has split
	// one for PixiJS. An animation may have frames in any of them: see [Sheet.Join].
	Related []string

	indexed       sync.Once
	named, folded map[string]*Tag
	frames        map[string]int // by name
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
	From, To int      // the first and last frame, unless Frames is set
	Frames   []string // an explicit list, by name
	Reverse  bool     // starts at the last frame
	PingPong bool     // turns round at each end
	Repeat   int      // passes before it stops, each direction counting as one; 0 means for ever

	numbered []int // the frames of a run that their names imply
}

// Clip is an order in which to show frames.
type Clip struct {
	Cycle []int // indices into Sheet.Frames
	Steps int64 // frames shown, going round Cycle, before it stops; 0 means for ever
}

// Join adds a related sheet's images, frames and lists of frames to s. Call it before Clip.
func (s *Sheet) Join(related *Sheet) {
	for _, f := range related.Frames {
		f.Page += len(s.Images)
		s.Frames = append(s.Frames, f)
	}
	s.Images = append(s.Images, related.Images...)
	for _, t := range related.Tags {
		if t.Frames != nil {
			s.Tags = append(s.Tags, t)
		}
	}
}

// Clip returns the frames that a name means. In order of precedence that is a
// tag, one frame, the numbered frames ("walk_01.png") with that stem, or a range
// of indices ("4-7"). Letter case matters only between names that differ in nothing else.
// "" means all frames. An unknown name gives an error that wraps [fs.ErrNotExist].
func (s *Sheet) Clip(name string) (Clip, error) {
	if name == "" {
		return s.play(Tag{To: len(s.Frames) - 1})
	}
	s.indexed.Do(s.index)
	if t := cmp.Or(s.named[name], s.folded[strings.ToLower(name)]); t != nil {
		return s.play(*t)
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

func (s *Sheet) index() {
	s.named, s.folded, s.frames = map[string]*Tag{}, map[string]*Tag{}, make(map[string]int, len(s.Frames))
	add := func(name string, t *Tag) {
		lower := strings.ToLower(name)
		s.named[name], s.folded[lower] = cmp.Or(s.named[name], t), cmp.Or(s.folded[lower], t)
	}
	for i, t := range s.Tags {
		add(t.Name, &s.Tags[i])
	}
	for i, f := range s.Frames {
		one := &Tag{From: i, To: i}
		s.frames[f.Name] = i
		add(f.Name, one)
		add(stem(f.Name), one)
	}
	for _, t := range s.numbered() {
		add(t.Name, &t)
	}
}

// TagNames lists the tags in the file's order, each once.
func (s *Sheet) TagNames() []string {
	var names []string
	seen := map[string]bool{}
	for _, t := range s.Tags {
		if !seen[t.Name] {
			seen[t.Name], names = true, append(names, t.Name)
		}
	}
	return names
}

func (s *Sheet) play(t Tag) (Clip, error) {
	cycle := slices.Clone(t.numbered)
	for _, name := range t.Frames {
		i, ok := s.frames[name]
		if !ok {
			return Clip{}, fmt.Errorf("%q has the frame %q, which is not in the sheet", t.Name, name)
		}
		cycle = append(cycle, i)
	}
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

// numbered groups the frames whose names end in a number, by that number: packers sort "10" before "2".
func (s *Sheet) numbered() []Tag {
	var runs []Tag
	runOf, numbers := map[string]int{}, make([]int, len(s.Frames))
	for i, f := range s.Frames {
		whole := stem(f.Name)
		prefix := strings.TrimRight(whole, "0123456789")
		var err error
		if numbers[i], err = strconv.Atoi(whole[len(prefix):]); err != nil {
			continue
		}
		name := strings.TrimRight(prefix, "_-/. ")
		if _, known := runOf[name]; !known {
			runOf[name], runs = len(runs), append(runs, Tag{Name: name})
		}
		runs[runOf[name]].numbered = append(runs[runOf[name]].numbered, i)
	}
	for _, run := range runs {
		slices.SortStableFunc(run.numbered, func(a, b int) int { return cmp.Compare(numbers[a], numbers[b]) })
	}
	return runs
}

// restoreOrder sorts frames that are all one numbered run. Tags count frames
// by their place, and a tool that sorts JSON's keys puts "hero 10" before "hero 2".
func (s *Sheet) restoreOrder() {
	if runs := s.numbered(); len(runs) == 1 && len(runs[0].numbered) == len(s.Frames) {
		listed := slices.Clone(s.Frames)
		for i, from := range runs[0].numbered {
			s.Frames[i] = listed[from]
		}
	}
}

// stem drops a file extension, but not the number of "walk.001".
func stem(name string) string {
	if ext := path.Ext(name); strings.Trim(ext, ".0123456789") != "" {
		return strings.TrimSuffix(name, ext)
	}
	return name
}
