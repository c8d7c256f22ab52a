package tiled

import (
	"cmp"
	"image"
	"image/color"
	"sort"
	"strconv"
	"time"

	"github.com/satchel/satchel/internal/doctree"
)

// GID is a tile's number within one map, with flags for how it is turned. 0 is no tile.
type GID uint32

// The flags of a GID. The diagonal flip swaps X and Y, and comes before the other two.
const (
	FlipX        GID = 1 << 31
	FlipY        GID = 1 << 30
	FlipDiagonal GID = 1 << 29 // in a hexagonal map, a turn of 60 degrees clockwise instead
	Rotate120    GID = 1 << 28 // in a hexagonal map only
)

// Plain returns g without its flags.
func (g GID) Plain() GID { return g & (Rotate120 - 1) }

// Tileset is one image cut into tiles, or a collection of images.
type Tileset struct {
	FirstGID              GID
	Name, Class           string
	Properties            Properties
	Image                 int // an index into Map.Images, or NoImage for a collection
	TileWidth, TileHeight int
	Margin, Spacing       int
	Columns, Count        int         // 0 where the file leaves them to the image; see Fit
	Offset                image.Point // moves each tile as it is drawn
	Alignment             Vec         // the point of a tile object that is at its position, from (0, 0) to (1, 1)
	FitGrid               bool        // tiles are drawn at the size of the map's cells
	KeepAspect            bool        // a resized tile keeps its shape

	tiles map[int]*Tile // those that the file describes
	end   int           // one more than the highest ID
}

// Tile is one tile of a tileset.
type Tile struct {
	Tileset    *Tileset // nil if there is no such tile
	ID         int      // within Tileset
	Class      string
	Properties Properties
	Image      int             // an index into Map.Images, or NoImage
	Rect       image.Rectangle // within that image; empty means all of it
	Animation  []Frame
	Shapes     []*Object // from the collision editor
}

// Frame is one step of an animated tile.
type Frame struct {
	ID       int // of the tile to show, in the same tileset
	Duration time.Duration
}

// Tile returns the tile that g means, whatever its flags. For an empty cell
// it has no Tileset, class or properties, and is safe to ask for them.
func (m *Map) Tile(g GID) Tile {
	g = g.Plain()
	i := sort.Search(len(m.Tilesets), func(i int) bool { return m.Tilesets[i].FirstGID > g }) - 1
	if i < 0 || g == 0 {
		return Tile{Image: NoImage}
	}
	return m.Tilesets[i].Tile(int(g - m.Tilesets[i].FirstGID))
}

// Tile returns the tile with the given ID.
func (ts *Tileset) Tile(id int) Tile {
	t := Tile{Image: NoImage}
	if described := ts.tiles[id]; described != nil {
		t = *described
	} else if ts.Image == NoImage || id < 0 {
		return t
	}
	t.Tileset, t.ID = ts, id
	if ts.Image != NoImage && ts.Columns > 0 {
		x, y := ts.Margin+id%ts.Columns*(ts.TileWidth+ts.Spacing), ts.Margin+id/ts.Columns*(ts.TileHeight+ts.Spacing)
		t.Image, t.Rect = ts.Image, image.Rect(x, y, x+ts.TileWidth, y+ts.TileHeight)
	}
	return t
}

// Fit works out Columns and Count, where the file gave none, from the size of the tileset's image.
func (ts *Tileset) Fit(size image.Point) {
	along := func(length, tile int) int { return max(length-ts.Margin+ts.Spacing, 0) / (tile + ts.Spacing) }
	ts.Columns = cmp.Or(ts.Columns, along(size.X, ts.TileWidth))
	ts.Count = cmp.Or(ts.Count, ts.Columns*along(size.Y, ts.TileHeight))
}

// At returns the tile that shows in t's place at the given time.
func (t *Tile) At(elapsed time.Duration) Tile {
	var cycle time.Duration
	for _, f := range t.Animation {
		cycle += f.Duration
	}
	if len(t.Animation) == 0 {
		return *t
	}
	i := 0
	if cycle > 0 {
		for elapsed = (elapsed%cycle + cycle) % cycle; elapsed >= t.Animation[i].Duration; i++ {
			elapsed -= t.Animation[i].Duration
		}
	}
	return t.Tileset.Tile(t.Animation[i].ID)
}

// useTileset reads a map's or template's entry for a tileset, and gives the name of its file if it has one.
func (r *reader) useTileset(n *doctree.Node) (ts *Tileset, file string) {
	if source := n.Get("source"); source == nil {
		ts = r.readTileset(n)
	} else if inner := r.external(source, (*reader).readTilesetFile); inner != nil {
		ts, file = new(*inner.tileset), inner.file.Name
	}
	if !r.spend(n, 0) {
		return nil, ""
	}
	ts.FirstGID = GID(max(r.count(n.Get("firstgid")), 1))
	return ts, file
}

func (r *reader) readTilesetFile() {
	if r.tileset != nil {
		return
	}
	if r.Root.Kind == doctree.Element && r.Root.Name != "tileset" || r.Root.Get("tilewidth") == nil {
		r.Fail(nil, "the file is not a Tiled tileset")
	}
	r.tileset = r.readTileset(r.Root)
}

var alignments = map[string]Vec{
	"topleft": {0, 0}, "top": {0.5, 0}, "topright": {1, 0},
	"left": {0, 0.5}, "center": {0.5, 0.5}, "right": {1, 0.5},
	"bottomleft": {0, 1}, "bottom": {0.5, 1}, "bottomright": {1, 1},
}

func (r *reader) readTileset(n *doctree.Node) *Tileset {
	ts := &Tileset{
		Name: r.String(n.Get("name")), Class: r.String(n.Get("class")), Properties: r.properties(n),
		TileWidth: r.count(n.Get("tilewidth")), TileHeight: r.count(n.Get("tileheight")),
		Margin: r.count(n.Get("margin")), Spacing: r.count(n.Get("spacing")),
		Columns: r.count(n.Get("columns")), Count: r.count(n.Get("tilecount")),
		Offset:     r.point(n.Get("tileoffset"), "x", "y"),
		FitGrid:    choice(r, n.Get("tilerendersize"), "tile", "grid") == "grid",
		KeepAspect: choice(r, n.Get("fillmode"), "stretch", "preserve-aspect-fit") != "stretch",
		tiles:      map[int]*Tile{},
	}
	var ok bool
	if ts.Alignment, ok = alignments[r.String(n.Get("objectalignment"))]; !ok {
		if ts.Alignment = alignments["bottomleft"]; r.m.Orientation == Isometric {
			ts.Alignment = alignments["bottom"]
		}
	}
	var size image.Point
	if ts.Image, size = r.image(n); ts.Image != NoImage {
		if ts.TileWidth == 0 || ts.TileHeight == 0 {
			r.Fail(n, "tileset %q needs a tilewidth and a tileheight", ts.Name)
			return ts
		}
		ts.Fit(size)
	}
	r.tiles(n, ts)
	return ts
}

func (r *reader) tiles(n *doctree.Node, ts *Tileset) {
	add := func(id, n *doctree.Node) *Tile {
		i := r.count(id)
		if ts.tiles[i] == nil {
			ts.tiles[i], ts.end = r.tile(n), max(ts.end, i+1)
		}
		return ts.tiles[i]
	}
	if !n.Get("tiles").Is(doctree.Object) {
		for _, tile := range r.list(n, "tiles", "tile") {
			add(tile.Get("id"), tile)
		}
	}
	// Before Tiled 1.2, JSON kept tiles and their properties in objects, by ID.
	idOf := func(member doctree.Node) *doctree.Node {
		member.Kind, member.Text = doctree.String, member.Name
		return &member
	}
	if tiles := n.Get("tiles"); tiles.Is(doctree.Object) {
		for _, tile := range tiles.Children() {
			add(idOf(tile), &tile)
		}
	}
	for _, values := range r.Members(n.Get("tileproperties"), doctree.Object) {
		add(idOf(values), nil).Properties = r.propertyObject(&values, n.Get("tilepropertytypes").Get(values.Name))
	}
}

func (r *reader) tile(n *doctree.Node) *Tile {
	t := &Tile{Class: r.class(n), Properties: r.properties(n)}
	var whole image.Point
	t.Image, whole = r.image(n)
	corner, size := r.point(n, "x", "y"), r.point(n, "width", "height")
	if size != (image.Point{}) || corner != (image.Point{}) {
		t.Rect = image.Rectangle{Min: corner, Max: corner.Add(image.Pt(cmp.Or(size.X, whole.X), cmp.Or(size.Y, whole.Y)))}
	}
	frames := n
	if n.Is(doctree.Element) {
		frames = n.Get("animation")
	}
	for _, f := range r.list(frames, "animation", "frame") {
		t.Animation = append(t.Animation, Frame{r.count(f.Get("tileid")), time.Duration(r.count(f.Get("duration"))) * time.Millisecond})
	}
	for _, shape := range r.list(n.Get("objectgroup"), "objects", "object") {
		t.Shapes = append(t.Shapes, r.object(shape, r.templateOf(shape, (*reader).readTemplate)))
	}
	r.spend(n, 0)
	return t
}

type imageKey struct {
	path        string
	transparent color.NRGBA
}

// image returns the index of the image of a tileset, tile or layer, and its size if the file gives that.
func (r *reader) image(owner *doctree.Node) (int, image.Point) {
	n := owner.Get("image")
	source, transparent, size := n, owner.Get("transparentcolor"), r.point(owner, "imagewidth", "imageheight")
	if n.Is(doctree.Element) {
		source, transparent, size = n.Get("source"), n.Get("trans"), r.point(n, "width", "height")
	}
	img := Image{Source: r.String(source), From: r.file.Name, Transparent: r.color(transparent, color.NRGBA{})}
	key := imageKey{r.key(img.Source), img.Transparent}
	if data := n.Get("data"); data != nil && img.Source == "" {
		var err error
		if img.Data, err = decodeBase64(data.Text); err != nil {
			r.Fail(data, "embedded image: %w", err)
		}
		key.path = "\x00" + strconv.Itoa(len(r.m.Images))
	}
	if key.path == "" {
		return NoImage, size
	}
	if _, known := r.images[key]; !known {
		r.images[key], r.m.Images = len(r.m.Images), append(r.m.Images, img)
	}
	return r.images[key], size
}
