package sprite

import (
	"image"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/doctree"
)

func init() {
	formats.Register(formats.Format{
		Name: "sprite sheet JSON", Type: formats.Animation, Within: []string{".json"}, Weak: true,
		Match: func(data []byte) bool {
			return doctree.HasKeys(data, "frames", "meta") && doctree.Mentions(data, "frame") ||
				doctree.HasKeys(data, "textures", "meta") && doctree.Mentions(data, "frames")
		},
		References: func(data []byte, limits formats.Limits) ([]string, error) {
			s, err := Parse(data, limits)
			if err != nil {
				return nil, err
			}
			return slices.DeleteFunc(s.Images, func(name string) bool { return name == "" }), nil
		},
	})
}

// Parse reads a sheet whose frames are a hash or an array, or TexturePacker's
// form for Phaser 3, which has several images.
func Parse(data []byte, limits formats.Limits) (*Sheet, error) {
	doc, err := doctree.JSON(data)
	if err != nil {
		return nil, err
	}
	defer doc.Release()
	r, root := reader{doc, &Sheet{}, limits}, doc.Root
	meta := root.Get("meta")
	if frames := root.Get("frames"); frames != nil {
		if r.page(meta.Get("image"), frames); frames.Kind == doctree.Object {
			r.sheet.restoreOrder()
		}
	} else {
		for _, page := range r.Members(root.Get("textures"), doctree.Array) {
			r.page(page.Get("image"), page.Get("frames"))
		}
	}
	if len(r.sheet.Frames) == 0 {
		r.Fail(nil, `the file has no "frames", as a sprite sheet from Aseprite or TexturePacker does`)
	}
	for _, tag := range r.Members(meta.Get("frameTags"), doctree.Array) {
		r.tag(&tag)
	}
	r.animations(root.Get("animations"))
	r.sheet.Related = r.names(meta.Get("related_multi_packs"))
	if r.Err != nil {
		return nil, r.Err
	}
	return r.sheet, nil
}

type reader struct {
	*doctree.Doc
	sheet  *Sheet
	limits formats.Limits
}

func (r reader) page(name, frames *doctree.Node) {
	s, listed := r.sheet, frames.Children()
	if err := r.limits.CheckNodes(len(s.Frames) + len(listed)); err != nil {
		r.Fail(frames, "%w", err)
		return
	}
	s.Frames = slices.Grow(s.Frames, len(listed))
	for i := range listed {
		s.Frames = append(s.Frames, r.frame(&listed[i]))
	}
	s.Images = append(s.Images, r.String(name))
}

func (r reader) frame(n *doctree.Node) Frame {
	f := Frame{Name: r.String(n.Get("filename")), Page: len(r.sheet.Images), Rotated: r.Bool(n.Get("rotated"), false)}
	if n.Name != "" {
		f.Name = strings.Clone(n.Name)
	}
	place := n.Get("frame")
	corner, size := r.point(place, "x", "y"), r.point(place, "w", "h")
	if place.Get("w") == nil || place.Get("h") == nil || size.X < 0 || size.Y < 0 {
		r.Fail(n, `frame %q needs a "frame" with its x, y, w and h`, f.Name)
	}
	f.Size, f.Offset = size, r.point(n.Get("spriteSourceSize"), "x", "y")
	if whole := n.Get("sourceSize"); whole != nil {
		f.Size = r.point(whole, "w", "h")
	}
	if f.Rotated { // the file gives the upright size
		size.X, size.Y = size.Y, size.X
	}
	f.Rect = image.Rectangle{Min: corner, Max: corner.Add(size)}
	for _, pivot := range [...]*doctree.Node{n.Get("anchor"), n.Get("pivot")} {
		if pivot != nil {
			f.Pivot = [2]float64{r.Float(pivot.Get("x"), 0) * float64(f.Size.X), r.Float(pivot.Get("y"), 0) * float64(f.Size.Y)}
		}
	}
	const day = 24 * 60 * 60 * 1000
	ms := r.Float(n.Get("duration"), 0)
	if ms < 0 || ms > day {
		r.Want(n.Get("duration"), "from 0 milliseconds to a day")
	}
	f.Duration = time.Duration(math.Round(ms * float64(time.Millisecond)))
	return f
}

func (r reader) point(n *doctree.Node, x, y string) image.Point {
	return image.Pt(r.Int(n.Get(x)), r.Int(n.Get(y)))
}

// tag reads one of Aseprite's tags. Its range is checked when it is played,
// since exporting some frames of a sprite keeps the tags of the others.
func (r reader) tag(n *doctree.Node) {
	t := Tag{Name: r.String(n.Get("name")), From: r.Int(n.Get("from")), To: r.Int(n.Get("to")), Repeat: r.Int(n.Get("repeat"))}
	if t.Repeat < 0 {
		r.Want(n.Get("repeat"), "a count")
	}
	switch direction := n.Get("direction"); r.String(direction) {
	case "", "forward":
	case "reverse":
		t.Reverse = true
	case "pingpong":
		t.PingPong = true
	case "pingpong_reverse":
		t.PingPong, t.Reverse = true, true
	default:
		r.Want(direction, "forward, reverse, pingpong or pingpong_reverse")
	}
	r.sheet.Tags = append(r.sheet.Tags, t)
}

// animations reads the lists of frame names that TexturePacker writes for PixiJS.
func (r reader) animations(n *doctree.Node) {
	if !n.Is(doctree.Object) {
		return
	}
	for _, list := range n.Children() {
		r.sheet.Tags = append(r.sheet.Tags, Tag{Name: strings.Clone(list.Name), To: -1, Frames: r.names(&list)})
	}
}

func (r reader) names(list *doctree.Node) (names []string) {
	for _, name := range r.Members(list, doctree.Array) {
		names = append(names, r.String(&name))
	}
	return names
}
