package formats

import (
	"fmt"
	"path"
	"strings"
)

// Type is a resource type, numbered as in .fres descriptors.
type Type uint8

// The resource types.
const (
	Unknown Type = iota // to be told from the content
	Ignored             // not an asset
	Texture
	Video
	Shader
	Material
	Animation
	Model
	Audio
	Prefab
	Font
	Data
	Scene
	Script
)

var types = [...]struct{ name, extensions string }{
	Unknown:   {"unknown", ""},
	Ignored:   {"ignored", "fres cpkg bpkg"},
	Texture:   {"texture", "bmp dds exr gif jpg jpeg png psd qoi svg tga tif tiff webp"},
	Video:     {"video", "3g2 3gp avi m4v mov mp4 mpeg mpg webm wmv"},
	Shader:    {"shader", "frag fsha fx glsl hlsl incl kage metal shader spv vert"},
	Material:  {"material", "material mtl"},
	Animation: {"animation", ""},
	Model:     {"model", "3ds blend dae fbx fmdl glb gltf ma mb obj stl x"},
	Audio:     {"audio", "aif aiff flac m4a mp3 oga ogg opus wav"},
	Prefab:    {"prefab", "prefab"},
	Font:      {"font", "otc otf ttc ttf"},
	Data:      {"data", "csv json md tsv txt xaml xls xlsx xml yaml yml"},
	Scene:     {"scene", "scene tmj tmx"},
	Script:    {"script", "cs js lua py rb ru ts vb"},
}

var typeByExtension = func() map[string]Type {
	m := map[string]Type{}
	for t, row := range types {
		for ext := range strings.FieldsSeq(row.extensions) {
			m["."+ext] = Type(t)
		}
	}
	return m
}()

// TypeOf returns the type that a file name's extension implies, or Unknown.
func TypeOf(name string) Type { return typeByExtension[strings.ToLower(path.Ext(name))] }

// Valid reports whether t is one of the resource types.
func (t Type) Valid() bool { return int(t) < len(types) }

func (t Type) String() string {
	if !t.Valid() {
		return fmt.Sprintf("type %d", uint8(t))
	}
	return types[t].name
}
