package mesh

import (
	"slices"
	"unsafe"
)

// segmentWords is the most words in a segment. It is a multiple of every
// stride, and makes a plane span whole zstd blocks, so that noisy planes are
// stored as they are and cost only a copy.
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

func (s *segment) decode() {
	words, n := s.words, len(s.words)
	p0, p1, p2, p3 := s.planes[:n], s.planes[n:][:n], s.planes[2*n:][:n], s.planes[3*n:][:n]
	for i := range words {
		w := uint32(p0[i]) | uint32(p1[i])<<8 | uint32(p2[i])<<16 | uint32(p3[i])<<24
		words[i] = w>>1 ^ -(w & 1)
	}
	later := words[min(s.stride, n):]
	for i, w := range words[:len(later)] {
		later[i] += w
	}
}
