//go:build !satchel_lite

package asset

import (
	"fmt"
	"image"
	"image/color"
	"slices"
	"sync"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/scene"
	"github.com/satchel/satchel/formats/texture"
	"github.com/satchel/satchel/formats/tiled"
	"github.com/satchel/satchel/internal/parallel"
)

// Scene is a Tiled map, or the tree of nodes in a .scene file. The part that
// the file does not have is empty.
//
// Hot reload replaces the layers, objects and nodes, so look them up in the
// Scene when they are needed rather than keep them.
type Scene struct {
	tiled.Map
	Textures []*Texture // one for each of Map.Images

	Root *Node // read-only; never nil

	reach float64 // how far beyond its cell a tile can be drawn
}

// Instantiate returns a copy of Root that the game may change, and save with its Encode method.
func (s *Scene) Instantiate() *Node { return s.Root.Clone() }

func init() {
	Register(Decoder[Scene]{Type: formats.Scene, Decode: decodeScene})
}

func decodeScene(data []byte, c *Context) (*Scene, error) {
	if ext := c.Entry.Ext(); ext == ".tmx" || ext == ".tmj" || tiled.IsMap(data) {
		return decodeMap(data, c)
	}
	p, err := decodePrefab(data, c)
	if err != nil {
		return nil, err
	}
	return &Scene{Root: p.Root}, nil
}

func decodeMap(data []byte, c *Context) (*Scene, error) {
	files := tiledFiles{}
	m, err := tiled.Parse(files.add(data, c), c.Limits)
	if err != nil {
		return nil, err
	}
	s := &Scene{Map: *m, Textures: make([]*Texture, len(m.Images)), Root: scene.NewNode("")}
	if err := parallel.For(len(m.Images), func(i int) (err error) {
		from := files[m.Images[i].From]
		if s.Textures[i], err = loadMapImage(c, from, m.Images[i]); err != nil && from != c {
			return fmt.Errorf("%s: %w", from.Key, err)
		}
		return err
	}); err != nil {
		return nil, err
	}
	for _, ts := range s.Tilesets {
		if ts.Image != tiled.NoImage {
			ts.Fit(s.Textures[ts.Image].Image.Bounds().Size())
		}
	}
	s.survey(c)
	c.Charge(m.Bytes)
	return s, nil
}

// tiledFiles holds the Context of each of a map's files, for the images that it names.
type tiledFiles map[string]*Context

func (files tiledFiles) add(data []byte, c *Context) tiled.File {
	files[c.Entry.Path] = c
	return tiled.File{Name: c.Entry.Path, Data: data, Open: func(ref string) (tiled.File, error) {
		data, inner, err := c.Read(ref)
		if err != nil {
			return tiled.File{}, err
		}
		return files.add(data, inner), nil
	}}
}

// loadMapImage shares the ordinary texture, unless the map embeds the image or makes a colour of it clear.
func loadMapImage(c, from *Context, img tiled.Image) (*Texture, error) {
	var pixels *Pixels
	var err error
	switch {
	case img.Source == "":
		embedded := *c
		embedded.Entry = formats.Entry{}
		pixels, err = decodePixels(img.Data, &embedded)
	case img.Transparent == color.NRGBA{}:
		return Need[Texture](from, img.Source)
	default:
		pixels, err = Need[Pixels](from, img.Source)
	}
	if err != nil {
		return nil, err
	}
	keyed, key := &image.NRGBA{Pix: slices.Clone(pixels.Pix), Stride: pixels.Stride, Rect: pixels.Rect}, img.Transparent
	for pixel := range slices.Chunk(keyed.Pix, 4) {
		if [4]byte(pixel) == [4]byte{key.R, key.G, key.B, key.A} {
			clear(pixel)
		}
	}
	return uploadTexture(c, &texture.Image{Layers: [][]*image.NRGBA{{keyed}}})
}

// survey finds how far the tiles in use reach, and warns of what cannot be drawn.
func (s *Scene) survey(c *Context) {
	var warned sync.Once
	var recent [1024]tiled.GID // spares most cells the look-up
	check := func(l *tiled.Layer, g tiled.GID) {
		recent[g%1024] = g
		t := s.Tile(g)
		_, source := s.source(&t)
		if source.Empty() {
			warned.Do(func() { c.Warn(fmt.Errorf("layer %q uses tile %d, which is in no tileset's image", l.Name, g)) })
			return
		}
		// A tile may be turned, and grown to its cell along with its offset.
		side, offset := float64(max(source.Dx(), source.Dy(), s.TileWidth, s.TileHeight)), t.Tileset.Offset
		shift := float64(max(offset.X, -offset.X, offset.Y, -offset.Y)) * side / float64(min(source.Dx(), source.Dy()))
		s.reach = max(s.reach, side+shift)
	}
	for l := range s.AllLayers() {
		if _, ok := layerBlends[l.Blend]; !ok {
			c.Warn(fmt.Errorf("layer %q has the blend mode %q, which is drawn as normal", l.Name, l.Blend))
		}
		for _, chunk := range l.Chunks {
			for _, g := range chunk.Cells {
				if g = g.Plain(); recent[g%1024] != g && g != 0 {
					check(l, g)
				}
			}
		}
		for _, o := range l.TileObjects {
			check(l, o.GID.Plain())
		}
	}
}
