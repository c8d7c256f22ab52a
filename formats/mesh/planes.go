package mesh

import (
	"slices"
	"sync"
	"unsafe"
)

// segmentWords is the most words in a segment. It is a multiple of every stride,
// and makes a plane as long as a zstd block, so that each is coded by its own statistics.
const segmentWords = 3 << 17

// stream is one slice of a mesh, as 32-bit words.
type stream struct {
	words  []uint32
	stride int // words in a vertex or a triangle
}

func (m *Mesh) streams() [6]stream {
	return [...]stream{
		{m.Indices, 3}, streamOf(m.Positions), streamOf(m.Normals), streamOf(m.Tangents), streamOf(m.UVs), streamOf(m.Colors),
	}
}

func streamOf[T [2]float32 | [3]float32 | [4]float32](s []T) stream {
	var vertex T
	return stream{unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*len(vertex)), len(vertex)}
}

// segment pairs a piece of a stream with its four byte planes. They hold each
// word's difference from the one a stride before, so the upper ones are mostly zero.
type segment struct {
	stream
	planes  []byte
	indexes *Mesh // if the words are its indices
}

// segments lays m's streams over body, in the order of the cooked form.
func segments(m *Model, body []byte) []segment {
	var all []segment
	for kind := range len(new(Mesh).streams()) {
		for i := range m.Parts {
			s := m.Parts[i].streams()[kind]
			for words := range slices.Chunk(s.words, segmentWords) {
				next := segment{stream: stream{words, s.stride}, planes: body[:4*len(words)]}
				if kind == 0 {
					next.indexes = &m.Parts[i].Mesh
				}
				all, body = append(all, next), body[4*len(words):]
			}
		}
	}
	return all
}

func (s *segment) encode() {
	n := len(s.words)
	for i, w := range s.words {
		if i >= s.stride {
			w -= s.words[i-s.stride]
		}
		w = w<<1 ^ uint32(int32(w)>>31)
		s.planes[i], s.planes[n+i], s.planes[2*n+i], s.planes[3*n+i] = byte(w), byte(w>>8), byte(w>>16), byte(w>>24)
	}
}

var scratches = sync.Pool{New: func() any { return new([]uint32) }}

// decode fills words, which may be the planes' own memory. If they are indices, it returns the largest.
func (s *segment) decode() (most uint32) {
	scratch := scratches.Get().(*[]uint32)
	defer scratches.Put(scratch)
	*scratch = slices.Grow((*scratch)[:0], len(s.words))
	differences := (*scratch)[:len(s.words)]
	joinPlanes(differences, s.planes, joinVector(differences, s.planes))

	// A loop for each stride keeps the sums in registers.
	var a, b, c, d uint32
	words := s.words[:len(differences)]
	switch s.stride {
	case 2:
		for i := 0; i < len(words)-1; i += 2 {
			a, b = a+differences[i], b+differences[i+1]
			words[i], words[i+1] = a, b
		}
	case 3:
		for i := 0; i < len(words)-2; i += 3 {
			a, b, c = a+differences[i], b+differences[i+1], c+differences[i+2]
			words[i], words[i+1], words[i+2], most = a, b, c, max(most, max(a, b, c))
		}
	case 4:
		for i := 0; i < len(words)-3; i += 4 {
			a, b, c, d = a+differences[i], b+differences[i+1], c+differences[i+2], d+differences[i+3]
			words[i], words[i+1], words[i+2], words[i+3] = a, b, c, d
		}
	}
	return most
}

// joinPlanes puts differences together again, from the given one on.
func joinPlanes(differences []uint32, planes []byte, from int) {
	n := len(differences)
	p0, p1, p2, p3 := planes[:n], planes[n:][:n], planes[2*n:][:n], planes[3*n:][:n]
	for i := from; i < n; i++ {
		w := uint32(p0[i]) | uint32(p1[i])<<8 | uint32(p2[i])<<16 | uint32(p3[i])<<24
		differences[i] = w>>1 ^ -(w & 1)
	}
}
