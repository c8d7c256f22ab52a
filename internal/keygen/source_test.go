package keygen

import (
	"bytes"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/satchel/satchel/asset"
)

func named(names ...string) []Key {
	keys := make([]Key, len(names))
	for i, key := range names {
		keys[i] = Key{Key: key, Type: "asset.Data", typ: reflect.TypeFor[asset.Data]()}
	}
	name(keys, map[string]bool{"Taken": true})
	return keys
}

func TestNames(t *testing.T) {
	want := [][2]string{
		{"sprites/hero_run.png", "SpritesHeroRun"}, {"ship.obj", "ShipObj"}, {"ship.mtl", "ShipMtl"},
		{"a-b.png", "ABPng"}, {"a_b.png", "ABPng_2"}, {"1-12.txt", "Key1_12"}, {"11-2.txt", "Key11_2"},
		{"日本.txt", "Key日本"}, {"e\u0301cole.txt", "École"}, {"type", "Type"}, {"!.txt", "Key"}, {"taken.txt", "TakenTxt"},
	}
	var keys []string
	for _, pair := range want {
		keys = append(keys, pair[0])
	}
	for i, k := range named(keys...) {
		if k.Name != want[i][1] {
			t.Errorf("%q is called %s, want %s", k.Key, k.Name, want[i][1])
		}
	}
}

// Whatever the files are called, each is declared once, under its own exported name, with its key as the value.
func FuzzSource(f *testing.F) {
	f.Add("a.png|A.png|a_png|APng_2|a png.png|func|_|.|\"; panic(1) //|`|*/|\n|\xff|\ufeff|ǆ|ß|٣|Taken|loader|asset")
	f.Fuzz(func(t *testing.T, joined string) {
		names := strings.Split(joined, "|")
		text, err := source("assets", named(names...), nil)
		if formatted, _ := format.Source(text); err != nil || !bytes.Equal(text, formatted) {
			t.Fatalf("%v:\n%s", err, text)
		}
		file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.DeclarationErrors)
		if err != nil {
			t.Fatal(err)
		}
		var values []string
		for _, spec := range file.Decls[1].(*ast.GenDecl).Specs {
			spec := spec.(*ast.ValueSpec)
			value, _ := strconv.Unquote(spec.Values[0].(*ast.BasicLit).Value)
			if values = append(values, value); !spec.Names[0].IsExported() || spec.Names[0].Name == "Taken" {
				t.Errorf("%q is called %s", value, spec.Names[0])
			}
		}
		if !slices.Equal(values, names) {
			t.Errorf("got %q", values)
		}
	})
}
