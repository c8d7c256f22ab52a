package obj

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// corner is a face's position, UV and normal numbers. They count from 1, and 0 means none.
type corner struct{ position, uv, normal int32 }

// A chunk does not know how many vertices come before it. So it stores a number
// that counts backwards as one from its own start, less this bias.
const (
	relativeBias = 1 << 30
	mostIndex    = 1 << 29
)

// polygon is a face of more than three corners, stored for now as a fan.
type polygon struct{ start, sides int32 }

// statement is one that changes the faces from corners[at] on, or names libraries.
type statement struct {
	keyword, value string
	at             int
}

// chunk is what a piece of the file says.
type chunk struct {
	positions, normals [][3]float32
	uvs                [][2]float32
	colors             [][4]float32 // may be shorter than positions
	corners            []corner     // three for each triangle
	polygons           []polygon
	statements         []statement
	lacksNormals       bool // set by resolve

	lines int // in all, or before the one that has err
	err   error
}

func (c *chunk) size() int64 {
	return int64(12*(len(c.positions)+len(c.normals)+len(c.corners)) + 8*len(c.uvs) + 16*len(c.colors) + 48*len(c.statements))
}

// parser holds memory that is reused from one chunk to the next.
type parser struct {
	text []byte // ends with a line end
	last bool   // text is the end of the file, with a line end added
	chunk
}

var white = [4]float32{1, 1, 1, 1}

func isLineEnd(b byte) bool  { return b == '\n' || b == '\r' }
func endsValues(b byte) bool { return isLineEnd(b) || b == '#' }

func skipSpace(text []byte, i int) int {
	for text[i] == ' ' || text[i] == '\t' || text[i] == joined {
		i++
	}
	return i
}

func wordEnd(text []byte, i int) int {
	for text[i] > ' ' {
		i++
	}
	return i
}

func lineEnd(text []byte, i int) int {
	for !isLineEnd(text[i]) {
		i++
	}
	return i
}

// countLines counts line ends of any one kind.
func countLines(text []byte) int {
	if n := bytes.Count(text, []byte{'\n'}); n > 0 {
		return n
	}
	return bytes.Count(text, []byte{'\r'})
}

func (p *parser) parse() chunk {
	p.chunk = chunk{
		positions: p.positions[:0], normals: p.normals[:0], uvs: p.uvs[:0], colors: p.colors[:0],
		corners: p.corners[:0], polygons: p.polygons[:0], lines: countLines(p.text),
	}
	joinLines(p.text)
	text, end := p.text, len(p.text)
	text = append(text, make([]byte, padding)...)
	for i := 0; i < end; i++ {
		start := i
		if i = p.statement(text, skipSpace(text, i)); p.err != nil {
			before := text[:start]
			return chunk{err: p.err, lines: countLines(before) + bytes.Count(before, []byte{joined})}
		}
		if text[i] != '\n' {
			if i = lineEnd(text, i); text[i] == '\r' && text[i+1] == '\n' {
				i++
			}
		}
	}
	c := p.chunk
	c.positions, c.normals, c.uvs, c.colors = slices.Clone(c.positions), slices.Clone(c.normals), slices.Clone(c.uvs), slices.Clone(c.colors)
	c.corners, c.polygons = slices.Clone(c.corners), slices.Clone(c.polygons)
	return c
}

// statement reads the statement at text[i], and returns a place in it or at its end.
func (p *parser) statement(text []byte, i int) int {
	var values [7]float32
	end := wordEnd(text, i)
	if text[end] == 0 && text[i] != '#' {
		p.err = errors.New("this is not the text of an OBJ file; if it should be, save it as UTF-8")
		return end
	}
	switch keyword := text[i:end]; string(keyword) {
	case "f", "fo":
		return p.face(text, end)
	case "v":
		n, end := p.numbers(text, end, &values, 3)
		if sum := values[0] + values[1] + values[2]; sum != sum {
			p.err = errors.New("the vertex is not a finite point")
		}
		if n >= 6 {
			p.color(&values, n)
		}
		p.positions = append(p.positions, [3]float32{values[0], values[1], values[2]})
		return end
	case "vt":
		_, end = p.numbers(text, end, &values, 1)
		p.uvs = append(p.uvs, [2]float32{orZero(values[0]), 1 - orZero(values[1])})
	case "vn":
		_, end = p.numbers(text, end, &values, 3)
		p.normals = append(p.normals, [3]float32{orZero(values[0]), orZero(values[1]), orZero(values[2])})
	case "o", "g", "s", "usemtl", "mtllib":
		value := strings.ReplaceAll(string(text[end:lineEnd(text, end)]), string(joined), " ")
		p.statements = append(p.statements, statement{string(keyword), strings.TrimSpace(value), len(p.corners)})
	case "surf":
		p.err = errors.New("free-form surfaces (NURBS) are not supported; export the model as polygons")
	}
	return end
}

// orZero replaces NaN, which exporters write for the normals and UVs of faces without area.
func orZero(v float32) float32 {
	if v != v {
		return 0
	}
	return v
}

func (p *parser) color(values *[7]float32, n int) {
	for len(p.colors) < len(p.positions) {
		p.colors = append(p.colors, white)
	}
	color := white
	for k, v := range values[3:min(n, len(values))] {
		color[k] = orZero(v)
	}
	p.colors = append(p.colors, color)
}

// numbers reads the rest of a line into values, and returns how many numbers it has.
func (p *parser) numbers(text []byte, i int, values *[7]float32, least int) (n, end int) {
	for ; ; n++ {
		if i = skipSpace(text, i); endsValues(text[i]) {
			break
		}
		v, end := fastFloat(text, i)
		if end < 0 {
			end = wordEnd(text, i)
			if hash := bytes.IndexByte(text[i:end], '#'); hash > 0 && text[i+hash-1] != '.' {
				end = i + hash
			}
			var ok bool
			if v, ok = slowFloat(string(text[i:end])); !ok {
				p.err = fmt.Errorf("%.40q is not a number", text[i:max(end, i+1)])
				return n, i
			}
		}
		if i = end; n < len(values) {
			values[n] = v
		}
	}
	if n < least {
		p.err = fmt.Errorf("there are %d numbers, and there should be at least %d", n, least)
	}
	return n, i
}
