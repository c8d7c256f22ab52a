package doctree

import (
	"bytes"
	"slices"

	"github.com/satchel/satchel/formats"
)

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
