package typedjson

import (
	"bytes"
	"encoding/json"

	"github.com/satchel/satchel/formats"
)

// TypeName returns the value of a JSON file's first field if that is a string
// called "type", and otherwise "". The file may be packed.
func TypeName(data []byte) string {
	if IsPacked(data) {
		root, _, _ := split(data) // a damaged file names nothing
		field, rest := cut(root.body)
		if first, _ := cut(rest); root.tag == tagObject && string(field.body) == "type" && first.tag == tagString {
			name, _ := first.unquoted()
			return string(name)
		}
		return ""
	}
	const head = 16 << 10 // room for a licence in a comment
	text := formats.Text(data[:min(len(data), head)])
	for _, token := range [...]string{"{", `"type"`, ":"} {
		var ok bool
		if text, ok = bytes.CutPrefix(skipBlank(text), []byte(token)); !ok {
			return ""
		}
	}
	if text = skipBlank(text); len(text) == 0 || text[0] != '"' {
		return ""
	}
	var name string
	_ = json.Unmarshal(text[:stringLength(text)], &name) // a broken string names nothing
	return name
}

// skipBlank drops leading white space and comments.
func skipBlank(text []byte) []byte {
	for {
		switch text = bytes.TrimLeft(text, " \t\r\n"); {
		case bytes.HasPrefix(text, []byte("//")):
			_, text, _ = bytes.Cut(text, []byte("\n"))
		case bytes.HasPrefix(text, []byte("/*")):
			_, text, _ = bytes.Cut(text[2:], []byte("*/"))
		default:
			return text
		}
	}
}

// stringLength measures the string that text starts with, quotes included.
func stringLength(text []byte) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}
