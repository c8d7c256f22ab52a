package doctree

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"

	"github.com/satchel/satchel/formats"
)

// JSON parses what [formats.UnmarshalJSON] takes.
func JSON(data []byte) (*Doc, error) {
	text, err := formats.ValidText(data)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, errors.New("the file is empty")
	}
	if doc := standardJSON(string(text)); doc != nil {
		return doc, nil
	}
	if err := formats.UnmarshalJSON(text, new(json.RawMessage)); err != nil {
		return nil, err
	}
	if doc := standardJSON(string(formats.StandardJSON(text))); doc != nil {
		return doc, nil
	}
	return nil, errors.New("invalid JSON")
}

// standardJSON returns nil for what [json.Valid] refuses, and leaves the explaining to that package.
func standardJSON(text string) *Doc {
	p := parser{builder: builders.Get().(*builder), text: text}
	root, ok := p.value(1)
	if !ok || p.next() != 0 || p.at < len(text) {
		return nil
	}
	return &Doc{Root: &root, text: text, builder: p.builder}
}

// parser's methods report whether what they read was valid.
type parser struct {
	*builder
	text string
	at   int
}

// next moves past white space, and returns the byte after it, or 0 at the end.
func (p *parser) next() byte {
	for ; p.at < len(p.text); p.at++ {
		if c := p.text[p.at]; c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

// take moves past c if that is the very next byte.
func (p *parser) take(c byte) bool {
	if p.at == len(p.text) || p.text[p.at] != c {
		return false
	}
	p.at++
	return true
}

func (p *parser) token(c byte) bool { return p.next() == c && p.take(c) }

func (p *parser) value(depth int) (n Node, ok bool) {
	first := p.next()
	start := p.at
	n.offset = uint32(start)
	switch first {
	case '"':
		n.Kind = String
		n.Text, ok = p.quoted()
		return n, ok
	case '{':
		n.Kind = Object
		n.children, ok = p.members('}', depth)
		return n, ok
	case '[':
		// An array of numbers may be a map's million tiles: it stays text until its items are wanted.
		if n.Kind, ok = Array, depth <= deepest && p.numbers(); !ok {
			p.at = start
			n.children, ok = p.members(']', depth)
		}
	case 't':
		n.Kind, ok = Bool, p.word("true")
	case 'f':
		n.Kind, ok = Bool, p.word("false")
	case 'n':
		n.Kind, ok = Null, p.word("null")
	default:
		n.Kind, ok = Number, p.number()
	}
	if n.Text = p.text[start:p.at]; ok && n.Kind == Array {
		n.Text = n.Text[1 : len(n.Text)-1]
	}
	return n, ok
}

func (p *parser) members(end byte, depth int) ([]Node, bool) {
	if depth > deepest {
		return nil, false
	}
	start := len(p.open)
	for p.at++; !p.token(end); {
		name, ok := "", len(p.open) == start || p.token(',')
		if ok && end == '}' {
			name, ok = p.quoted()
			ok = ok && p.token(':')
		}
		if !ok {
			return nil, false
		}
		child, ok := p.value(depth + 1)
		if !ok {
			return nil, false
		}
		child.Name = name
		p.open = append(p.open, child)
	}
	return p.close(start), true
}

func (p *parser) numbers() bool {
	for p.at++; p.next() != 0 && p.number(); {
		if !p.token(',') {
			return p.take(']')
		}
	}
	return false
}

func (n *Node) flatItems() []Node {
	p, items := parser{text: n.Text}, make([]Node, strings.Count(n.Text, ",")+1)
	for i := range items {
		items[i], _ = p.value(1)
		p.token(',')
		items[i].offset += n.offset + 1
	}
	return items
}

func (p *parser) word(w string) bool {
	rest, ok := strings.CutPrefix(p.text[p.at:], w)
	p.at = len(p.text) - len(rest)
	return ok
}

func (p *parser) number() bool {
	p.take('-')
	if !p.take('0') && !p.digits() || p.take('.') && !p.digits() {
		return false
	}
	if !p.take('e') && !p.take('E') {
		return true
	}
	_ = p.take('+') || p.take('-')
	return p.digits()
}

func (p *parser) digits() bool {
	start := p.at
	for p.at < len(p.text) && p.text[p.at]-'0' <= 9 {
		p.at++
	}
	return p.at > start
}

func (p *parser) quoted() (string, bool) {
	if !p.token('"') {
		return "", false
	}
	start, escaped := p.at, false
	for i, text := start, p.text; i < len(text) && text[i] >= ' '; i++ {
		switch text[i] {
		case '\\':
			i, escaped = i+1, true
		case '"':
			if p.at = i + 1; !escaped {
				return text[start:i], true
			}
			var plain string
			err := json.Unmarshal([]byte(text[start-1:p.at]), &plain)
			return plain, err == nil
		}
	}
	return "", false
}
