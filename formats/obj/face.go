package obj

import (
	"encoding/binary"
	"errors"
	"fmt"
)

func (p *parser) face(text []byte, i int) int {
	corners, start, sides := p.corners, len(p.corners), 0
	for ; ; sides++ {
		if i = skipSpace(text, i); endsValues(text[i]) {
			break
		}
		c, length := plainCorner((*[padding]byte)(text[i:]))
		if i += length; length == 0 {
			if c, i = p.corner(text, i); p.err != nil {
				return i
			}
		}
		if sides >= 3 {
			corners = append(corners, corners[start], corners[len(corners)-1])
		}
		corners = append(corners, c)
	}
	if sides > 3 {
		p.polygons = append(p.polygons, polygon{int32(start), int32(sides)})
	}
	if cutShort := p.last && i+1+padding == len(text); sides == 0 || sides < 3 && cutShort {
		p.err = errors.New("the face has fewer than three corners")
	}
	if sides >= 3 { // some exporters write a loose edge as a face
		p.corners = corners
	}
	return i
}

// plainCorner reads a corner whose numbers are positive and have at most eight
// digits, and returns its length. For any other it returns 0.
func plainCorner(text *[padding]byte) (c corner, length int) {
	word := binary.LittleEndian.Uint64(text[:])
	count := countDigits(word)
	if count == 0 {
		return c, 0
	}
	c.position, length = int32(digitsValue(word, count)), count
	// Many files give a vertex the same three numbers.
	same := uint(-8*count) & 63
	if text[count] == '/' && text[2*count+1] == '/' && text[3*count+2] <= ' ' && c.position != 0 &&
		((binary.LittleEndian.Uint64(text[count+1:])^word)|(binary.LittleEndian.Uint64(text[2*count+2:])^word))<<same == 0 {
		return corner{c.position, c.position, c.position}, 3*count + 2
	}
	if text[length] == '/' {
		word = binary.LittleEndian.Uint64(text[length+1:])
		if count = countDigits(word); count > 0 {
			c.uv = int32(digitsValue(word, count))
		}
		length += 1 + count
	}
	if text[length] == '/' {
		word = binary.LittleEndian.Uint64(text[length+1:])
		if count = countDigits(word); count > 0 {
			c.normal = int32(digitsValue(word, count))
		}
		length += 1 + count
	}
	if text[length] > ' ' || c.position == 0 {
		return c, 0
	}
	return c, length
}

// corner reads any corner.
func (p *parser) corner(text []byte, from int) (c corner, end int) {
	if c.position, end = index(text, from, len(p.positions)); text[end] == '/' {
		if c.uv, end = index(text, end+1, len(p.uvs)); text[end] == '/' {
			c.normal, end = index(text, end+1, len(p.normals))
		}
	}
	if c.position == 0 || text[end] > ' ' && text[end] != '#' {
		p.err = fmt.Errorf("%.40q is not a face's corner, such as 1, 1/2, 1//3 or 1/2/3", text[from:max(wordEnd(text, from), from+1)])
	}
	return c, end
}

// index reads one of a corner's numbers, given how many of its kind the chunk has so far.
// It stops short of what is not one.
func index(text []byte, i, count int) (int32, int) {
	start, negative := i, text[i] == '-'
	if negative || text[i] == '+' {
		i++
	}
	var value uint64
	for ; text[i]-'0' <= 9 && value < mostIndex; i++ {
		value = value*10 + uint64(text[i]-'0')
	}
	if value >= mostIndex || value == 0 && negative {
		return 0, start
	}
	if negative {
		return int32(count+1) - int32(value) - relativeBias, i
	}
	return int32(value), i
}
