// Package obj reads and writes Wavefront OBJ models. Importing it registers the
// format, and the cooked mesh, which it turns back into OBJ.
package obj

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/mesh"
	"github.com/satchel/satchel/internal/parallel"
)

// Decode reads an OBJ file as one part for each object or group and material.
// Faces without normals get them by their smoothing group. Points and lines are left out.
func Decode(data []byte, limits formats.Limits) (*mesh.Model, error) {
	return Read(bytes.NewReader(data), int64(len(data)), limits)
}

// Read is [Decode] for a stream of about size bytes. It never holds the whole text.
func Read(r io.Reader, size int64, limits formats.Limits) (*mesh.Model, error) {
	if err := limits.CheckBytes(size); err != nil {
		return nil, err
	}
	chunks, err := parseChunks(formats.TextReader(r), size, limits)
	if err != nil {
		return nil, err
	}
	parts := partsOf(chunks)
	if len(parts) == 0 {
		return nil, errors.New("the OBJ file has no faces")
	}
	if err := limits.CheckNodes(len(parts)); err != nil {
		return nil, err
	}
	v, before := gather(chunks)
	if err := parallel.For(len(chunks), func(i int) error {
		if err := chunks[i].resolve(before[i], before[len(chunks)]); err != nil {
			return err
		}
		return chunks[i].triangulate(v.positions)
	}); err != nil {
		return nil, err
	}
	x := newIndexer(len(v.positions))
	if slices.ContainsFunc(chunks, func(c *chunk) bool { return c.lacksNormals }) {
		v.addNormals(parts, x)
	}

	m := &mesh.Model{Libraries: librariesOf(chunks), Parts: make([]mesh.Part, len(parts))}
	var memory int64
	for i, p := range parts {
		indices, corners := x.index(p.runs)
		const vertexSize = 48
		memory += 4*int64(len(indices)) + vertexSize*int64(len(corners))
		if err := limits.CheckBytes(memory); err != nil {
			return nil, err
		}
		m.Parts[i] = mesh.Part{Name: p.name, Material: p.material, Mesh: v.mesh(indices, corners)}
	}
	return m, nil
}

// run is consecutive triangles in one smoothing group, which is 0 for none.
type run struct {
	corners   []corner
	smoothing int32
}

type partKey struct{ object, name, material string }

type part struct {
	partKey
	runs []run
}

// partsOf sorts the faces into parts, in the order in which those first appear.
func partsOf(chunks []*chunk) []*part {
	var (
		parts     []*part
		key       partKey
		smoothing int32
		byKey     = map[partKey]*part{}
		groups    = map[string]int32{"": 0, "0": 0, "off": 0}
	)
	add := func(corners []corner) {
		if len(corners) == 0 {
			return
		}
		if byKey[key] == nil {
			byKey[key] = &part{partKey: key}
			parts = append(parts, byKey[key])
		}
		byKey[key].runs = append(byKey[key].runs, run{corners, smoothing})
	}
	for _, c := range chunks {
		from := 0
		for _, s := range c.statements {
			add(c.corners[from:s.at])
			switch from = s.at; s.keyword {
			case "o":
				key.object, key.name = s.value, s.value
			case "g":
				key.name = cmp.Or(s.value, key.object)
			case "usemtl":
				key.material = s.value
			case "s":
				name, _, _ := strings.Cut(strings.ToLower(s.value), "#")
				name = strings.TrimSpace(name)
				if _, ok := groups[name]; !ok {
					groups[name] = int32(len(groups))
				}
				smoothing = groups[name]
			}
		}
		add(c.corners[from:])
	}
	return parts
}

// librariesOf lists the MTL files, each once.
func librariesOf(chunks []*chunk) []string {
	var names []string
	seen := map[string]bool{"": true}
	for _, c := range chunks {
		for _, s := range c.statements {
			for rest := s.value; s.keyword == "mtllib" && rest != "" && rest[0] != '#'; {
				var name string
				if name, rest = cutLibrary(rest); !seen[name] {
					names, seen[name] = append(names, name), true
				}
				rest = strings.TrimSpace(rest)
			}
		}
	}
	return names
}

// cutLibrary splits off a file's name. The format parts names with spaces, but
// exporters leave spaces in them too, so a name ends at a quote or at ".mtl".
func cutLibrary(s string) (name, rest string) {
	if quoted, ok := strings.CutPrefix(s, `"`); ok {
		name, rest, _ = strings.Cut(quoted, `"`)
		return name, rest
	}
	const ext = ".mtl"
	for i := len(ext); i < len(s); i++ {
		if s[i] <= ' ' && strings.EqualFold(s[i-len(ext):i], ext) {
			return s[:i], s[i:]
		}
	}
	return s, ""
}

// resolve makes every number count from the start of the file, and checks it.
// It takes how many of each kind there are before the chunk, and in all.
func (c *chunk) resolve(before, total corner) error {
	for i := range c.corners {
		k := &c.corners[i]
		if uint32(k.position) > uint32(total.position) || uint32(k.uv) > uint32(total.uv) || uint32(k.normal) > uint32(total.normal) {
			if err := cmp.Or(
				resolveIndex(&k.position, before.position, total.position, "v"),
				resolveIndex(&k.uv, before.uv, total.uv, "vt"),
				resolveIndex(&k.normal, before.normal, total.normal, "vn"),
			); err != nil {
				return err
			}
		}
		if k.normal == 0 {
			c.lacksNormals = true
		}
	}
	return nil
}

func resolveIndex(index *int32, before, total int32, keyword string) error {
	switch {
	case total == 0 && keyword != "v":
		*index = 0 // some exporters number the UVs or normals that they were told to leave out
	case *index > total:
		return fmt.Errorf("a face uses %s number %d, but the file has %d", keyword, *index, total)
	case *index < 0:
		if *index += relativeBias + before; *index <= 0 {
			return fmt.Errorf("a face counts back past the first %s", keyword)
		}
	}
	return nil
}

// triangulate replaces the fans that do not cover their polygons.
func (c *chunk) triangulate(positions [][3]float32) error {
	var ring []corner
	var outline [][3]float32
	for _, p := range c.polygons {
		fan := c.corners[p.start:][:3*(p.sides-2)]
		ring, outline = append(ring[:0], fan[0], fan[1]), outline[:0]
		for i := 2; i < len(fan); i += 3 {
			ring = append(ring, fan[i])
		}
		for _, k := range ring {
			outline = append(outline, positions[k.position])
		}
		if mesh.IsFan(outline) {
			continue
		}
		triangles, err := mesh.Triangulate(outline)
		if err != nil {
			return err
		}
		for i, k := range triangles {
			fan[i] = ring[k]
		}
	}
	return nil
}
