package table

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/bind"
	"github.com/satchel/satchel/internal/parallel"
)

// Options are what [Unmarshal] takes. The zero value is ready to use.
type Options struct {
	// Separator is between cells, unless a "sep=" line says otherwise. 0 means
	// a comma, semicolon, tab or bar, whichever the file has.
	Separator byte
	Linker    formats.Linker
	Limits    formats.Limits
}

// Unmarshal decodes a table into the slice or map that v points to.
//
// A slice gets an element for each row: a struct or a map filled by the header
// row, or else a slice of cells or a lone cell, with no header. A map gets an
// entry for each row below the header, under its first cell: a struct or map as
// before, a slice of the other cells, or the second cell.
//
// A column fills the field with its name, or with that "csv" or "json" tag,
// whatever the letter case, spaces, hyphens and underscores.
func Unmarshal(data []byte, v any, o Options) error {
	target := reflect.ValueOf(v)
	if target.Kind() != reflect.Pointer || target.Elem().Kind() != reflect.Slice && target.Elem().Kind() != reflect.Map {
		return fmt.Errorf("a table needs a pointer to a slice or a map, not %T", v)
	}
	s, err := readSheet(data, o.Separator)
	if err != nil {
		return err
	}
	d := decoder{sheet: s, links: bind.Links{Linker: o.Linker}, limits: o.Limits}
	d.usualMark = sync.OnceValue(d.surveyMark)
	t := target.Type().Elem()
	d.keyed = t.Kind() == reflect.Map
	fill, err := d.fillerFor(t.Elem())
	if err != nil {
		return err
	}
	if bind.Reaches(t, d.links.Is) {
		if err := d.fillAll(reflect.New(t).Elem(), fill); err != nil {
			return err
		}
		if err := d.links.Load(); err != nil {
			return err
		}
	}
	return d.fillAll(target.Elem(), fill)
}

type decoder struct {
	*sheet
	links  bind.Links
	limits formats.Limits
	keyed  bool     // the target is a map
	header []string // if the target needs one; it is then no longer in rows

	// serial says that rows are filled in turn, because a cell holds a link or runs the caller's code.
	serial       bool
	line, column int // of the cell being decoded, if serial

	numeric   []bool      // for each column; nil means all
	usualMark func() byte // surveyMark, once
}

// filler fills a zero value from a row.
type filler func(to reflect.Value, r row) error

func (d *decoder) where(line, column int) string {
	if column < len(d.header) && d.header[column] != "" {
		return fmt.Sprintf("line %d, column %q", line, d.header[column])
	}
	return fmt.Sprintf("line %d, column %d", line, column+1)
}

// cell fills to from one column. A short row ends in empty cells.
func (d *decoder) cell(set setter, to reflect.Value, r row, column int) error {
	if column >= len(r.cells) {
		return nil
	}
	if d.serial {
		d.line, d.column = r.line, column
	}
	if err := set(to, r.cells[column]); err != nil {
		return fmt.Errorf("%s: %.80q %w", d.where(r.line, column), r.cells[column], err)
	}
	return nil
}

func (d *decoder) fillAll(to reflect.Value, fill filler) error {
	t := to.Type()
	if err := d.limits.CheckBytes(int64(len(d.rows)) * int64(t.Elem().Size())); err != nil {
		return err
	}
	if !d.keyed {
		to.Set(reflect.MakeSlice(t, len(d.rows), len(d.rows)))
		share := 1024
		if d.serial {
			share += len(d.rows)
		}
		return parallel.For((len(d.rows)+share-1)/share, func(n int) (err error) {
			for i := n * share; i < min((n+1)*share, len(d.rows)) && err == nil; i++ {
				err = fill(to.Index(i), d.rows[i])
			}
			return err
		})
	}
	to.Set(reflect.MakeMapWithSize(t, len(d.rows)))
	setKey, key, elem := d.setterFor(t.Key()), reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
	for i, r := range d.rows {
		key.SetZero()
		elem.SetZero()
		if err := errors.Join(d.cell(setKey, key, r, 0), fill(elem, r)); err != nil {
			return err
		}
		if to.SetMapIndex(key, elem); to.Len() <= i {
			return fmt.Errorf("line %d: an earlier row also has the key %q", r.line, r.cells[0])
		}
	}
	return nil
}

func (d *decoder) fillerFor(t reflect.Type) (filler, error) {
	first := 0
	switch lone := d.links.Is(t) && !d.links.Inline(t) || readsText(t); {
	case lone:
	case t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Struct:
		fill, err := d.fillerFor(t.Elem())
		return func(to reflect.Value, r row) error {
			to.Set(reflect.New(t.Elem()))
			return fill(to.Elem(), r)
		}, err
	case t.Kind() == reflect.Struct:
		return d.structFiller(t)
	case t.Kind() == reflect.Map:
		return d.mapFiller(t)
	}
	if d.keyed {
		if err := d.takeHeader(d.belowTitle()); err != nil {
			return nil, err
		}
		first = 1
	}
	if t.Kind() != reflect.Slice && t.Kind() != reflect.Array || readsText(t) {
		set := d.setterFor(t)
		return func(to reflect.Value, r row) error {
			return errors.Join(d.atMost(first+1, r), d.cell(set, to, r, first))
		}, nil
	}
	set := d.setterFor(t.Elem())
	return func(to reflect.Value, r row) error {
		if t.Kind() == reflect.Slice {
			to.Grow(len(r.cells) - first)
			to.SetLen(len(r.cells) - first)
		}
		for i := range to.Len() {
			if err := d.cell(set, to.Index(i), r, first+i); err != nil {
				return err
			}
		}
		return d.atMost(first+to.Len(), r)
	}, nil
}

func isFilled(cell string) bool { return strings.TrimSpace(cell) != "" }

func (d *decoder) atMost(n int, r row) error {
	if len(r.cells) > n && slices.ContainsFunc(r.cells[n:], isFilled) {
		return fmt.Errorf("line %d has %d cells where %d are expected; put quotes around a cell that holds %q", r.line, len(r.cells), n, d.separator)
	}
	return nil
}

// belowTitle returns the first row that goes past its first cell, if most rows
// do: those above it are a title.
func (d *decoder) belowTitle() int {
	first, wide := 0, 0
	for i, r := range slices.Backward(d.rows) {
		if slices.ContainsFunc(r.cells[1:], isFilled) {
			first, wide = i, wide+1
		}
	}
	if 2*wide <= len(d.rows) {
		return 0
	}
	return first
}

// takeHeader makes one row the header, and drops those above it.
func (d *decoder) takeHeader(at int) error {
	if len(d.rows) == 0 {
		return nil
	}
	for _, cell := range d.rows[at].cells {
		d.header = append(d.header, strings.TrimSpace(cell))
	}
	for d.header[len(d.header)-1] == "" {
		d.header = d.header[:len(d.header)-1]
	}
	headerLine := d.rows[at].line
	d.rows = d.rows[at+1:]
	for _, r := range d.rows {
		if err := d.atMost(len(d.header), r); err != nil {
			return fmt.Errorf("%w, or mend the header on line %d", err, headerLine)
		}
	}
	return nil
}

func (d *decoder) mapFiller(t reflect.Type) (filler, error) {
	if t.Key().Kind() != reflect.String {
		return nil, fmt.Errorf("a row cannot be a %v, since its keys are the header's strings", t)
	}
	if err := d.takeHeader(d.belowTitle()); err != nil {
		return nil, err
	}
	var (
		columns []int
		keys    []reflect.Value
		seen    = map[string]bool{}
	)
	for i, name := range d.header {
		if seen[name] && name != "" {
			return nil, fmt.Errorf("two columns are called %q", name)
		}
		if seen[name] = true; i > 0 && name != "" || i == 0 && !d.keyed {
			columns, keys = append(columns, i), append(keys, reflect.ValueOf(name).Convert(t.Key()))
		}
	}
	if err := d.limits.CheckBytes(int64(len(d.rows)) * int64(len(columns)) * int64(t.Key().Size()+t.Elem().Size())); err != nil {
		return nil, err
	}
	set := d.setterFor(t.Elem())
	return func(to reflect.Value, r row) error {
		elem := reflect.New(t.Elem()).Elem()
		to.Set(reflect.MakeMapWithSize(t, len(columns)))
		for i, column := range columns {
			elem.SetZero()
			if err := d.cell(set, elem, r, column); err != nil {
				return err
			}
			to.SetMapIndex(keys[i], elem)
		}
		return nil
	}, nil
}

func foldName(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// fieldFor returns the index of the field that a column fills, or -1.
func fieldFor(fields []bind.Field, column string) int {
	if i := slices.IndexFunc(fields, func(f bind.Field) bool { return f.Name == column }); i >= 0 {
		return i
	}
	column = foldName(column)
	return slices.IndexFunc(fields, func(f bind.Field) bool { return foldName(f.Name) == column })
}

// findHeader returns the first row that names the most fields, since a title may be above it.
func (d *decoder) findHeader(fields []bind.Field) (at int, ok bool) {
	const searched = 20
	most := 0
	for i, r := range d.rows[:min(len(d.rows), searched)] {
		named := map[int]bool{-1: true}
		for _, cell := range r.cells {
			named[fieldFor(fields, cell)] = true
		}
		if len(named)-1 > most {
			at, most = i, len(named)-1
		}
		if most > 1 {
			break
		}
	}
	return at, most > 0 || len(d.rows) == 0
}

func (d *decoder) structFiller(t reflect.Type) (filler, error) {
	fields := bind.Fields(t, "csv")
	at, ok := d.findHeader(fields)
	if !ok {
		return nil, fmt.Errorf("no header row names a field of %v; line %d has %.200s", t, d.rows[0].line, fmt.Sprintf("%q", d.rows[0].cells))
	}
	if err := d.takeHeader(at); err != nil {
		return nil, err
	}
	type binding struct {
		column int
		field  *bind.Field
		set    setter
	}
	var bindings []binding
	d.numeric = make([]bool, len(d.header))
	for column, name := range d.header {
		i := fieldFor(fields, name)
		if i < 0 {
			continue
		}
		if slices.ContainsFunc(bindings, func(b binding) bool { return b.field == &fields[i] }) {
			return nil, fmt.Errorf("two columns are called %q", name)
		}
		bindings, d.numeric[column] = append(bindings, binding{column, &fields[i], d.setterFor(fields[i].Type)}), isNumber(fields[i].Type)
	}
	// Joined files repeat their header.
	d.rows = slices.DeleteFunc(d.rows, func(r row) bool { return len(d.header) > 1 && slices.Equal(r.cells, d.header) })
	return func(to reflect.Value, r row) error {
		for _, b := range bindings {
			field, err := b.field.In(to)
			if err == nil {
				err = d.cell(b.set, field, r, b.column)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}, nil
}
