package build

// The packer cooks files and finds their references with the loader's own codecs.
import (
	_ "github.com/satchel/satchel/formats/font"
	_ "github.com/satchel/satchel/formats/gltf"
	_ "github.com/satchel/satchel/formats/kage"
	_ "github.com/satchel/satchel/formats/material"
	_ "github.com/satchel/satchel/formats/mesh"
	_ "github.com/satchel/satchel/formats/obj"
	_ "github.com/satchel/satchel/formats/scene"
	_ "github.com/satchel/satchel/formats/sound"
	_ "github.com/satchel/satchel/formats/sprite"
	_ "github.com/satchel/satchel/formats/stl"
	_ "github.com/satchel/satchel/formats/texture"
	_ "github.com/satchel/satchel/formats/tiled"
	_ "github.com/satchel/satchel/formats/typedjson"
	_ "github.com/satchel/satchel/formats/video"
)
