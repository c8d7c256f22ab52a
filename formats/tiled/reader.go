package tiled

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/color"
	"path"
	"slices"
	"strings"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/scene"
	"github.com/satchel/satchel/internal/doctree"
	"github.com/satchel/satchel/internal/parallel"
)

// File is a map, tileset or template, in XML or JSON.
type File struct {
	Name string // its slash path from the root
	Data []byte
	// Open returns a file that this one names. It may be nil.
	Open func(ref string) (File, error)
}

// Parse reads a map, with the tilesets and templates that it names. It keeps no part of their Data.
func Parse(f File, limits formats.Limits) (*Map, error) {
	j := &job{
		m: &Map{objects: map[int]*Object{}}, limits: limits,
		files: map[string]*reader{}, images: map[imageKey]int{}, tilesets: map[string]*Tileset{},
	}
	r, err := j.newReader(f)
	if err != nil {
		return nil, err
	}
	defer r.Release()
	if r.readMap(r.Root); r.Err != nil {
		return nil, r.Err
	}
	if err := parallel.For(len(j.pending), func(i int) error { return j.pending[i].decode() }); err != nil {
		return nil, err
	}
	for l := range j.m.AllLayers() {
		l.index()
	}
	return j.m, nil
}

// job is what the readers of one map's files share.
type job struct {
	m        *Map
	limits   formats.Limits
	nodes    int
	read     int64 // bytes of other files, which many spellings of one name could multiply
	pending  []cellData
	files    map[string]*reader // by path
	images   map[imageKey]int
	tilesets map[string]*Tileset // the map's external ones, by the name of their file
}

// reader reads one file.
type reader struct {
	*job
	*doctree.Doc
	file File

	// What an external file holds, once it has been read.
	tileset     *Tileset
	template    *Object
	templateGID GID // as the template numbers it
}

func parseDoc(data []byte) (*doctree.Doc, error) {
	if doctree.IsXML(data) {
		return doctree.XML(data)
	}
	return doctree.JSON(data)
}

func (j *job) newReader(f File) (*reader, error) {
	doc, err := parseDoc(f.Data)
	return &reader{job: j, Doc: doc, file: f}, err
}

// key returns the path from the root that ref means.
func (r *reader) key(ref string) string {
	ref = strings.ReplaceAll(ref, `\`, "/")
	if ref == "" || path.IsAbs(ref) || strings.Contains(ref, ":/") {
		return ref
	}
	return path.Join(path.Dir(r.file.Name), ref)
}

// external returns the reader of the file that ref names, having passed it to read, or nil.
func (r *reader) external(ref *doctree.Node, read func(*reader)) *reader {
	key := r.key(ref.Text)
	inner := r.files[key]
	var err error
	if inner == nil && r.Err == nil {
		inner, err = r.open(r.String(ref))
		r.files[key] = inner
	}
	if err == nil && inner != nil {
		read(inner)
		err = inner.Err
	}
	if err != nil {
		r.Fail(ref, "%s: %w", ref.Text, err)
	}
	if r.Err != nil {
		return nil
	}
	return inner
}

func (r *reader) open(ref string) (*reader, error) {
	if r.file.Open == nil {
		return nil, errors.New("other files cannot be opened")
	}
	f, err := r.file.Open(ref)
	if err != nil {
		return nil, err
	}
	r.read += int64(len(f.Data))
	if err := r.limits.CheckBytes(r.read); err != nil {
		return nil, err
	}
	return r.newReader(f)
}

// spend counts a layer, chunk, tile or object against the limits, and reports whether all is still well.
func (r *reader) spend(n *doctree.Node, bytes int64) bool {
	r.nodes++
	if err := r.limits.CheckNodes(r.nodes); err != nil {
		r.Fail(n, "%w", err)
	}
	const overhead = 256
	return r.charge(n, overhead+bytes)
}

// charge is spend for memory alone.
func (r *reader) charge(n *doctree.Node, bytes int64) bool {
	r.m.Bytes += bytes
	if err := r.limits.CheckBytes(r.m.Bytes); err != nil {
		r.Fail(n, "%w", err)
	}
	return r.Err == nil
}

func (r *reader) readMap(n *doctree.Node) {
	if n.Kind == doctree.Element && n.Name != "map" || n.Kind != doctree.Element && n.Get("layers") == nil {
		r.Fail(nil, "the file is not a Tiled map")
	}
	m := r.m
	m.Class, m.Properties = r.String(n.Get("class")), r.properties(n)
	m.Width, m.Height = r.count(n.Get("width")), r.count(n.Get("height"))
	m.TileWidth, m.TileHeight = r.count(n.Get("tilewidth")), r.count(n.Get("tileheight"))
	if m.TileWidth == 0 || m.TileHeight == 0 {
		r.Fail(n, "the map needs a tilewidth and a tileheight")
	}
	m.Infinite, m.Background = r.Bool(n.Get("infinite"), false), r.color(n.Get("backgroundcolor"), color.NRGBA{})
	m.Orientation = choice(r, n.Get("orientation"), Orthogonal, Isometric, Oblique, Staggered, Hexagonal)
	m.RenderOrder = choice(r, n.Get("renderorder"), "right-down", "right-up", "left-down", "left-up")
	m.StaggerX = choice(r, n.Get("staggeraxis"), "y", "x") == "x"
	m.StaggerEven = choice(r, n.Get("staggerindex"), "odd", "even") == "even"
	if m.Orientation == Hexagonal {
		m.HexSide = r.count(n.Get("hexsidelength"))
	}
	if m.Orientation == Oblique {
		m.Skew = r.point(n, "skewx", "skewy")
	}
	m.ParallaxOrigin = r.vec(n, "parallaxoriginx", "parallaxoriginy", 0)
	for _, use := range r.list(n, "tilesets", "tileset") {
		if ts, name := r.useTileset(use); ts != nil {
			m.Tilesets, r.tilesets[name] = append(m.Tilesets, ts), ts
		}
	}
	slices.SortStableFunc(m.Tilesets, func(a, b *Tileset) int { return cmp.Compare(a.FirstGID, b.FirstGID) })
	m.Layers = r.layers(n, nil, 1)
}

// list returns the items of n's JSON array, or its XML elements of the given names.
func (r *reader) list(n *doctree.Node, array string, elements ...string) []*doctree.Node {
	items := n.Children()
	if !n.Is(doctree.Element) {
		items = r.Members(n.Get(array), doctree.Array)
	}
	list := make([]*doctree.Node, 0, len(items))
	for i := range items {
		if n.Kind != doctree.Element || items[i].Kind == doctree.Element && slices.Contains(elements, items[i].Name) {
			list = append(list, &items[i])
		}
	}
	return list
}

// choice returns one of the options; the first is the default.
func choice[S ~string](r *reader, n *doctree.Node, options ...S) S {
	if n == nil || n.Text == "" {
		return options[0]
	}
	i := slices.Index(options, S(n.Text))
	if i < 0 {
		r.Want(n, fmt.Sprintf("one of %q", slices.Clone(options)))
	}
	return options[max(i, 0)]
}

func (r *reader) count(n *doctree.Node) int {
	v := r.Int(n)
	if v < 0 {
		r.Want(n, "0 or more")
	}
	return max(v, 0)
}

func (r *reader) point(n *doctree.Node, x, y string) image.Point {
	return image.Pt(r.Int(n.Get(x)), r.Int(n.Get(y)))
}

func (r *reader) vec(n *doctree.Node, x, y string, absent float64) Vec {
	return Vec{r.Float(n.Get(x), absent), r.Float(n.Get(y), absent)}
}

func (r *reader) color(n *doctree.Node, absent color.NRGBA) color.NRGBA {
	if n == nil || n.Text == "" {
		return absent
	}
	c, ok := scene.ParseColor(n.Text)
	if !ok {
		r.Want(n, "a colour such as #RRGGBB or #AARRGGBB")
	}
	return c
}

// class reads the class of a tile or object, which only Tiled 1.9 saved under that name.
func (r *reader) class(n *doctree.Node) string {
	return cmp.Or(r.String(n.Get("class")), r.String(n.Get("type")))
}
