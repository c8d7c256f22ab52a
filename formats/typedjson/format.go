package typedjson

import (
	"bytes"
	"slices"

	"github.com/satchel/satchel/formats"
)

// foreign are the type names of Tiled's files and of materials, which their own decoders read as text.
var foreign = []string{"map", "tileset", "template", "world", "material", "MATERIAL", "SHADER"}

func init() {
	// With no extension of its own, this format yields to any other that knows the file.
	formats.Register(formats.Format{
		Name: "typed JSON", Type: formats.Data, Weak: true,
		Match: func(data []byte) bool {
			name := TypeName(data)
			return name != "" && !slices.Contains(foreign, name) && !IsPacked(data)
		},
		References: References,
		Cook:       cook,
	})
	formats.Register(formats.Format{
		Name: "packed JSON", Type: formats.Data, Match: IsPacked, References: References,
		Uncook: func(data []byte, flags formats.Flags, limits formats.Limits) ([]byte, formats.Flags, error) {
			text, err := Unpack(data, limits)
			return text, flags, err
		},
	})
}

// cook leaves alone what would not unpack to the same bytes: UTF-16, and a
// file that only starts as JSON does, such as one with a value on each line.
func cook(data []byte, _ formats.Flags, _ formats.Limits) ([]byte, error) {
	if packed, err := Pack(data); err == nil && bytes.HasSuffix(data, formats.Text(data)) {
		return packed, nil
	}
	return nil, nil
}
