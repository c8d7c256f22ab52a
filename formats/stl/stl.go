// Package stl reads STL models, binary and text. Importing it registers the format.
package stl

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/mesh"
)

// The layout of a binary file.
const (
	countOffset = 80
	headerSize  = countOffset + 4
	facetSize   = 50 // a normal, three corners and two spare bytes
)

var errNotTriangle = errors.New("a facet must have three vertices")

func init() {
	mesh.Register(formats.Format{
		Name: "STL", Extensions: []string{".stl"}, Weak: true,
		Match: func(data []byte) bool { return claimedSize(data) == int64(len(data)) || isText(data) },
	}, Decode)
}

// Decode reads an STL file, as one part for each solid. Normals are flat, and
// follow the winding: those in the file are too often zero or wrong.
func Decode(data []byte, limits formats.Limits) (*mesh.Model, error) {
	decode := decodeBinary
	if claimedSize(data) != int64(len(data)) && isText(data) {
		decode = decodeText
	}
	parts, err := decode(data, limits)
	if err != nil {
		return nil, err
	}
	if len(parts) == 0 {
		return nil, errors.New("the STL file has no triangles")
	}
	return &mesh.Model{Parts: parts}, nil
}

func claimedSize(data []byte) int64 {
	if len(data) < headerSize {
		return headerSize
	}
	return headerSize + facetSize*int64(binary.LittleEndian.Uint32(data[countOffset:]))
}

// isText looks past the first word, since many binary files start with "solid" too.
func isText(data []byte) bool {
	start := bytes.TrimSpace(formats.Text(data[:min(len(data), 256)]))
	return bytes.HasPrefix(bytes.ToLower(start), []byte("solid")) && bytes.IndexByte(start, 0) < 0
}

func decodeBinary(data []byte, limits formats.Limits) ([]mesh.Part, error) {
	if len(data) < headerSize {
		return nil, fmt.Errorf("%d bytes are too few for an STL file", len(data))
	}
	count := (claimedSize(data) - headerSize) / facetSize
	if err := limits.CheckBytes(count * triangleSize); err != nil {
		return nil, fmt.Errorf("the STL file claims %d triangles: %w", count, err)
	}
	room := int64(len(data)-headerSize) / facetSize
	if count > room {
		return nil, fmt.Errorf("the STL file is cut short: it claims %d triangles and has %d", count, room)
	}
	if count == 0 { // exporters that stream never go back to fill it in
		count = room
	}
	positions := make([][3]float32, 3*count)
	for i := range positions {
		corner := data[headerSize+i/3*facetSize+12+i%3*12:][:12]
		for k := range 3 {
			positions[i][k] = math.Float32frombits(binary.LittleEndian.Uint32(corner[4*k:]))
		}
	}
	return appendSolid(nil, "", positions)
}

// triangleSize is the memory that a triangle takes: three positions, normals and indices.
const triangleSize = 3 * (12 + 12 + 4)

func decodeText(data []byte, limits formats.Limits) (parts []mesh.Part, err error) {
	var (
		name      string
		positions [][3]float32
		ended     bool
		words     = scanner{rest: formats.Text(data), line: 1}
	)
	for word := words.next(); len(word) > 0; word = words.next() {
		is := func(keyword string) bool { return len(word) == len(keyword) && bytes.EqualFold(word, []byte(keyword)) }
		switch {
		case is("vertex"):
			var p [3]float32
			p, err = words.point()
			positions, ended = append(positions, p), false
		case is("endloop") && len(positions)%3 != 0:
			err = errNotTriangle
		case is("solid"):
			name = words.name()
		case is("endsolid"), is("end") && bytes.EqualFold(words.next(), []byte("solid")):
			words.name()
			parts, err = appendSolid(parts, name, positions)
			positions, ended, err = nil, true, errors.Join(err, limits.CheckNodes(len(parts)))
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", words.line, err)
		}
	}
	if !ended {
		return nil, errors.New(`the STL file is cut short: it has no "endsolid"`)
	}
	return parts, nil
}

// appendSolid makes a part of triangles that each have their own three positions.
func appendSolid(parts []mesh.Part, name string, positions [][3]float32) ([]mesh.Part, error) {
	if len(positions)%3 != 0 {
		return nil, errNotTriangle
	}
	if len(positions) == 0 {
		return parts, nil
	}
	m := mesh.Mesh{Positions: positions, Normals: make([][3]float32, len(positions)), Indices: make([]uint32, len(positions))}
	for i, p := range positions {
		if p[0]*0+p[1]*0+p[2]*0 != 0 {
			return nil, fmt.Errorf("triangle %d has a corner that is not a finite point", i/3+1)
		}
		if m.Indices[i] = uint32(i); i%3 == 0 {
			m.Normals[i] = mesh.FaceNormal(&positions[i], &positions[i+1], &positions[i+2])
		} else {
			m.Normals[i] = m.Normals[i-1]
		}
	}
	return append(parts, mesh.Part{Name: name, Mesh: m}), nil
}

// scanner splits text into words.
type scanner struct {
	rest []byte
	line int
}

func (s *scanner) next() []byte {
	text, start := s.rest, 0
	for ; start < len(text) && text[start] <= ' '; start++ {
		if text[start] == '\n' {
			s.line++
		}
	}
	end := start
	for end < len(text) && text[end] > ' ' {
		end++
	}
	s.rest = text[end:]
	return text[start:end]
}

// name takes the rest of the line.
func (s *scanner) name() string {
	end := bytes.IndexAny(s.rest, "\r\n")
	if end < 0 {
		end = len(s.rest)
	}
	name := s.rest[:end]
	s.rest = s.rest[end:]
	return string(bytes.TrimSpace(name))
}

func (s *scanner) point() (p [3]float32, err error) {
	for k := range p {
		word := s.next()
		v, err := strconv.ParseFloat(strings.Replace(string(word), ",", ".", 1), 32)
		if err != nil {
			return p, fmt.Errorf("%.40q is not a number", word)
		}
		p[k] = float32(v)
	}
	return p, nil
}
