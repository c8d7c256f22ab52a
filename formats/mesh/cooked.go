package mesh

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"unsafe"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/parallel"
)

// docs/cooked-mesh.md specifies this form.
const (
	cookedMagic   = "\x89MSH"
	cookedVersion = 1
)

// The optional attributes, as bits of a part's header.
const (
	hasNormals = 1 << iota
	hasTangents
	hasUVs
	hasColors
	hasAll = 1<<iota - 1
)

var errCutShort = errors.New("the cooked mesh is cut short")

// IsCooked reports whether data starts like the cooked form.
func IsCooked(data []byte) bool { return bytes.HasPrefix(data, []byte(cookedMagic)) }

// EncodeCooked returns m, without loss, in a form that compresses well and
// decodes fast. [Decode] computes any normals and tangents that m lacks.
func EncodeCooked(m *Model) []byte {
	le := binary.LittleEndian
	out := le.AppendUint32([]byte(cookedMagic), cookedVersion)
	text := func(s string) { out = append(le.AppendUint32(out, uint32(len(s))), s...) }
	out = le.AppendUint32(out, uint32(len(m.Libraries)))
	for _, name := range m.Libraries {
		text(name)
	}
	out = le.AppendUint32(out, uint32(len(m.Parts)))
	var size int64
	for i := range m.Parts {
		p := &m.Parts[i]
		text(p.Name)
		text(p.Material)
		var has int
		for bit, n := range []int{len(p.Normals), len(p.Tangents), len(p.UVs), len(p.Colors)} {
			has |= min(n, 1) << bit
		}
		for _, n := range []int{has, len(p.Positions), len(p.Indices)} {
			out = le.AppendUint32(out, uint32(n))
		}
		size += p.Size()
	}
	header := (len(out) + 3) &^ 3
	out = append(out, make([]byte, int64(header-len(out))+size)...)
	all := segments(m, out[header:])
	_ = parallel.For(len(all), func(i int) error {
		all[i].encode()
		return nil
	})
	return out
}

// DecodeCooked is the inverse of [EncodeCooked]. It does not keep data.
func DecodeCooked(data []byte, limits formats.Limits) (*Model, error) {
	return decodeInPlace(alignedCopy(data), limits)
}

func alignedCopy(data []byte) []byte {
	words := make([]uint32, len(data)/4+1)
	return append(unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), len(data))[:0], data...)
}

// decodeInPlace turns data's memory into the model's. Touching as much fresh
// memory again would take longer than the decoding does.
func decodeInPlace(data []byte, limits formats.Limits) (*Model, error) {
	if uintptr(unsafe.Pointer(unsafe.SliceData(data)))%4 != 0 {
		data = alignedCopy(data)
	}
	r := &cookedReader{rest: data}
	m := &Model{Libraries: r.libraries()}
	count := r.count(5 * 4)
	if err := errors.Join(r.err, limits.CheckNodes(count), limits.CheckBytes(int64(len(data)))); err != nil {
		return nil, err
	}
	m.Parts = make([]Part, count)
	shapes := make([]shape, count)
	var size int64
	for i := range m.Parts {
		m.Parts[i].Name, m.Parts[i].Material = r.text(), r.text()
		s := shape{has: r.number(), vertices: r.count(12), indices: r.count(4)}
		if s.has > hasAll || s.indices%3 != 0 {
			return nil, fmt.Errorf("part %d of the cooked mesh has a damaged header", i)
		}
		shapes[i] = s
		size += s.size()
	}
	if r.err != nil {
		return nil, r.err
	}
	body := r.rest[min((len(r.rest)-len(data))&3, len(r.rest)):] // past the padding
	if size != int64(len(body)) {
		return nil, fmt.Errorf("the cooked mesh has %d bytes of geometry, not the %d that it claims", len(body), size)
	}
	layOut(m.Parts, shapes, body)
	all := segments(m, body)
	err := parallel.For(len(all), func(i int) error {
		if most := all[i].decode(); all[i].indexes != nil && int64(most) >= int64(len(all[i].indexes.Positions)) {
			return errors.New("the cooked mesh has an index past its vertices")
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}

// CookedLibraries returns the Libraries of a cooked model, without decoding the rest.
func CookedLibraries(data []byte) ([]string, error) {
	r := &cookedReader{rest: data}
	return r.libraries(), r.err
}

// shape is the counts in a part's header.
type shape struct {
	has               uint32
	vertices, indices int
}

func (s shape) length(attribute uint32) int {
	if s.has&attribute == 0 {
		return 0
	}
	return s.vertices
}

func (s shape) size() int64 {
	n := func(attribute uint32) int64 { return int64(s.length(attribute)) }
	return 4*int64(s.indices) + 12*int64(s.vertices) + 12*n(hasNormals) + 16*n(hasTangents) + 8*n(hasUVs) + 16*n(hasColors)
}

// layOut points the parts' slices into body, in the order of [segments].
func layOut(parts []Part, shapes []shape, body []byte) {
	for _, place := range []func(*Mesh, shape){
		func(m *Mesh, s shape) { m.Indices = take[uint32](&body, s.indices) },
		func(m *Mesh, s shape) { m.Positions = take[[3]float32](&body, s.vertices) },
		func(m *Mesh, s shape) { m.Normals = take[[3]float32](&body, s.length(hasNormals)) },
		func(m *Mesh, s shape) { m.Tangents = take[[4]float32](&body, s.length(hasTangents)) },
		func(m *Mesh, s shape) { m.UVs = take[[2]float32](&body, s.length(hasUVs)) },
		func(m *Mesh, s shape) { m.Colors = take[[4]float32](&body, s.length(hasColors)) },
	} {
		for i, s := range shapes {
			place(&parts[i].Mesh, s)
		}
	}
}

// take cuts n values off the front of body. It gives nil for none.
func take[T uint32 | [2]float32 | [3]float32 | [4]float32](body *[]byte, n int) []T {
	if n == 0 {
		return nil
	}
	first := (*T)(unsafe.Pointer(&(*body)[0]))
	*body = (*body)[n*int(unsafe.Sizeof(*first)):]
	return unsafe.Slice(first, n)
}

// cookedReader reads a header. After an error it gives zeros.
type cookedReader struct {
	rest []byte
	err  error
}

func (r *cookedReader) fail(err error) {
	if r.rest = nil; r.err == nil {
		r.err = err
	}
}

func (r *cookedReader) number() uint32 {
	if len(r.rest) < 4 {
		r.fail(errCutShort)
		return 0
	}
	n := binary.LittleEndian.Uint32(r.rest)
	r.rest = r.rest[4:]
	return n
}

// count reads a number of things that each take at least size of the bytes to come.
func (r *cookedReader) count(size int64) int {
	n := int64(r.number())
	if n*size > int64(len(r.rest)) {
		r.fail(errCutShort)
		return 0
	}
	return int(n)
}

func (r *cookedReader) text() string {
	n := r.count(1)
	s := string(r.rest[:n])
	r.rest = r.rest[n:]
	return s
}

func (r *cookedReader) libraries() []string {
	if !IsCooked(r.rest) {
		r.fail(errors.New("not a cooked mesh"))
	}
	r.number()
	if version := r.number(); version != cookedVersion {
		r.fail(fmt.Errorf("the cooked mesh has version %d, and this Satchel reads %d; a newer one may read it", version, cookedVersion))
	}
	var names []string
	for range r.count(4) {
		names = append(names, r.text())
	}
	return names
}
