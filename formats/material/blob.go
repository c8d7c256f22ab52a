package material

import (
	"encoding/binary"
	"math"

	"github.com/satchel/satchel/internal/sized"
)

var le = binary.LittleEndian

// The codes that start a MATERIAL's parameters.
const (
	uniformCode = 1
	textureCode = 3
)

// DecodePipeline reads a SHADER blob, and reports whether it is one.
func DecodePipeline(blob []byte) (*Pipeline, bool) {
	statesAt := max(len(blob)-16, 0)
	layout, ok := sized.Whole(blob[:statesAt], 4)
	rest := blob[statesAt:]
	if !ok || Comparison(le.Uint32(rest[12:])) > Untested {
		return nil, false
	}
	p := &Pipeline{States: DefaultStates()}
	p.States.Order, p.States.DepthWrite, p.States.DepthTest = le.Uint64(rest), rest[8] != 0, Comparison(le.Uint32(rest[12:]))
	for ; len(layout) > 0; layout = layout[4:] {
		input := Input(le.Uint32(layout))
		if input < VertexUniforms || input > FragmentTexture {
			return nil, false
		}
		p.States.Layout = append(p.States.Layout, input)
	}
	return p, true
}

// Blob returns p as the database stores it.
func (p *Pipeline) Blob() []byte {
	var layout []byte
	for _, input := range p.States.Layout {
		layout = le.AppendUint32(layout, uint32(input))
	}
	var write uint32 // one byte, and three of padding
	if p.States.DepthWrite {
		write = 1
	}
	return le.AppendUint32(le.AppendUint32(le.AppendUint64(sized.Append(nil, layout), p.States.Order), write), uint32(p.States.DepthTest))
}

// DecodeInstance reads a MATERIAL blob, and reports whether it is one.
func DecodeInstance(blob []byte) (*Instance, bool) {
	data, rest, ok := sized.Cut(blob, 4)
	spans, hasSpans := sized.Whole(rest, 16)
	if !ok || !hasSpans {
		return nil, false
	}
	m := &Instance{}
	for ; len(spans) > 0; spans = spans[16:] {
		offset, length := le.Uint64(spans), le.Uint64(spans[8:])
		if offset > uint64(len(data)) || length > uint64(len(data))-offset || length < 8 {
			return nil, false
		}
		var p Parameter
		switch code, body := le.Uint32(data[offset:]), data[offset+4:offset+length]; {
		case code == textureCode && len(body) == 8:
			p.ID = le.Uint64(body)
		case code == uniformCode && len(body) <= 16 && len(body)%4 == 0:
			for ; len(body) > 0; body = body[4:] {
				p.Values = append(p.Values, math.Float32frombits(le.Uint32(body)))
			}
		default:
			return nil, false
		}
		m.Parameters = append(m.Parameters, p)
	}
	return m, true
}

// Blob returns i as the database stores it, with each texture as its ID.
func (i *Instance) Blob() []byte {
	var data, spans []byte
	for _, p := range i.Parameters {
		start := len(data)
		if p.Values == nil {
			data = le.AppendUint64(le.AppendUint32(data, textureCode), p.ID)
		} else {
			data = le.AppendUint32(data, uniformCode)
		}
		for _, v := range p.Values {
			data = le.AppendUint32(data, math.Float32bits(v))
		}
		spans = le.AppendUint64(le.AppendUint64(spans, uint64(start)), uint64(len(data)-start))
	}
	return sized.Append(sized.Append(nil, data), spans)
}

// TextureIDs lists the textures' IDs, each once, in order of first use.
func (i *Instance) TextureIDs() (ids []uint64) {
	seen := map[uint64]bool{}
	for _, p := range i.Parameters {
		if p.Values == nil && !seen[p.ID] {
			ids, seen[p.ID] = append(ids, p.ID), true
		}
	}
	return ids
}
