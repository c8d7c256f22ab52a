package typedjson

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"github.com/satchel/satchel/formats"
)

// Pack returns the packed form of any JSON that [formats.UnmarshalJSON] takes.
func Pack(data []byte) ([]byte, error) {
	// This is the text from its first token on, with comments and trailing commas made spaces.
	var standard json.RawMessage
	if err := formats.UnmarshalJSON(data, &standard); err != nil {
		return nil, err
	}
	text := formats.Text(data)
	source := data
	if !bytes.HasSuffix(data, text) {
		source = text
	}
	p := packer{text: standard, source: source, start: len(source) - len(skipBlank(text))}
	p.out = append(append(make([]byte, 0, len(data)+64), magic...), version)
	p.value()
	p.layout.add(source[p.gapStart:])
	p.layout.flush()
	return appendSized(p.out, tagLayout, p.layout.runs), nil
}

func appendSized(to []byte, tag byte, body []byte) []byte {
	return append(le.AppendUint64(append(to, tag), uint64(len(body))), body...)
}

// packer walks text, which is known to be valid.
type packer struct {
	text []byte
	at   int
	out  []byte

	source   []byte // text[i] stands for source[start+i]
	start    int
	gapStart int // in source
	layout   layoutWriter
}

func isGap(c byte) bool { return c <= ' ' || c == ',' || c == ':' }

// peek returns the next token's first byte.
func (p *packer) peek() byte {
	for isGap(p.text[p.at]) {
		p.at++
	}
	return p.text[p.at]
}

func (p *packer) token() []byte {
	first := p.peek()
	end := p.at + 1
	switch first {
	case '"':
		end = p.at + stringLength(p.text[p.at:])
	case '[', ']', '{', '}':
	default:
		for end < len(p.text) && !isGap(p.text[end]) && p.text[end] != ']' && p.text[end] != '}' {
			end++
		}
	}
	token := p.text[p.at:end]
	p.layout.add(p.source[p.gapStart : p.start+p.at])
	p.at, p.gapStart = end, p.start+end
	return token
}

func (p *packer) scalar(tag byte, body []byte) {
	p.out = append(binary.AppendUvarint(append(p.out, tag), uint64(len(body))), body...)
}

func (p *packer) value() {
	switch token := p.token(); token[0] {
	case '"':
		p.scalar(tagString, token[1:len(token)-1])
	case '[', '{':
		head := len(p.out)
		p.out = appendSized(p.out, token[0], nil)
		var spelling []byte
		if token[0] == '[' {
			p.out[head], spelling = p.numbers()
		}
		for p.peek() != ']' && p.peek() != '}' {
			p.value()
		}
		p.token()
		if tag, body := p.out[head], p.out[head+9:]; plainWidth(tag) > 0 && len(body) >= fewestInPlanes*plainWidth(tag) {
			p.out[head] = tagPlanes
			p.out = appendPlanes(p.out[:head+9], numbers{tag: tag, body: body, length: len(body) / plainWidth(tag)})
		}
		le.PutUint64(p.out[head+1:], uint64(len(p.out)-head-9))
		if spelling != nil {
			p.out = appendSized(p.out, tagSpelling, spelling)
		}
	default:
		p.scalar(tagLiteral, token)
	}
}

// numbers packs an array's elements in the narrowest form that holds them
// all. If none does, it leaves them unread.
func (p *packer) numbers() (tag byte, spelling []byte) {
	if c := p.peek(); c != '-' && (c < '0' || c > '9') {
		return tagArray, nil
	}
	before := *p
	for _, tag := range [...]byte{tagInt32, tagInt64} {
		if p.integers(tag) {
			return tag, nil
		}
		*p = before
	}
	if spelling = p.floats(); spelling != nil {
		return tagFloat64, spelling
	}
	*p = before
	return tagArray, nil
}

func (p *packer) integers(tag byte) bool {
	for p.peek() != ']' {
		switch n, ok := parseInt(p.token()); {
		case !ok || tag == tagInt32 && n != int64(int32(n)):
			return false
		case tag == tagInt32:
			p.out = le.AppendUint32(p.out, uint32(n))
		default:
			p.out = le.AppendUint64(p.out, uint64(n))
		}
	}
	return true
}

// parseInt refuses "-0", which no integer spells.
func parseInt(token []byte) (int64, bool) {
	for _, c := range token {
		if c != '-' && (c < '0' || c > '9') {
			return 0, false // spares ParseInt making an error
		}
	}
	n, err := strconv.ParseInt(string(token), 10, 64)
	return n, err == nil && string(token) != "-0"
}

func (p *packer) floats() (spelling []byte) {
	var texts []byte
	decimals := shortest
	for p.peek() != ']' {
		token := string(p.token())
		f, err := strconv.ParseFloat(token, 64)
		if err != nil {
			return nil
		}
		decimals = spell(token, f, decimals)
		if decimals == spelledOut {
			texts = append(append(texts, token...), ',')
		}
		p.out, spelling = le.AppendUint64(p.out, math.Float64bits(f)), append(spelling, byte(decimals))
	}
	return append(spelling, texts...)
}

// spell returns the spelling that prints f as token. It prefers the previous one, as runs compress.
func spell(token string, f float64, previous int) int {
	_, fraction, _ := strings.Cut(token, ".")
	if len(fraction) >= shortest || strings.ContainsAny(token, "eE") {
		return spelledOut
	}
	const alwaysExact = 15 // digits that survive a float64
	var scratch [32]byte
	for _, spelling := range [...]int{previous, shortest, len(fraction)} {
		switch {
		case spelling != shortest && spelling != len(fraction), spelling == shortest && strings.HasSuffix(fraction, "0"):
		case len(token) <= alwaysExact || string(appendFloat(scratch[:0], f, byte(spelling))) == token:
			return spelling
		}
	}
	return spelledOut
}
