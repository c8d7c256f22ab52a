package doctree

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/satchel/satchel/formats"
)

// deepest is how far values and elements may nest, as in encoding/json.
const deepest = 10_000

// IsXML reports whether a file starts as XML does.
func IsXML(data []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(formats.Text(data), " \t\r\n"), []byte("<"))
}

// XML parses a document. Only elements with no others inside keep their Text.
func XML(data []byte) (*Doc, error) {
	text, err := formats.ValidText(data)
	if err != nil {
		return nil, err
	}
	p := newXMLParser(string(text))
	p.builder = builders.Get().(*builder)
	for {
		token, err := p.decoder.RawToken()
		if start, ok := token.(xml.StartElement); ok {
			var root Node
			if root, err = p.element(start, 1); err == nil {
				return &Doc{Root: &root, text: p.text, builder: p.builder}, nil
			}
		}
		if errors.Is(err, io.EOF) {
			err = errors.New("the file ends too soon")
		} else if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			err = errors.New(syntax.Msg) // its line leaves out the text that was skipped
		}
		if err != nil {
			return nil, atOffset(p.text, p.offset(), fmt.Errorf("invalid XML: %w", err))
		}
	}
}

// RootName returns the name of an XML file's first element, or "".
func RootName(data []byte) string {
	const head = 16 << 10 // room for a licence in a comment
	if data = data[:min(len(data), head)]; !IsXML(data) {
		return ""
	}
	for p := newXMLParser(string(formats.Text(data))); ; {
		token, err := p.decoder.RawToken()
		if start, ok := token.(xml.StartElement); ok || err != nil {
			return start.Name.Local
		}
	}
}

type xmlParser struct {
	*builder
	text    string
	input   *strings.Reader
	decoder *xml.Decoder // given an io.ByteReader, it does not read ahead
}

func newXMLParser(text string) *xmlParser {
	p := &xmlParser{text: text, input: strings.NewReader(text)}
	p.decoder = xml.NewDecoder(p.input)
	// The text is UTF-8 by now, whatever it declares.
	p.decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	return p
}

func (p *xmlParser) offset() int { return len(p.text) - p.input.Len() }

func (p *xmlParser) element(start xml.StartElement, depth int) (Node, error) {
	n, first := Node{Name: start.Name.Local, Kind: Element, offset: uint32(p.offset())}, len(p.open)
	if depth > deepest {
		return n, errors.New("elements are nested too deeply")
	}
	for _, a := range start.Attr {
		p.open = append(p.open, Node{Name: a.Name.Local, Text: a.Value, Kind: String, offset: n.offset})
	}
	n.Text = p.skipBulk()
	var more []byte
	for isLeaf := true; ; {
		token, err := p.decoder.RawToken()
		if err != nil {
			return n, err
		}
		switch t := token.(type) {
		case xml.StartElement:
			child, err := p.element(t, depth+1)
			if err != nil {
				return n, err
			}
			p.open, isLeaf, n.Text, more = append(p.open, child), false, "", nil
		case xml.CharData:
			if isLeaf {
				more = append(more, t...)
			}
		case xml.EndElement:
			if t.Name.Local != n.Name {
				return n, fmt.Errorf("<%s> is closed by </%s>", n.Name, t.Name.Local)
			}
			n.Text, n.children = n.Text+string(more), p.close(first)
			return n, nil
		}
	}
}

// skipBulk takes text that needs no decoding straight from the file, since
// encoding/xml would go through a layer of tiles byte by byte.
func (p *xmlParser) skipBulk() string {
	at := p.offset()
	text, _, _ := strings.Cut(p.text[at:], "<")
	if p.text[at-2] == '/' || strings.Contains(text, "&") {
		return ""
	}
	_, _ = p.input.Seek(int64(len(text)), io.SeekCurrent) // it is within the text
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}
