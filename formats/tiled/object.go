package tiled

import (
	"cmp"
	"image/color"
	"math"
	"strings"

	"github.com/satchel/satchel/internal/doctree"
)

// Shape is the form of an object.
type Shape string

// The shapes. An object that shows a tile or text is a Rectangle.
const (
	Rectangle Shape = "rectangle"
	Ellipse   Shape = "ellipse"
	Capsule   Shape = "capsule"
	Point     Shape = "point"
	Polygon   Shape = "polygon"
	Polyline  Shape = "polyline"
)

// Object is something placed freely on a map. It has what it inherits from its
// template, and the class and properties of its tile.
type Object struct {
	ID          int
	Name, Class string
	Properties  Properties
	Layer       *Layer // nil for a tile's collision shape

	// X and Y leave out the layer's offset. On an isometric or oblique map they
	// run along the grid: see Map.Project.
	X, Y          float64
	Width, Height float64 // 0 for a tile at its own size, where the file gives no other
	Rotation      float64 // degrees clockwise about X, Y
	Visible       bool
	Opacity       float64

	Shape  Shape
	Points []Vec // of a polygon or polyline, from X, Y
	GID    GID   // the tile that it shows, or 0
	Text   *Text // nil unless it shows text
}

// Text is what a text object says, and how.
type Text struct {
	Text, Font                                        string
	Size                                              int // in pixels
	Color                                             color.NRGBA
	Wrap, Bold, Italic, Underline, Strikeout, Kerning bool
	HAlign                                            string // "left", "center", "right" or "justify"
	VAlign                                            string // "top", "center" or "bottom"
}

var blankObject = Object{Visible: true, Opacity: 1, Shape: Rectangle}

// placedObject reads an object of a layer.
func (r *reader) placedObject(n *doctree.Node) *Object {
	o := r.object(n, r.templateOf(n, (*reader).readTemplateWithTile))
	if o.GID != 0 {
		t := r.m.Tile(o.GID)
		o.Class, o.Properties = cmp.Or(o.Class, t.Class), r.inherit(n, t.Properties, o.Properties)
		o.Width, o.Height = cmp.Or(o.Width, float64(t.Rect.Dx())), cmp.Or(o.Height, float64(t.Rect.Dy()))
	}
	return o
}

// templateOf returns what an object starts as: its template, given how to read that, or else a blank.
func (r *reader) templateOf(n *doctree.Node, read func(*reader)) Object {
	if ref := n.Get("template"); ref != nil && ref.Text != "" {
		if inner := r.external(ref, read); inner != nil {
			return *inner.template
		}
	}
	return blankObject
}

// object returns o with what n says of it.
func (r *reader) object(n *doctree.Node, o Object) *Object {
	if !r.spend(n, 0) {
		return &o
	}
	o.ID, o.Name, o.Class = r.Int(n.Get("id")), cmp.Or(r.String(n.Get("name")), o.Name), cmp.Or(r.class(n), o.Class)
	o.X, o.Y = r.Float(n.Get("x"), 0), r.Float(n.Get("y"), 0)
	o.Width, o.Height = cmp.Or(r.Float(n.Get("width"), 0), o.Width), cmp.Or(r.Float(n.Get("height"), 0), o.Height)
	o.Rotation, o.Opacity = r.Float(n.Get("rotation"), o.Rotation), r.Float(n.Get("opacity"), o.Opacity)
	o.Visible, o.Properties = r.Bool(n.Get("visible"), o.Visible), r.inherit(n, o.Properties, r.properties(n))
	if gid := r.Float(n.Get("gid"), 0); gid < 0 || gid > math.MaxUint32 || gid != math.Trunc(gid) {
		r.Want(n.Get("gid"), "a tile's number")
	} else if gid != 0 {
		o.GID = GID(gid)
	}
	for _, shape := range [...]Shape{Ellipse, Capsule, Point} {
		if mark := n.Get(string(shape)); mark.Is(doctree.Element) || r.Bool(mark, false) {
			o.Shape, o.Points = shape, nil
		}
	}
	for _, shape := range [...]Shape{Polygon, Polyline} {
		if points := n.Get(string(shape)); points != nil {
			o.Shape, o.Points = shape, r.points(points)
		}
	}
	if text := n.Get("text"); text != nil {
		o.Text = r.text(text)
	}
	return &o
}

// inherit lays own over base. That copies base, so it counts against the limits.
func (r *reader) inherit(n *doctree.Node, base, own Properties) Properties {
	if len(base) > 0 && len(own) > 0 && !r.charge(n, base.Size()) {
		return nil
	}
	return base.With(own)
}

func (r *reader) points(n *doctree.Node) (points []Vec) {
	if n.Kind != doctree.Element {
		for _, p := range r.Members(n, doctree.Array) {
			points = append(points, r.vec(&p, "x", "y", 0))
		}
	} else if list := n.Get("points"); list != nil {
		x, y := *list, *list
		for pair := range strings.FieldsSeq(list.Text) {
			x.Text, y.Text, _ = strings.Cut(pair, ",")
			points = append(points, Vec{r.Float(&x, 0), r.Float(&y, 0)})
		}
	}
	r.charge(n, 16*int64(len(points)))
	return points
}

func (r *reader) text(n *doctree.Node) *Text {
	words := n
	if n.Kind == doctree.Object {
		words = n.Get("text")
	}
	is := func(name string) bool { return r.Bool(n.Get(name), false) }
	return &Text{
		Text: r.String(words), Font: cmp.Or(r.String(n.Get("fontfamily")), "sans-serif"),
		Size: cmp.Or(r.Int(n.Get("pixelsize")), 16), Color: r.color(n.Get("color"), color.NRGBA{A: 255}),
		Wrap: is("wrap"), Bold: is("bold"), Italic: is("italic"), Underline: is("underline"), Strikeout: is("strikeout"),
		Kerning: r.Bool(n.Get("kerning"), true),
		HAlign:  choice(r, n.Get("halign"), "left", "center", "right", "justify"),
		VAlign:  choice(r, n.Get("valign"), "top", "center", "bottom"),
	}
}

// readTemplate reads a template file's object, without a tile: a collision shape
// shows none, and its own tileset is still being read.
func (r *reader) readTemplate() {
	if r.template != nil {
		return
	}
	n := r.Root.Get("object")
	if n == nil {
		r.Fail(nil, "the file is not a Tiled template: it has no object")
		return
	}
	r.template = r.object(n, blankObject)
	r.templateGID, r.template.GID = r.template.GID, 0
}

// readTemplateWithTile is readTemplate, and then renumbers the tile for the map.
func (r *reader) readTemplateWithTile() {
	if r.readTemplate(); r.templateGID == 0 || r.template.GID != 0 {
		return
	}
	n, use := r.Root.Get("object"), r.Root.Get("tileset")
	if use.Get("source") == nil {
		r.Fail(n, "the template shows a tile but names no tileset file")
		return
	}
	own, file := r.useTileset(use)
	if own == nil {
		return
	}
	first := own.FirstGID
	if r.templateGID.Plain() < first {
		r.Want(n.Get("gid"), "a tile of the template's tileset")
	}
	if r.tilesets[file] == nil {
		own.FirstGID = r.m.freeGID()
		r.m.Tilesets, r.tilesets[file] = append(r.m.Tilesets, own), own
	}
	r.template.GID = r.templateGID + r.tilesets[file].FirstGID - first
}

// freeGID returns a number beyond the tiles of m's tilesets.
func (m *Map) freeGID() GID {
	if len(m.Tilesets) == 0 {
		return 1
	}
	const unknownCount = 1 << 16
	last := m.Tilesets[len(m.Tilesets)-1]
	return last.FirstGID + GID(max(cmp.Or(last.Count, unknownCount), last.end))
}
