package obj

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/mesh"
)

func init() {
	mesh.Register(formats.Format{Name: "OBJ", Extensions: []string{".obj"}, Weak: true, Match: looksLikeOBJ, References: references}, Decode)
	formats.Register(formats.Format{
		Name: "cooked mesh", Type: formats.Model, Match: mesh.IsCooked, Uncook: uncook,
		References: func(data []byte, _ formats.Limits) ([]string, error) { return mesh.CookedLibraries(data) },
	})
}

// Is reports whether an entry that starts with the given bytes is OBJ text.
func Is(e *formats.Entry, start []byte) bool {
	f := formats.Identify(e, start)
	return f != nil && f.Name == "OBJ"
}

var vertexLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|[\r\n])[ \t]*v[ \t]+[-+.\d]`) })

func looksLikeOBJ(data []byte) bool {
	return vertexLine().Match(formats.Text(data[:min(len(data), 16<<10)]))
}

func references(data []byte, limits formats.Limits) ([]string, error) {
	// Libraries are nearly always named at the top, so little has to be parsed.
	text := formats.Text(data)
	end := 0
	for keyword := []byte("mtllib"); ; {
		i := bytes.Index(text[end:], keyword)
		if i < 0 {
			break
		}
		end += i + len(keyword)
	}
	if cut := lastStatementEnd(text[:min(end+4096, len(text))]); cut > end && end+4096 < len(text) {
		text = text[:cut]
	}
	chunks, err := parseChunks(bytes.NewReader(text), int64(len(text)), limits)
	return librariesOf(chunks), err
}

// uncook leaves flipTangents to be applied again, since OBJ cannot hold tangents.
func uncook(data []byte, flags formats.Flags, limits formats.Limits) ([]byte, formats.Flags, error) {
	m, err := mesh.DecodeCooked(data, limits)
	if err != nil {
		return nil, "", err
	}
	return Encode(m), flags.Without(mesh.FlipVertexOrder, mesh.FlipNormals), nil
}
