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

	s.rows = make([]row, 0, min(bytes.Count(text, []byte("\n"))+1, len(text)/16))
	var spare []string // rows share their memory
	width := 0
	add := func(line int, cells []string) {
		used := len(cells)
		for used > 0 && !isFilled(cells[used-1]) {
			used--
		}
		if used == 0 {
			return
		}
		for i := 0; padded && i < len(cells); i++ {
			cells[i] = strings.TrimSpace(cells[i])
		}
		if len(spare) < len(cells) {
			spare = make([]string, len(cells)*min(len(s.rows)+1, 1+1024/len(cells)))
		}
		n := copy(spare, cells)
		s.rows, spare, width = append(s.rows, row{line, spare[:n:n]}), spare[n:], max(width, used)
	}
	if bytes.IndexByte(text, '"') < 0 {
		splitUnquoted(string(text), s.separator, add)
	} else {
		r := csv.NewReader(bytes.NewReader(text))
		r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.TrimLeadingSpace, r.ReuseRecord = rune(s.separator), -1, lax, padded, true
		for cells, err := r.Read(); !errors.Is(err, io.EOF); cells, err = r.Read() {
			if err != nil {
				return fmt.Errorf("invalid CSV: %w", err)
			}
			line, _ := r.FieldPos(0)
			add(line, cells)
		}
	}
	for i, r := range s.rows { // spreadsheets save columns that were once used
		s.rows[i].cells = r.cells[:min(width, len(r.cells))]
	}
	return nil
}

// splitUnquoted gives the rows that encoding/csv would, without copying them.
func splitUnquoted(text string, separator byte, add func(line int, cells []string)) {
	var cells []string
	line := 0
	for row := range strings.Lines(text) {
		row = strings.TrimSuffix(strings.TrimSuffix(row, "\n"), "\r")
		start := 0
		cells = cells[:0]
		for i := range len(row) {
			if row[i] == separator {
				cells, start = append(cells, row[start:i]), i+1
			}
		}
		line, cells = line+1, append(cells, row[start:])
		add(line, cells)
	}
}
