package kage

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Compile checks the program, hands it to compile, and returns its uniforms.
// An error names the file and line at fault.
//
// A file with neither a Fragment function nor a unit is a library, there to be
// included. Only its syntax is checked, and compile is not called.
func (p *Program) Compile(compile func(source []byte) error) ([]Uniform, error) {
	source := p.Source
	if !IsSource(source) {
		source = slices.Concat([]byte("package main;"), source)
	}
	tree, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if err != nil {
		return nil, p.locate(err)
	}
	if !slices.ContainsFunc(tree.Decls, isFragment) {
		if p.unit == "" && len(tree.Decls) > 0 {
			return nil, nil
		}
		return nil, fmt.Errorf("%s has no Fragment function (a file that is only for including has declarations, and no %s line)", p.name, unitDirective)
	}
	uniforms, err := findUniforms(tree)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.name, err)
	}
	if err = compile(p.Source); err == nil {
		return uniforms, nil
	}
	// Ebitengine reformats a program in texels, and loses its lines. In pixels it has the same faults.
	if p.unit == "" || p.unit == "texels" {
		inPixels := strings.Replace(string(p.Source), unitDirective, "//", 1) + unitDirective + " pixels\n"
		if again := compile([]byte(inPixels)); again != nil {
			err = again
		}
	}
	return nil, p.locate(err)
}

func isFragment(d ast.Decl) bool {
	f, ok := d.(*ast.FuncDecl)
	return ok && f.Name.Name == "Fragment"
}

// locate turns each leading "line:column:" into the place in the file that the line came from.
func (p *Program) locate(err error) error {
	position := regexp.MustCompile(`^(?:(\d+):(\d+)|-): `)
	lines := strings.Split(err.Error(), "\n")
	for i, message := range lines {
		place := p.name
		if m := position.FindStringSubmatch(message); m != nil {
			message = message[len(m[0]):]
			// Later lines are those that Ebitengine appends.
			if line, _ := strconv.Atoi(m[1]); line >= 1 && line <= len(p.origins) {
				place = p.origins[line-1].String() + ":" + m[2]
			} else if line == len(p.origins)+1 && line > 1 {
				place = p.origins[line-2].String()
			}
		}
		lines[i] = place + ": " + message
	}
	return errors.New(strings.Join(lines, "\n"))
}
