package doctree

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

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
	if !json.Valid(text) {
		if err := formats.UnmarshalJSON(text, new(json.RawMessage)); err != nil {
			return nil, err
		}
		// Comments become spaces, so lines keep their numbers.
		if text, err = hujson.Standardize(append(bytes.Clone(text), '\n')); err != nil {
			return nil, err
		}
	}
	p := parser{text: string(text)}
	root := p.value()
	return &Doc{Root: &root, text: p.text}, nil
}

// parser walks JSON that is known to be valid.
type parser struct {
	builder
	text string
	at   int
}

// next moves to the next value, name or closing bracket, and returns its first byte.
func (p *parser) next() byte {
	for ; p.at < len(p.text); p.at++ {
		if c := p.text[p.at]; c > ' ' && c != ',' && c != ':' {
			return c
		}
	}
	return ']'
}

func (p *parser) value() Node {
	first := p.next()
	n := Node{offset: p.at, Kind: Number}
	switch first {
	case '"':
		n.Kind, n.Text = String, p.quoted()
		return n
	case '{', '[':
		p.container(&n, first == '{')
		return n
	case 't', 'f':
		n.Kind = Bool
	case 'n':
		n.Kind = Null
	}
	for p.at < len(p.text) && p.text[p.at] > ' ' && p.text[p.at] != ',' && p.text[p.at] != ']' && p.text[p.at] != '}' {
		p.at++
	}
	n.Text = p.text[n.offset:p.at]
	return n
}

func (p *parser) container(n *Node, isObject bool) {
	p.at++
	if isObject {
		n.Kind, n.children = Object, p.members(true)
	} else {
		// An array of plain numbers may be a map's million tiles: it stays text until its items are wanted.
		if end := p.at + strings.IndexAny(p.text[p.at:], `[]{"`); p.text[end] == ']' {
			p.at = end
		} else {
			n.children = p.members(false)
		}
		n.Kind, n.Text = Array, p.text[n.offset+1:p.at]
	}
	p.at++
}

// members reads up to the closing bracket.
func (p *parser) members(named bool) []Node {
	start := len(p.open)
	for c := p.next(); c != ']' && c != '}'; c = p.next() {
		name := ""
		if named {
			name = p.quoted()
		}
		child := p.value()
		child.Name = name
		p.open = append(p.open, child)
	}
	return p.close(start)
}

func (n *Node) flatItems() []Node {
	p := parser{text: n.Text}
	items := make([]Node, 0, strings.Count(n.Text, ",")+1)
	for p.next() != ']' {
		item := p.value()
		item.offset += n.offset + 1
		items = append(items, item)
	}
	return items
}

func (p *parser) quoted() string {
	start, escaped := p.at, false
	for p.at++; p.text[p.at] != '"'; p.at++ {
		if p.text[p.at] == '\\' {
			p.at++
			escaped = true
		}
	}
	p.at++
	if !escaped {
		return p.text[start+1 : p.at-1]
	}
	var s string
	_ = json.Unmarshal([]byte(p.text[start:p.at]), &s) // it is valid
	return s
}

// Mentions reports whether a JSON file has the given string anywhere.
func Mentions(data []byte, s string) bool {
	return bytes.Contains(formats.Text(data), []byte(`"`+s+`"`))
}

// HasKeys reports whether data looks like a JSON object with all the given
// members. It is quick, and does not check that data is valid.
func HasKeys(data []byte, keys ...string) bool {
	text := formats.Text(data)
	if slices.ContainsFunc(keys, func(key string) bool { return !Mentions(text, key) }) {
		return false
	}
	var last []byte // the latest string
	found, depth := 0, 0
	for i := 0; i < len(text) && found != 1<<len(keys)-1; i++ {
		switch text[i] {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case '"':
			start := i + 1
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
			last = text[start:min(i, len(text))]
		case ':':
			if depth != 1 {
				continue
			}
			if k := slices.Index(keys, string(last)); k >= 0 {
				found |= 1 << k
			}
		case '/':
			end := "\n"
			if bytes.HasPrefix(text[i:], []byte("/*")) {
				end = "*/"
			}
			comment, _, _ := bytes.Cut(text[i:], []byte(end))
			i += len(comment) + len(end) - 1
		}
	}
	return found == 1<<len(keys)-1
}
