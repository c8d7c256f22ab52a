// Package table reads CSV and TSV files, as spreadsheets save them, into Go values.
package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/satchel/satchel/formats"
)

type row struct {
	line  int
	cells []string
}

// sheet is a file's rows, without the blank ones.
type sheet struct {
	rows      []row
	separator byte
}

// separators are in order of preference: a file with semicolons may have decimal commas on every row.
const separators = "\t;,|"

func readSheet(data []byte, separator byte) (*sheet, error) {
	text, err := formats.ValidText(data)
	if err != nil {
		return nil, err
	}
	if first := bytes.IndexAny(text, "\r\n"); first >= 0 && text[first] == '\r' && !bytes.HasPrefix(bytes.TrimLeft(text[first:], "\r"), []byte("\n")) {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n")) // Excel's "CSV (Macintosh)"
	}
	text = bytes.TrimSuffix(text, []byte("\x1a"))
	first, _, _ := bytes.Cut(text, []byte("\n"))
	if hint := bytes.Trim(first, "\"\r"); len(hint) > 4 && bytes.EqualFold(hint[:4], []byte("sep=")) {
		separator, text = hint[4], text[len(first):] // the line still counts
	} else if separator == 0 {
		separator = guessSeparator(text)
	}
	s := &sheet{separator: separator}
	err = s.parse(text, false)
	if errors.Is(err, csv.ErrBareQuote) {
		// People type 12" without quoting it. But lax parsing lets a quote that is
		// never closed swallow the rows after it, so it is not trusted with line breaks.
		spansLines := func(r row) bool {
			return slices.ContainsFunc(r.cells, func(cell string) bool { return strings.Contains(cell, "\n") })
		}
		if s.parse(text, true) == nil && !slices.ContainsFunc(s.rows, spansLines) {
			err = nil
		}
	}
	return s, err
}

// guessSeparator picks the one that most of the first rows have, outside quotes.
func guessSeparator(text []byte) byte {
	const sample = 50
	var (
		scores, lastRow [len(separators)]int
		quoted          bool
	)
	text = bytes.TrimLeft(text, "\r\n")
	for i, row := 0, 1; i < len(text) && row <= sample; i++ {
		switch which := strings.IndexByte(separators, text[i]); {
		case text[i] == '"':
			quoted = !quoted && (i == 0 || strings.IndexByte(separators+"\n \"", text[i-1]) >= 0)
		case quoted:
		case text[i] == '\n':
			row++
		case which >= 0 && lastRow[which] != row:
			scores[which], lastRow[which] = scores[which]+2, row
			if row == 1 {
				scores[which]++ // the header breaks a tie
			}
		}
	}
	if best := slices.Max(scores[:]); best > 2 {
		return separators[slices.Index(scores[:], best)]
	}
	return ','
}

func (s *sheet) parse(text []byte, lax bool) error {
	// A file that was typed as "name, hp" has a space after each separator.
	first, _, _ := bytes.Cut(bytes.TrimSpace(text), []byte("\n"))
	spaces := bytes.Count(first, []byte{s.separator, ' '})
	padded := s.separator != '\t' && spaces > 0 && spaces == bytes.Count(first, []byte{s.separator})

	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.TrimLeadingSpace = rune(s.separator), -1, lax, padded
	s.rows = make([]row, 0, min(bytes.Count(text, []byte("\n"))+1, len(text)/16))
	width := 0
	for {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return fmt.Errorf("invalid CSV: %w", err)
		}
		used := 0
		for i, cell := range cells {
			if cell = strings.TrimSpace(cell); cell != "" {
				used = i + 1
			}
			if padded {
				cells[i] = cell
			}
		}
		if used > 0 {
			line, _ := r.FieldPos(0)
			s.rows, width = append(s.rows, row{line, cells}), max(width, used)
		}
	}
	for i, r := range s.rows { // spreadsheets save columns that were once used
		s.rows[i].cells = r.cells[:min(width, len(r.cells))]
	}
	return nil
}
