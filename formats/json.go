package formats

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// UnmarshalJSON is [json.Unmarshal] for files that people edit: it takes a
// byte-order mark, comments and trailing commas, and its errors give the line.
func UnmarshalJSON(data []byte, v any) error {
	text, err := ValidText(data)
	if err != nil {
		return err
	}
	// A syntax error is found before v is touched, so standard JSON is parsed only once.
	err = json.Unmarshal(text, v)
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = json.Unmarshal(StandardJSON(text), v)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		before := text[:min(max(syntax.Offset-1, 0), int64(len(text)))]
		return fmt.Errorf("invalid JSON: line %d, column %d: %w", lineAfter(before), len(before)-bytes.LastIndexByte(before, '\n'), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: %w", lineAfter(text[:min(mismatch.Offset, int64(len(text)))]), err)
	}
	return err
}

func lineAfter(text []byte) int { return 1 + bytes.Count(text, []byte("\n")) }

// StandardJSON returns text with spaces for its comments and trailing commas.
// All else keeps its place, and what was not valid stays so.
func StandardJSON(text []byte) []byte {
	// The package hujson does this too, but is a third of a megabyte in a web game.
	text = bytes.Clone(text)
	var last byte // outside comments and space
	comma := -1   // where that is, if it is a comma after a value
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch c {
		case ' ', '\t', '\r', '\n':
			continue
		case '/':
			n := blankComment(text[i:])
			if n == 0 {
				return text
			}
			i += n - 1
			continue
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case ']', '}':
			if comma >= 0 {
				text[comma] = ' '
			}
		}
		if comma = -1; c == ',' && last != '[' && last != '{' {
			comma = i
		}
		last = c
	}
	return text
}

// blankComment writes spaces over the comment that text starts with, if any, and returns its length.
func blankComment(text []byte) (n int) {
	if bytes.HasPrefix(text, []byte("//")) {
		line, _, _ := bytes.Cut(text, []byte("\n"))
		n = len(line)
	} else if rest, ok := bytes.CutPrefix(text, []byte("/*")); ok {
		if end := bytes.Index(rest, []byte("*/")); end >= 0 {
			n = end + len("/**/")
		}
	}
	for i, c := range text[:n] {
		if c != '\n' {
			text[i] = ' '
		}
	}
	return n
}
