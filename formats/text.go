package formats

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text returns a text file as UTF-8 without its byte-order mark. The result may be data itself.
func Text(data []byte) []byte {
	if len(data) == 0 || data[0] < utf8.RuneSelf {
		return data // spares a large file the copy
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // these decoders replace what they cannot read
	return text
}

// TextReader is [Text] for a stream.
func TextReader(r io.Reader) io.Reader {
	buffered := bufio.NewReader(r)
	start, err := buffered.Peek(1)
	if err == nil && start[0] < utf8.RuneSelf {
		return buffered // spares a large file the copy
	}
	return transform.NewReader(buffered, unicode.BOMOverride(transform.Nop))
}

// ValidText is [Text] for files in which every character counts. A legacy
// code page cannot be told from another, so it is an error that names the line.
func ValidText(data []byte) ([]byte, error) {
	text := Text(data)
	if utf8.Valid(text) && bytes.IndexByte(text, 0) < 0 {
		return text, nil
	}
	line := 1
	for row := range bytes.Lines(text) {
		if !utf8.Valid(row) || bytes.IndexByte(row, 0) >= 0 {
			break
		}
		line++
	}
	return nil, fmt.Errorf("line %d is not UTF-8 text; save the file as UTF-8", line)
}
