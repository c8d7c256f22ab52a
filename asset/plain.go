package asset

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/table"
	"github.com/satchel/satchel/formats/typedjson"
	"github.com/satchel/satchel/internal/bind"
	"github.com/satchel/satchel/internal/door"
	"github.com/satchel/satchel/internal/parallel"
)

func init() {
	door.Plain = plainDecoder
	door.TypeName = func(_ *formats.Entry, data []byte) string { return typedjson.TypeName(data) }
}

// plainDecoder is for the Go types that have no decoder of their own.
func plainDecoder(as reflect.Type) *door.Decoder {
	return &door.Decoder{
		Asset: as,
		Input: Borrowed,
		Decode: func(data []byte, h door.Host) (any, error) {
			v := reflect.New(as.Elem()).Interface()
			if err := newContext(h).Unmarshal(data, v); err != nil {
				return nil, err
			}
			return v, nil
		},
		Replace: func(held, fresh any) { reflect.ValueOf(held).Elem().Set(reflect.ValueOf(fresh).Elem()) },
	}
}

// RegisterJSON makes Load give a *T for JSON whose first field "type" is
// typeName, and lets other data files name such a file wherever they fill a *T.
//
// Each of dependencies is a field whose strings name other files, as a path
// such as "enemies.sprite"; see [typedjson.Register]. Those files are loaded
// first, and Manager.Info lists them.
func RegisterJSON[T any](typeName string, dependencies ...string) {
	typedjson.Register(typeName, dependencies...)
	Register(Decoder[T]{
		TypeNames: []string{typeName},
		Input:     Borrowed,
		Decode: func(data []byte, c *Context) (*T, error) {
			refs, err := typedjson.References(data, c.Limits)
			if err != nil {
				return nil, err
			}
			v := new(T)
			if err := c.Unmarshal(data, v); err != nil {
				return nil, err
			}
			return v, parallel.For(len(refs), func(i int) error {
				_, err := c.Load(refs[i])
				return err
			})
		},
	})
}

// Unmarshal decodes a data file into the value that v points to, as
// loader.From does for a type without a decoder, and charges its memory.
//
// A string gets the file's text, a []byte its bytes, and a []string the lines
// of a text file. Anything else is filled from JSON, or from a CSV or TSV table
// as [table.Unmarshal] describes. A pointer to an asset type, at any depth,
// takes a ref in the file and is loaded as a dependency.
//
// It keeps no part of data, and reads typed JSON in its packed form too, so a
// decoder that calls nothing else is fastest with the Input [Borrowed].
func (c *Context) Unmarshal(data []byte, v any) error {
	target := reflect.ValueOf(v)
	if target.Kind() != reflect.Pointer || target.IsNil() {
		return fmt.Errorf("unmarshalling needs a pointer to fill, not %T", v)
	}
	if err := c.unmarshal(data, v, target.Elem()); err != nil {
		return err
	}
	c.Charge(bind.Size(v, door.IsAsset))
	return nil
}

func (c *Context) unmarshal(data []byte, v any, target reflect.Value) (err error) {
	linker := formats.Linker{Is: door.IsAsset, Inline: isGameType, Load: c.loadLinks}
	switch v.(type) {
	case *string, *[]byte:
		if c.Entry.Cooked && formats.Identify(&c.Entry, data) != nil {
			if _, data, err = formats.Uncook(c.Entry, data, c.Limits); err != nil {
				return err
			}
		}
		if target.Kind() == reflect.Slice {
			target.SetBytes(bytes.Clone(data))
			return nil
		}
		text, err := formats.ValidText(data)
		target.SetString(string(text))
		return err
	}
	separator, isTable := c.separator()
	if !isTable && (target.Kind() != reflect.Slice || c.Entry.Ext() == ".json" || startsAsJSON(data)) {
		return typedjson.Unmarshal(data, v, linker, c.Limits)
	}
	if lines, ok := v.(*[]string); ok && !isTable {
		text, err := formats.ValidText(data)
		*lines = nil
		for line := range strings.Lines(string(text)) {
			*lines = append(*lines, strings.TrimRight(line, "\r\n"))
		}
		return err
	}
	return table.Unmarshal(data, v, table.Options{Separator: separator, Linker: linker, Limits: c.Limits})
}

// separator reports whether the file's name or MIME type makes it a table.
func (c *Context) separator() (separator byte, isTable bool) {
	switch ext := c.Entry.Ext(); {
	case ext == ".tsv" || strings.HasPrefix(c.Entry.MIME, "text/tab-separated-values"):
		return '\t', true
	case ext == ".csv" || strings.HasPrefix(c.Entry.MIME, "text/csv"):
		return 0, true
	}
	return 0, false
}

func startsAsJSON(data []byte) bool {
	text := bytes.TrimSpace(formats.Text(data))
	starts := func(prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) }
	return typedjson.IsPacked(data) || string(text) == "null" || slices.ContainsFunc([]string{"[", "{", "//", "/*"}, starts)
}

// isGameType tells a game's asset types, which JSON can describe, from those of this package.
func isGameType(pointer reflect.Type) bool {
	return pointer.Elem().PkgPath() != reflect.TypeFor[Data]().PkgPath()
}

func (c *Context) loadLinks(links []formats.Link) error {
	return parallel.For(len(links), func(i int) (err error) {
		link := &links[i]
		if link.Value, err = c.host.Load(link.Key, link.Type); err != nil && link.Where != "" {
			return fmt.Errorf("%s: %w", link.Where, err)
		}
		return err
	})
}
