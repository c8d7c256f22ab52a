package obj

import (
	"strconv"
	"strings"

	"github.com/satchel/satchel/formats/mesh"
)

// Encode returns m as OBJ text, from which [Decode] gives the same parts again.
// The format has no room for tangents.
func Encode(m *mesh.Model) []byte {
	var out []byte
	for _, name := range m.Libraries {
		if first, _ := cutLibrary(name); first != name || strings.HasPrefix(name, "#") || name != strings.TrimSpace(name) {
			name = `"` + name + `"`
		}
		out = appendStatement(out, "mtllib", name)
	}
	before, material := corner{}, ""
	seen := map[[2]string]bool{}
	for i := range m.Parts {
		p := &m.Parts[i]
		// Parts that look alike stay apart only in different objects.
		if key := [2]string{p.Name, p.Material}; seen[key] {
			out = appendStatement(appendStatement(out, "o", p.Name+"."+strconv.Itoa(i)), "g", p.Name)
		} else if seen[key] = true; i > 0 || p.Name != "" {
			out = appendStatement(out, "o", p.Name)
		}
		if p.Material != material {
			out, material = appendStatement(out, "usemtl", p.Material), p.Material
		}
		out = appendFaces(appendVertices(out, &p.Mesh), &p.Mesh, before)
		before = corner{before.position + int32(len(p.Positions)), before.uv + int32(len(p.UVs)), before.normal + int32(len(p.Normals))}
	}
	return out
}

var lineEnds = strings.NewReplacer("\n", " ", "\r", " ")

// appendStatement keeps a name from ending its line or joining the next.
func appendStatement(out []byte, keyword, name string) []byte {
	line := strings.TrimRight(keyword+" "+lineEnds.Replace(name), " \t\\")
	return append(append(out, line...), '\n')
}

func appendVertices(out []byte, m *mesh.Mesh) []byte {
	for i, p := range m.Positions {
		out = appendNumbers(append(out, 'v'), p[:]...)
		if len(m.Colors) > 0 {
			color := m.Colors[i][:]
			if color[3] == 1 {
				color = color[:3]
			}
			out = appendNumbers(out, color...)
		}
		out = append(out, '\n')
	}
	for _, uv := range m.UVs {
		out = append(appendNumbers(append(out, "vt"...), uv[0], 1-uv[1]), '\n')
	}
	for _, n := range m.Normals {
		out = append(appendNumbers(append(out, "vn"...), n[:]...), '\n')
	}
	return out
}

func appendNumbers(out []byte, values ...float32) []byte {
	for _, v := range values {
		out = strconv.AppendFloat(append(out, ' '), float64(v), 'g', -1, 32)
	}
	return out
}

func appendFaces(out []byte, m *mesh.Mesh, before corner) []byte {
	if len(m.Normals) == 0 {
		out = append(out, "s 1\n"...) // as [mesh.Mesh.FillNormals] would have them
	}
	for rest := m.Indices; len(rest) >= 3; rest = rest[3:] {
		out = append(out, 'f')
		for _, index := range rest[:3] {
			number := int64(index) + 1
			out = strconv.AppendInt(append(out, ' '), int64(before.position)+number, 10)
			if len(m.UVs) > 0 || len(m.Normals) > 0 {
				out = append(out, '/')
			}
			if len(m.UVs) > 0 {
				out = strconv.AppendInt(out, int64(before.uv)+number, 10)
			}
			if len(m.Normals) > 0 {
				out = strconv.AppendInt(append(out, '/'), int64(before.normal)+number, 10)
			}
		}
		out = append(out, '\n')
	}
	return out
}
