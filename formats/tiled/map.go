// Package tiled reads the maps of the Tiled editor, as TMX or JSON, with their
// tilesets and object templates.
package tiled

import (
	"image"
	"image/color"
	"iter"

	"github.com/satchel/satchel/formats/scene"
)

// Properties are custom properties. A file is a string, its key from the root
// of the mounts; an object reference is an int, for [Map.ObjectByID].
type Properties = scene.Properties

// Vec is a position or size in pixels.
type Vec struct{ X, Y float64 }

// Orientation is how a map's cells are arranged.
type Orientation string

// The orientations.
const (
	Orthogonal Orientation = "orthogonal"
	Isometric  Orientation = "isometric"
	Oblique    Orientation = "oblique"
	Staggered  Orientation = "staggered"
	Hexagonal  Orientation = "hexagonal"
)

// Map is a Tiled map.
type Map struct {
	Class                 string
	Width, Height         int // in cells; an infinite map may reach beyond them
	TileWidth, TileHeight int // of a cell, in pixels
	Infinite              bool
	Background            color.NRGBA
	Properties            Properties

	Orientation    Orientation
	RenderOrder    string      // "right-down", "right-up", "left-down" or "left-up"
	HexSide        int         // length of a hexagon's straight edge
	StaggerX       bool        // columns are shifted, rather than rows
	StaggerEven    bool        // the even ones are, rather than the odd
	Skew           image.Point // of an oblique map: pixels for each row and column
	ParallaxOrigin Vec

	Layers   []*Layer   // from the bottom up
	Tilesets []*Tileset // by FirstGID
	Images   []Image    // every picture that tilesets and layers use, each once
	Bytes    int64      // an estimate of the memory that the map holds

	objects map[int]*Object
}

// Image is a picture that a map uses.
type Image struct {
	Source      string      // as From spells it; "" if it is embedded
	From        string      // the [File.Name] of the map or tileset that names it
	Data        []byte      // an embedded image file
	Transparent color.NRGBA // pixels of this colour are to be clear, unless it is the zero value
}

// NoImage stands where an index into [Map.Images] would.
const NoImage = -1

// AllLayers yields every layer from the bottom up, a group before what is in it.
func (m *Map) AllLayers() iter.Seq[*Layer] {
	return func(yield func(*Layer) bool) { walk(m.Layers, yield) }
}

func walk(layers []*Layer, yield func(*Layer) bool) bool {
	for _, l := range layers {
		if !yield(l) || !walk(l.Layers, yield) {
			return false
		}
	}
	return true
}

// Layer returns the lowest layer with the given name, in any group, or nil.
func (m *Map) Layer(name string) *Layer {
	for l := range m.AllLayers() {
		if l.Name == name {
			return l
		}
	}
	return nil
}

// Objects yields the objects of one class from every layer. "" means all objects.
func (m *Map) Objects(class string) iter.Seq[*Object] {
	return func(yield func(*Object) bool) {
		for l := range m.AllLayers() {
			for _, o := range l.Objects {
				if (class == "" || o.Class == class) && !yield(o) {
					return
				}
			}
		}
	}
}

// Object returns the first object with the given name, or nil.
func (m *Map) Object(name string) *Object {
	for o := range m.Objects("") {
		if o.Name == name {
			return o
		}
	}
	return nil
}

// ObjectByID returns the object with the given ID, or nil.
func (m *Map) ObjectByID(id int) *Object { return m.objects[id] }
