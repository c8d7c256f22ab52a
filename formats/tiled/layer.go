package tiled

import (
	"cmp"
	"image"
	"image/color"
	"slices"

	"github.com/satchel/satchel/internal/doctree"
)

// LayerKind is what a layer holds.
type LayerKind string

// The kinds of layer.
const (
	TileLayer   LayerKind = "tilelayer"
	ObjectLayer LayerKind = "objectgroup"
	ImageLayer  LayerKind = "imagelayer"
	GroupLayer  LayerKind = "group"
)

// Layer is a layer of any kind.
type Layer struct {
	Kind        LayerKind
	ID          int
	Name, Class string
	Properties  Properties
	Parent      *Layer // its group, or nil

	// These are the layer's own. Those of its groups apply as well.
	Visible  bool
	Opacity  float64
	Tint     color.NRGBA // white if it has none
	Offset   Vec
	Parallax Vec
	Blend    string // "normal", "add", "multiply", "screen" and so on

	Chunks []Chunk // a tile layer's cells: one chunk, unless the map is infinite

	Objects     []*Object // of an object layer, in the file's order
	TileObjects []*Object // those that show a tile, in the order of drawing

	Image            int // of an image layer: an index into Map.Images, or NoImage
	RepeatX, RepeatY bool

	Layers []*Layer // of a group, from the bottom up

	blocks map[image.Point][]int // the chunks that touch each square of 16 cells
}

// Chunk is a rectangle of cells.
type Chunk struct {
	Rect  image.Rectangle
	Cells []GID // row by row
}

func (c *Chunk) at(x, y int) GID { return c.Cells[(y-c.Rect.Min.Y)*c.Rect.Dx()+x-c.Rect.Min.X] }

func blockOf(p image.Point) image.Point { return image.Pt(p.X>>4, p.Y>>4) }

// At returns what is in a cell: 0 if it is empty or outside the layer, or if l is nil.
func (l *Layer) At(x, y int) GID {
	if l == nil || len(l.Chunks) == 0 {
		return 0
	}
	p, near := image.Pt(x, y), []int{0}
	if l.blocks != nil {
		near = l.blocks[blockOf(p)]
	}
	for _, i := range near {
		if c := &l.Chunks[i]; p.In(c.Rect) {
			return c.at(x, y)
		}
	}
	return 0
}

func (r *reader) layers(n *doctree.Node, parent *Layer, depth int) (layers []*Layer) {
	if err := r.limits.CheckNesting(depth); err != nil {
		r.Fail(n, "%w", err)
	}
	for _, inner := range r.list(n, "layers", "layer", "objectgroup", "imagelayer", "group") {
		if r.spend(inner, 0) {
			layers = append(layers, r.layer(inner, parent, depth))
		}
	}
	return layers
}

func (r *reader) layer(n *doctree.Node, parent *Layer, depth int) *Layer {
	l := &Layer{
		Kind: TileLayer, ID: r.Int(n.Get("id")), Name: r.String(n.Get("name")), Class: r.String(n.Get("class")),
		Properties: r.properties(n), Parent: parent, Image: NoImage,
		Visible: r.Bool(n.Get("visible"), true), Opacity: r.Float(n.Get("opacity"), 1),
		Tint:   r.color(n.Get("tintcolor"), color.NRGBA{R: 255, G: 255, B: 255, A: 255}),
		Offset: r.vec(n, "offsetx", "offsety", 0), Parallax: r.vec(n, "parallaxx", "parallaxy", 1),
		Blend: cmp.Or(r.String(n.Get("mode")), "normal"),
	}
	if n.Kind != doctree.Element {
		l.Kind = choice(r, n.Get("type"), TileLayer, ObjectLayer, ImageLayer, GroupLayer)
	} else if n.Name != "layer" {
		l.Kind = LayerKind(n.Name)
	}
	switch l.Kind {
	case TileLayer:
		r.chunks(n, l)
	case ObjectLayer:
		r.objectLayer(n, l)
	case ImageLayer:
		l.Image, _ = r.image(n)
		l.RepeatX, l.RepeatY = r.Bool(n.Get("repeatx"), false), r.Bool(n.Get("repeaty"), false)
		if n.Get("offsetx") == nil { // before Tiled 0.15
			l.Offset = r.vec(n, "x", "y", 0)
			l.Offset.Y = r.Float(n.Get("offsety"), l.Offset.Y)
		}
	case GroupLayer:
		l.Layers = r.layers(n, l, depth+1)
	}
	return l
}

func (r *reader) objectLayer(n *doctree.Node, l *Layer) {
	for _, inner := range r.list(n, "objects", "object") {
		o := r.placedObject(inner)
		o.Layer, l.Objects = l, append(l.Objects, o)
		if o.ID != 0 {
			r.m.objects[o.ID] = o
		}
		if o.GID != 0 {
			l.TileObjects = append(l.TileObjects, o)
		}
	}
	if choice(r, n.Get("draworder"), "topdown", "index") == "topdown" {
		slices.SortStableFunc(l.TileObjects, func(a, b *Object) int { return cmp.Compare(a.Y, b.Y) })
	}
}

// chunks notes where a tile layer's cells are. They are decoded later, all layers at once.
func (r *reader) chunks(n *doctree.Node, l *Layer) {
	holder := n // XML keeps in <data> what JSON keeps in the layer
	if n.Kind == doctree.Element {
		holder = n.Get("data")
	}
	parts := r.list(holder, "chunks", "chunk")
	if len(parts) == 0 && !r.m.Infinite && n.Get("data") != nil {
		parts = []*doctree.Node{n}
	}
	d := cellData{layer: l.Name, compression: choice(r, holder.Get("compression"), "", "zlib", "gzip", "zstd")}
	d.encoding = choice(r, holder.Get("encoding"), "", "csv", "base64")
	l.Chunks = make([]Chunk, len(parts))
	for i, part := range parts {
		corner, size := r.point(part, "x", "y"), image.Pt(r.count(part.Get("width")), r.count(part.Get("height")))
		if part == n {
			size = image.Pt(cmp.Or(size.X, r.m.Width), cmp.Or(size.Y, r.m.Height))
		}
		if !r.spend(part, 4*int64(size.X)*int64(size.Y)) {
			return
		}
		l.Chunks[i].Rect = image.Rectangle{Min: corner, Max: corner.Add(size)}
		d.chunk, d.source = &l.Chunks[i], cmp.Or(part.Get("data"), part)
		r.pending = append(r.pending, d)
	}
}

// index makes At quick in a layer of many chunks.
func (l *Layer) index() {
	if len(l.Chunks) < 2 {
		return
	}
	l.blocks = make(map[image.Point][]int, len(l.Chunks))
	for i, c := range l.Chunks {
		first, last := blockOf(c.Rect.Min), blockOf(c.Rect.Max.Sub(image.Pt(1, 1)))
		for y := first.Y; y <= last.Y && len(c.Cells) > 0; y++ {
			for x := first.X; x <= last.X; x++ {
				l.blocks[image.Pt(x, y)] = append(l.blocks[image.Pt(x, y)], i)
			}
		}
	}
}
