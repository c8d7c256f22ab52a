// Package kage prepares shaders in Ebitengine's language for its compiler. It
// joins files that name each other with
//
//	//satchel:include "noise.kage"
//
// and traces the compiler's errors back to them.
package kage

import (
	"bytes"
	"errors"
	"fmt"
	"go/scanner"
	"go/token"
	"slices"
	"strings"

	"github.com/satchel/satchel/formats"
)

const (
	includeDirective = "//satchel:include"
	unitDirective    = "//kage:unit"
)

func init() {
	formats.Register(formats.Format{
		Name: "Kage", Type: formats.Shader, Extensions: []string{".kage"},
		Match: IsSource, Weak: true, References: references,
	})
}

// File is a source file.
type File struct {
	Name string // the same whichever file includes it
	Data []byte
	// Include finds a file that this one names.
	Include func(ref string) (File, error)
}

// Program is a file with all that it includes.
type Program struct {
	Source []byte

	name    string
	origins []origin // of each line of Source
	unit    string
}

type origin struct {
	file string
	line int
}

func (o origin) String() string { return fmt.Sprintf("%s:%d", o.file, o.line) }

// Join puts each included file where it is first named. An included file may
// have a package clause and a unit of its own, which are left out.
func Join(f File, limits formats.Limits) (*Program, error) {
	j := joiner{Program: &Program{name: f.Name}, limits: limits, done: map[string]bool{}}
	if err := j.add(f); err != nil {
		return nil, err
	}
	return j.Program, nil
}

type joiner struct {
	*Program
	limits formats.Limits
	chain  []string
	done   map[string]bool
}

func (j *joiner) add(f File) error {
	if slices.Contains(j.chain, f.Name) {
		return fmt.Errorf("the includes form a cycle: %s -> %s", strings.Join(j.chain, " -> "), f.Name)
	}
	if j.done[f.Name] {
		return nil
	}
	j.done[f.Name], j.chain = true, append(j.chain, f.Name)
	defer func() { j.chain = j.chain[:len(j.chain)-1] }()
	if err := errors.Join(j.limits.CheckNesting(len(j.chain)), j.limits.CheckBytes(int64(len(j.Source)+len(f.Data)))); err != nil {
		return err
	}
	o, err := scan(f.Data)
	if err != nil {
		return fmt.Errorf("%s:%w", f.Name, err)
	}
	if len(j.chain) == 1 {
		j.unit = o.unit
	} else {
		o.blankHeader()
	}
	number := 0
	for line := range bytes.Lines(o.text) {
		number++
		j.Source = append(append(j.Source, bytes.TrimRight(line, "\r\n")...), '\n')
		j.origins = append(j.origins, origin{f.Name, number})
		// Declarations cannot come before the package clause, though a directive may.
		for ; len(o.includes) > 0 && max(o.includes[0].line, o.packageLine) <= number; o.includes = o.includes[1:] {
			included, err := f.Include(o.includes[0].ref)
			if err != nil {
				return fmt.Errorf("%v: including %q: %w", origin{f.Name, o.includes[0].line}, o.includes[0].ref, err)
			}
			if err := j.add(included); err != nil {
				return err
			}
		}
	}
	return nil
}

// outline is what a file says besides its declarations.
type outline struct {
	text        []byte
	includes    []include
	packageLine int
	unit        string
	header      [][2]int // where the package clause and the unit are
}

type include struct {
	ref  string
	line int
}

// scan goes by tokens, so that a directive inside a block comment stays a comment.
// Its errors start with a line number.
func scan(data []byte) (*outline, error) {
	text, err := formats.ValidText(data)
	if err != nil {
		return nil, fmt.Errorf(" %w", err)
	}
	if !bytes.Contains(text, []byte("\n")) {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	o := &outline{text: text}
	file := token.NewFileSet().AddFile("", -1, len(text))
	var s scanner.Scanner
	s.Init(file, text, nil, scanner.ScanComments)
	for previous := token.ILLEGAL; previous != token.EOF; {
		pos, tok, literal := s.Scan()
		at := file.PositionFor(pos, false)
		switch {
		case tok == token.PACKAGE && o.packageLine == 0, tok == token.IDENT && previous == token.PACKAGE:
			o.packageLine = at.Line
			o.header = append(o.header, [2]int{at.Offset, at.Offset + len(literal)})
		case tok == token.COMMENT && strings.HasPrefix(literal, unitDirective):
			o.unit = strings.TrimSpace(literal[len(unitDirective):])
			o.header = append(o.header, [2]int{at.Offset, at.Offset + len(literal)})
		case tok == token.COMMENT && strings.HasPrefix(literal, includeDirective):
			// Backslashes are a Windows path's, not escapes.
			quoted, opened := strings.CutPrefix(strings.TrimSpace(literal[len(includeDirective):]), `"`)
			ref, rest, closed := strings.Cut(quoted, `"`)
			if rest = strings.TrimSpace(rest); !opened || !closed || ref == "" || rest != "" && !strings.HasPrefix(rest, "//") {
				return nil, fmt.Errorf(`%d: write an include as %s "file.kage"`, at.Line, includeDirective)
			}
			o.includes = append(o.includes, include{ref, at.Line})
		}
		previous = tok
	}
	return o, nil
}

func (o *outline) blankHeader() {
	o.text = bytes.Clone(o.text)
	for _, span := range o.header {
		for i := span[0]; i < span[1]; i++ {
			o.text[i] = ' '
		}
	}
}

func references(data []byte, _ formats.Limits) ([]string, error) {
	o, err := scan(data)
	if err != nil {
		return nil, fmt.Errorf("reading Kage:%w", err)
	}
	var refs []string
	for _, inc := range o.includes {
		refs = append(refs, inc.ref)
	}
	return refs, nil
}

// IsSource reports whether data starts with a package clause, as Kage does and
// other shading languages do not.
func IsSource(data []byte) bool {
	text := formats.Text(data)
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, 0)
	_, first, _ := s.Scan()
	return first == token.PACKAGE
}
