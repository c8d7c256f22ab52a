package material

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/typedjson"
)

func init() {
	references := func(data []byte, _ formats.Limits) ([]string, error) {
		library, err := Parse(data, nil)
		return References(library...), err
	}
	formats.Register(formats.Format{
		Name: "MTL", Type: formats.Material, Extensions: []string{".mtl"}, Weak: true, References: references,
		Match: func(data []byte) bool { return !isJSON(data) && bytes.Contains(formats.Text(data), []byte("newmtl")) },
	})
	formats.Register(formats.Format{
		Name: "material JSON", Type: formats.Material, Extensions: []string{".material"}, Within: []string{".json"},
		Match: looksLikeMaterial, References: references,
	})
	formats.Register(formats.Format{
		Name: "SHADER JSON", Type: formats.Shader, Within: []string{".json"},
		Match: func(data []byte) bool { return isDatabaseJSON(data, "SHADER") },
		References: func(data []byte, _ formats.Limits) ([]string, error) {
			p, err := ParsePipeline(data, nil)
			if err != nil {
				return nil, err
			}
			return []string{p.Vertex, p.Fragment}, nil
		},
	})
	// A blob's entry declares what it needs.
	formats.Register(formats.Format{Name: "SHADER blob", Type: formats.Shader, Within: []string{".json"}, Weak: true, Match: isPipelineBlob})
	formats.Register(formats.Format{Name: "MATERIAL blob", Type: formats.Material, Within: []string{".json"}, Weak: true, Match: isInstanceBlob})
}

func isPipelineBlob(data []byte) bool {
	_, ok := DecodePipeline(data)
	return ok
}

func isInstanceBlob(data []byte) bool {
	_, ok := DecodeInstance(data)
	return ok
}

// largestSniffed bounds the files that are parsed only to see whether they are materials.
const largestSniffed = 64 << 10

func isDatabaseJSON(data []byte, typeName string) bool {
	mentions := func(word string) bool { return bytes.Contains(formats.Text(data), []byte(`"`+word+`"`)) }
	if first := typedjson.TypeName(data); first != "" {
		return first == typeName && mentions("val") && !typedjson.IsPacked(data)
	}
	// The original wants "type" first, but other tools reorder members.
	var file typed[json.RawMessage]
	return len(data) <= largestSniffed && mentions(typeName) && formats.UnmarshalJSON(data, &file) == nil && file.Type == typeName && file.Val != nil
}

// IsPipeline reports whether data is a SHADER, as JSON or as a blob.
func IsPipeline(data []byte) bool { return isPipelineBlob(data) || isDatabaseJSON(data, "SHADER") }

// IsInstance reports whether data is a MATERIAL, as JSON or as a blob.
func IsInstance(data []byte) bool { return isInstanceBlob(data) || isDatabaseJSON(data, "MATERIAL") }

func isJSON(data []byte) bool {
	text := bytes.TrimSpace(formats.Text(data))
	return len(text) > 0 && (text[0] == '{' || text[0] == '/' && bytes.Contains(text, []byte("{")))
}

var (
	nativeMembers     = []string{"$schema", "type", "name", "shader", "textures", "images", "uniforms", "color", "doublesided", "blend", "filter"}
	fragEngineMembers = []string{"key", "typename", "states", "shaders", "replacements", "resources", "constantbuffers"}
)

// members returns the names in a JSON object, in lower case and sorted.
func members(data []byte) (names []string, err error) {
	var object map[string]json.RawMessage
	err = formats.UnmarshalJSON(data, &object)
	for name := range object {
		names = append(names, strings.ToLower(name))
	}
	slices.Sort(names)
	return names, err
}

// stranger returns the first of names that is not known, or "".
func stranger(names, known []string) string {
	if i := slices.IndexFunc(names, func(name string) bool { return !slices.Contains(known, name) }); i >= 0 {
		return names[i]
	}
	return ""
}

// looksLikeMaterial is strict, so that a game's own JSON stays Data.
func looksLikeMaterial(data []byte) bool {
	if isDatabaseJSON(data, "MATERIAL") {
		return true
	}
	if len(data) > largestSniffed {
		return false
	}
	declared := typedjson.TypeName(data) == "material"
	if text := formats.Text(data); !declared && !bytes.Contains(text, []byte(`"shader"`)) && !bytes.Contains(text, []byte(`"Shaders"`)) {
		return false
	}
	names, _ := members(data)
	has := func(name string) bool { return slices.Contains(names, name) }
	if has("key") {
		return has("shaders") && (has("states") || stranger(names, fragEngineMembers) == "")
	}
	return stranger(names, nativeMembers) == "" && (declared || !has("type") && has("shader") && (has("textures") || has("uniforms")))
}

// Parse reads the materials in a file of any form. Only MTL can hold other
// than one. The dependencies are those that the file's entry declares, which a blob needs.
func Parse(data []byte, dependencies []string) ([]*Material, error) {
	if IsInstance(data) {
		instance, err := ParseInstance(data, dependencies)
		if err != nil {
			return nil, err
		}
		return []*Material{instance.Material()}, nil
	}
	if IsPipeline(data) {
		return nil, errors.New("this is a SHADER, not a material")
	}
	if !isJSON(data) {
		return ParseMTL(data)
	}
	names, err := members(data)
	if err != nil {
		return nil, err
	}
	parse := parseNative
	if slices.Contains(names, "key") {
		parse = parseFragEngine
	} else if slices.Contains(names, "val") {
		return nil, errors.New(`a material with a "val" needs "type": "MATERIAL"`)
	} else if name := stranger(names, nativeMembers); name != "" {
		return nil, fmt.Errorf("a material has no field %q (it has %s)", name, strings.Join(nativeMembers[2:], ", "))
	}
	m, err := parse(data)
	if err != nil {
		return nil, err
	}
	return []*Material{m}, nil
}
