package stl_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/mesh"
	"github.com/satchel/satchel/formats/stl"
	"github.com/satchel/satchel/internal/meshtest"
)

const text = "solid\n facet normal 0 0 0\n  outer loop\n   vertex 0 0 0\n   vertex 2.5 0 0\n   vertex 0 1 0\n  endloop\n endfacet\nendsolid\n"

var corners = [][3]float32{{0, 0, 0}, {2.5, 0, 0}, {0, 1, 0}}

// file is the same triangle as text, in binary.
func file(header string, count uint32) string {
	data := binary.LittleEndian.AppendUint32(fmt.Appendf(nil, "%-80s", header), count)
	data, _ = binary.Append(data, binary.LittleEndian, append([][3]float32{{}}, corners...))
	return string(data) + "\x00\x00"
}

func TestEveryWayOfSavingATriangleReadsTheSame(t *testing.T) {
	want := &mesh.Model{Parts: []mesh.Part{{Mesh: mesh.Mesh{Positions: corners, Normals: slices.Repeat([][3]float32{{0, 0, 1}}, 3), Indices: []uint32{0, 1, 2}}}}}
	for name, data := range map[string]string{
		"text": text, "BOM and CRLF": "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), "CR": strings.ReplaceAll(text, "\n", "\r"),
		"capitals": strings.ToUpper(text), "exponent": strings.Replace(text, "2.5", "+2.500000E+000", 1),
		"decimal comma": strings.Replace(text, "2.5", "2,5", 1), "end solid": strings.Replace(text, "endsolid", "end solid", 1),
		"binary": file("", 1), "binary that starts with solid": file("solid part", 1),
		"binary with a trailer": file("solid part", 1) + "\r\n", "binary with no count": file("", 0),
	} {
		if got, err := stl.Decode([]byte(data), formats.Limits{}); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v (%v)", name, got, err)
		}
	}
}

func TestEachSolidIsAPart(t *testing.T) {
	m, err := stl.Decode([]byte(strings.ReplaceAll(text, "solid", "solid vertex one")+text), formats.Limits{})
	if err != nil || len(m.Parts) != 2 || m.Parts[0].Name != "vertex one" {
		t.Errorf("got %+v (%v)", m, err)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for data, want := range map[string]string{
		"": "too few", file("solid", 2): "claims 2 triangles and has 1", text[:70]: "line 5", text[:len(text)-9]: "cut short",
		"solid\nendsolid": "no triangles", strings.Replace(text, "2.5", "nan", 1): "not a finite point",
		strings.Replace(text, "endloop", "vertex 1 1 1 endloop", 1): "line 7: a facet must have three",
	} {
		if _, err := stl.Decode([]byte(data), formats.Limits{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", data, err, want)
		}
	}
	if _, err := stl.Decode([]byte(file("", 4e9)), formats.Limits{}); !errors.Is(err, formats.ErrLimit) {
		t.Errorf("four billion triangles gave %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(text))
	f.Add([]byte(file("solid", 1)))
	f.Fuzz(func(t *testing.T, data []byte) {
		if m, err := stl.Decode(data, formats.Limits{}); err == nil {
			for i := range m.Parts {
				meshtest.Check(t, &m.Parts[i].Mesh)
			}
		}
	})
}
