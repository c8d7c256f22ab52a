// Package wwproj reads and writes WebWorks projects: lists of changes to a
// game's assets. [Parse] and [Project.Bytes] work on the list itself. [Open]
// and [Write] treat it as a mod, with its replacement files beside it.
package wwproj

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/satchel/satchel/formats"
)

// Layout is one of the two incompatible forms of a project file.
type Layout int

const (
	// Real is what WebWorks reads and writes.
	Real Layout = iota
	// Documented is what its author published. It has no TOC, Marker or HasHeader.
	Documented
)

// The markers that WebWorks knows. It passes over a change with any other.
const (
	Replace = "R"
	Add     = "A"
)

// NoTOC is the TOC of a project that belongs to no installed game.
const NoTOC = "NoAssociatedTOC"

// Project is every field of a project file.
type Project struct {
	Layout  Layout
	TOC     string // the path of the game's table of contents, or NoTOC
	Changes []Change
}

// Change ties one string to one asset. An asset may have several.
type Change struct {
	Marker     string // Replace or Add
	Span       uint8  // the section of the game's table of contents
	ID         uint64 // usually PathID(FullPath)
	Name       string // the asset's file name
	Archive    string // that holds the original; "-" for an added asset
	FullPath   string // the asset's path, if known
	RefPath    string // Span and ID as text
	HasHeader  uint8  // non-zero if the game keeps a header for the asset
	Associated string // the replacement's path, or a tag
}

// Key returns the key of the asset that c changes.
func (c *Change) Key() string {
	if c.FullPath == "" {
		return formats.Clean(c.Name)
	}
	return formats.Clean(c.FullPath)
}

func (c *Change) derivedRefPath() string { return fmt.Sprintf("%d/%016X", c.Span, c.ID) }

func (c *Change) knownMarker() bool { return c.Marker == Replace || c.Marker == Add }

// Parse reads a project in either layout. The format has no magic number, so
// the layout is the one that accounts for the whole file.
func Parse(data []byte, limits formats.Limits) (*Project, error) {
	asReal, realErr := parse(data, Real, limits)
	if realErr == nil && asReal.all((*Change).knownMarker) {
		return asReal, nil
	}
	documented, err := parse(data, Documented, limits)
	switch {
	case err == nil:
		return documented, nil
	case realErr == nil && asReal.all(func(c *Change) bool { return c.knownMarker() || c.RefPath == c.derivedRefPath() }):
		return asReal, nil
	case realErr != nil && (asReal.TOC == NoTOC || strings.HasSuffix(asReal.TOC, "toc") || len(asReal.Changes) > len(documented.Changes)):
		err = realErr
	}
	return nil, fmt.Errorf("not a whole WebWorks project: %w", err)
}

func (p *Project) all(ok func(*Change) bool) bool {
	for i := range p.Changes {
		if !ok(&p.Changes[i]) {
			return false
		}
	}
	return true
}

// parse returns what it could read, also on failure.
func parse(data []byte, layout Layout, limits formats.Limits) (*Project, error) {
	p, r := &Project{Layout: layout}, reader{data: data, text: string(data)}
	if layout == Real {
		p.TOC = r.string()
	}
	for r.err == nil && r.at < len(data) {
		if err := limits.CheckEntries(int64(len(p.Changes)) + 1); err != nil {
			return p, err
		}
		var c Change
		if layout == Real {
			c.Marker = r.string()
		}
		c.Span, c.ID = r.fixed(1)[0], binary.LittleEndian.Uint64(r.fixed(8))
		c.Name, c.Archive, c.FullPath, c.RefPath = r.string(), r.string(), r.string(), r.string()
		if layout == Real {
			c.HasHeader = r.fixed(1)[0]
		}
		if c.Associated = r.string(); r.err == nil {
			p.Changes = append(p.Changes, c)
		}
	}
	if r.err != nil {
		return p, fmt.Errorf("entry %d, at byte %d: %w", len(p.Changes)+1, r.at, r.err)
	}
	return p, nil
}

var errTruncated = errors.New("the file is truncated")

// reader gives zero values after its first error.
type reader struct {
	data []byte
	text string // a copy of data that all strings share
	at   int
	err  error
}

func (r *reader) fixed(n int) []byte {
	if r.err == nil && n > len(r.data)-r.at {
		r.err = errTruncated
	}
	if r.err != nil {
		return make([]byte, n)
	}
	r.at += n
	return r.data[r.at-n : r.at]
}

func (r *reader) string() string {
	if r.err != nil {
		return ""
	}
	length, n := binary.Uvarint(r.data[r.at:])
	switch start := r.at + n; {
	case n < 0 || n > 5 || length > math.MaxInt32 || n > 1 && r.data[start-1] == 0:
		r.err = errors.New("a string's length is malformed")
	case n == 0 || int(length) > len(r.data)-start:
		r.err = errTruncated
	case !utf8.Valid(r.data[start : start+int(length)]):
		r.err = errors.New("a string is not UTF-8")
	default:
		r.at = start + int(length)
		return r.text[start:r.at]
	}
	return ""
}

// Bytes returns the project's file. For one from [Parse], that is the file that was read.
func (p *Project) Bytes() []byte {
	var out []byte
	if p.Layout == Real {
		out = appendStrings(out, p.TOC)
	}
	for _, c := range p.Changes {
		if p.Layout == Real {
			out = appendStrings(out, c.Marker)
		}
		out = binary.LittleEndian.AppendUint64(append(out, c.Span), c.ID)
		out = appendStrings(out, c.Name, c.Archive, c.FullPath, c.RefPath)
		if p.Layout == Real {
			out = append(out, c.HasHeader)
		}
		out = appendStrings(out, c.Associated)
	}
	return out
}

func appendStrings(out []byte, list ...string) []byte {
	for _, s := range list {
		out = append(binary.AppendUvarint(out, uint64(len(s))), s...)
	}
	return out
}
