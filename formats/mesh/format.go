package mesh

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/parallel"
)

// A Reader parses one format. It need not compute normals or tangents.
type Reader func(data []byte, limits formats.Limits) (*Model, error)

var readers = map[string]Reader{}

// Register adds a format for [Decode] to read and packs to cook, and passes it
// on to [formats.Register]. Call it from an init function.
func Register(f formats.Format, read Reader) {
	readers[f.Name] = read
	f.Type = formats.Model
	f.Cook = func(data []byte, flags formats.Flags, limits formats.Limits) ([]byte, error) {
		m, err := read.finished(data, flags, limits)
		if err != nil {
			return nil, err
		}
		return EncodeCooked(m), nil
	}
	formats.Register(f)
}

// Decode reads an entry's bytes, cooked or in a format whose package is imported
// (obj, stl), and returns finished meshes with the entry's flags applied.
// It does not keep data.
func Decode(e *formats.Entry, data []byte, limits formats.Limits) (*Model, error) {
	if e.Cooked {
		data = alignedCopy(data)
	}
	return Consume(e, data, limits)
}

// Consume is a faster [Decode] for a caller that gives data away: it may be overwritten and kept.
func Consume(e *formats.Entry, data []byte, limits formats.Limits) (*Model, error) {
	if e.Cooked {
		return Reader(decodeInPlace).finished(data, "", limits)
	}
	f := formats.Identify(e, data)
	if f == nil || f.Type != formats.Model {
		return nil, errors.New("not a model in a known format; export it as glTF, OBJ or STL")
	}
	read := readers[f.Name]
	if read == nil {
		return nil, fmt.Errorf("the %s format %w; export it as glTF, OBJ or STL", f.Name, formats.ErrUnsupported)
	}
	return read.finished(data, e.Flags, limits)
}

func (read Reader) finished(data []byte, flags formats.Flags, limits formats.Limits) (*Model, error) {
	m, err := read(data, limits)
	if err != nil {
		return nil, err
	}
	return m, m.Finish(flags, limits)
}

// Finish calls [Mesh.Finish] on every part, unless that would pass the limits.
func (m *Model) Finish(flags formats.Flags, limits formats.Limits) error {
	var size int64
	for i := range m.Parts {
		p := &m.Parts[i]
		size += p.Size() + 12*int64(len(p.Positions)-len(p.Normals)) + 16*int64(len(p.UVs)-len(p.Tangents))
	}
	if err := limits.CheckBytes(size); err != nil {
		return err
	}
	return parallel.For(len(m.Parts), func(i int) error {
		m.Parts[i].Finish(flags)
		return nil
	})
}

// The formats that are recognised only to be named in an error.
func init() {
	for _, f := range []struct {
		name, extensions string
		magic            []string
	}{
		{"FBX", ".fbx", []string{"Kaydara FBX Binary", "; FBX "}},
		{"Blender", ".blend", []string{"BLENDER_v", "BLENDER-v", "BLENDER_V", "BLENDER-V", "BLENDER17-"}},
		{"3DS", ".3ds", nil},
		{"COLLADA", ".dae", nil},
		{"FMDL", ".fmdl", nil},
		{"Maya", ".ma .mb", []string{"//Maya ASCII"}},
		{"DirectX", ".x", []string{"xof 03"}},
	} {
		formats.Register(formats.Format{
			Name: f.name, Type: formats.Model, Extensions: strings.Fields(f.extensions),
			Match: func(data []byte) bool {
				for _, magic := range f.magic {
					if bytes.HasPrefix(data, []byte(magic)) {
						return true
					}
				}
				return false
			},
		})
	}
}
