package kage_test

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/kage"
)

// folder maps names to sources.
type folder map[string]string

func (f folder) open(name string) (kage.File, error) {
	source, ok := f[name]
	if !ok {
		return kage.File{}, fs.ErrNotExist
	}
	return kage.File{Name: name, Data: []byte(source), Include: f.open}, nil
}

func (f folder) join() (*kage.Program, error) {
	main, _ := f.open("main")
	return kage.Join(main, formats.Limits{})
}

func include(name string) string { return `//satchel:include "` + name + "\"\n" }

// code returns a source's words outside comments.
func code(source []byte) string {
	var words []string
	for line := range strings.Lines(string(source)) {
		line, _, _ = strings.Cut(line, "//")
		words = append(words, strings.Fields(line)...)
	}
	return strings.Join(words, " ")
}

func TestEachFileIsIncludedOnceAndAfterThePackageClause(t *testing.T) {
	for _, newline := range []string{"\n", "\r\n", "\r"} {
		f := folder{
			"main":     include("a") + "package main\n" + include(`lib\b`) + "var M int",
			"a":        "\ufeff//kage:unit pixels\npackage main\n" + include("shared") + "var A int",
			`lib\b`:    include("shared") + "var B int\n",
			"shared":   "var S int",
			"not used": "var N int",
		}
		for name, source := range f {
			f[name] = strings.ReplaceAll(source, "\n", newline)
		}
		p, err := f.join()
		if err != nil {
			t.Fatal(err)
		}
		if got := code(p.Source); got != "package main var S int var A int var B int var M int" || strings.Contains(string(p.Source), "kage:unit") {
			t.Errorf("with %q:\n%s", newline, p.Source)
		}
	}
}

func TestReferencesAreTheDirectivesOutsideBlockComments(t *testing.T) {
	source := "package main\n" + include("a b.kage") + "/*\n" + include("old") + "*/\n\t//satchel:include \"c\" // why\n"
	got, err := formats.References(&formats.Entry{Path: "x.kage", Type: formats.Shader}, []byte(source), formats.Limits{})
	if !slices.Equal(got, []string{"a b.kage", "c"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for want, f := range map[string]folder{
		"cycle: main -> a -> main":  {"main": include("a"), "a": include("main")},
		"a:2: write an include as":  {"main": include("a"), "a": "\n//satchel:include <b>"},
		`main:1: including "b"`:     {"main": include("b")},
		"main: line 2 is not UTF-8": {"main": "\n// caf\xe9"},
		"has no Fragment function":  {"main": "//kage:unit pixels\npackage main\nfunc fragment() {}"},
		"Big has 4294967296":        {"main": "package main\nvar Big [1 << 32]float\nfunc Fragment() {}"},
		"B has 600000":              {"main": "package main\nvar A, B [600000]mat4\nfunc Fragment() {}"},
	} {
		p, err := f.join()
		if err == nil {
			_, err = p.Compile(func([]byte) error { return nil })
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestALongChainOfIncludesIsRefused(t *testing.T) {
	f := folder{"main": include("0")}
	for i := range 300 {
		f[fmt.Sprint(i)] = include(fmt.Sprint(i + 1))
	}
	if _, err := f.join(); !errors.Is(err, formats.ErrLimit) {
		t.Errorf("got %v", err)
	}
}

const withUniforms = `package main
const lights, half = 1<<2 - 1, 7 / 2
var Time float
var A, B ivec3
var Lights [lights * 2]vec2
var Bones [half]mat4
var Odd [len(Bones)]float
func Fragment() vec4 { var local int }`

func TestUniformsHaveTheirSizes(t *testing.T) {
	p, _ := folder{"main": withUniforms}.join()
	got, err := p.Compile(func([]byte) error { return nil })
	if want := "[{Time float 1} {A ivec3 3} {B ivec3 3} {Lights vec2 12} {Bones mat4 48} {Odd float -1}]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, %v", got, err)
	}
}

func FuzzJoin(f *testing.F) {
	f.Add(include("a")+withUniforms, "//kage:unit pixels\npackage main\nconst n = int(2.0) % 3\nvar U [-n]bool", "3:1: fault")
	f.Fuzz(func(t *testing.T, main, included, fault string) {
		p, err := folder{"main": main, "a": included}.join()
		if err != nil {
			return
		}
		compiled := false
		if _, err = p.Compile(func([]byte) error { compiled = true; return errors.New(fault) }); compiled && err == nil {
			t.Error("the compiler's error was lost")
		}
	})
}
