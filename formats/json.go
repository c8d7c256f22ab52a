package formats

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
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
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		// hujson recurses, so it must not see what is nested too deeply for encoding/json.
		if nestedTooDeeply(text) {
			return atOffset(text, syntax.Offset, errors.New("JSON is nested too deeply"))
		}
		// The newline ends a comment on the last line.
		if text, err = hujson.Standardize(append(bytes.Clone(text), '\n')); err != nil {
			return fmt.Errorf("invalid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
		}
		err = json.Unmarshal(text, v)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return atOffset(text, mismatch.Offset, err)
	}
	return err
}

// nestedTooDeeply counts the brackets outside strings and comments.
func nestedTooDeeply(text []byte) bool {
	const most = 100_000
	depth := 0
	for i := 0; i < len(text) && depth <= most; i++ {
		switch rest := text[i:]; {
		case rest[0] == '[' || rest[0] == '{':
			depth++
		case rest[0] == ']' || rest[0] == '}':
			depth--
		case rest[0] == '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case bytes.HasPrefix(rest, []byte("//")):
			comment, _, _ := bytes.Cut(rest, []byte("\n"))
			i += len(comment)
		case bytes.HasPrefix(rest, []byte("/*")):
			comment, _, _ := bytes.Cut(rest[2:], []byte("*/"))
			i += len(comment) + 3
		}
	}
	return depth > most
}

func atOffset(text []byte, offset int64, err error) error {
	return fmt.Errorf("line %d: %w", 1+bytes.Count(text[:min(offset, int64(len(text)))], []byte("\n")), err)
}
