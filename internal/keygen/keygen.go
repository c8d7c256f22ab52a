// Package keygen writes typed keys as Go source: the logic of satchel's keys command.
package keygen

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	gobuild "go/build"
	"go/parser"
	"go/token"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/build"
	"github.com/satchel/satchel/internal/inspect"
	"github.com/satchel/satchel/internal/parallel"
	"github.com/satchel/satchel/internal/stage"
	"github.com/satchel/satchel/resolve"
)

// Result is what was generated.
type Result struct {
	Output  string `json:"output"`
	Package string `json:"package"`
	Keys    []Key  `json:"keys"`
}

// Write generates a constant for each key of s. pkg may be ""
// for the package of the output's folder.
func Write(s *build.Sources, output, pkg string) (*Result, error) {
	old, err := os.ReadFile(output)
	if err == nil && len(old) > 0 && !bytes.HasPrefix(old, []byte(strings.TrimSpace(header))) {
		return nil, fmt.Errorf("%s was not written by satchel keys; choose another output", output)
	}
	keys, err := typedKeys(s, output)
	if err != nil {
		return nil, err
	}
	neighbour, taken := neighbours(output)
	pkg = cmp.Or(pkg, neighbour, packageName(output))
	name(keys, taken)
	text, err := source(pkg, keys, taken)
	if err == nil && !bytes.Equal(old, text) {
		err = stage.Output{Path: output}.Write(func(path string) error { return os.WriteFile(path, text, 0o666) })
	}
	return &Result{output, pkg, keys}, err
}

func typedKeys(s *build.Sources, output string) ([]Key, error) {
	found, err := s.Merged()
	if err != nil {
		return nil, err
	}
	m, err := inspect.NewManager(s, s.Platform, slog.New(slog.DiscardHandler))
	if err != nil {
		return nil, err
	}
	defer m.Close()
	generated, _ := os.Stat(output) // it may lie among the assets; SameFile takes nil
	found = slices.DeleteFunc(found, func(f resolve.Found) bool {
		if f.Ext() != ".go" {
			return false
		}
		info, _ := os.Stat(filepath.Join(f.Mount.Location, f.Path))
		return os.SameFile(info, generated)
	})
	found = slices.CompactFunc(found, func(a, b resolve.Found) bool { return a.Key == b.Key })
	keys := make([]Key, len(found))
	return keys, parallel.For(len(found), func(i int) error {
		t, err := m.GoType(found[i].Address)
		if errors.Is(err, formats.ErrUnsupported) {
			t, err = reflect.TypeFor[*asset.Data](), nil
		}
		if err != nil {
			return err
		}
		keys[i] = Key{Key: found[i].Key, Type: t.Elem().String(), typ: t.Elem()}
		return nil
	})
}

// neighbours returns the package of the other Go files beside output, and the names that they declare.
func neighbours(output string) (pkg string, declared map[string]bool) {
	declared = map[string]bool{}
	dir := filepath.Dir(output)
	entries, _ := os.ReadDir(dir) // it may not exist yet
	for _, e := range entries {
		if e.Name() == filepath.Base(output) || filepath.Ext(e.Name()) != ".go" {
			continue
		}
		file, _ := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, e.Name()), nil, parser.SkipObjectResolution)
		if file == nil || strings.HasSuffix(file.Name.Name, "_test") {
			continue
		}
		if built, _ := gobuild.Default.MatchFile(dir, e.Name()); built {
			pkg = cmp.Or(pkg, file.Name.Name)
		}
		ast.Inspect(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.File, *ast.GenDecl:
				return true
			case *ast.FuncDecl:
				declared[n.Name.Name] = declared[n.Name.Name] || n.Recv == nil
			case *ast.TypeSpec:
				declared[n.Name.Name] = true
			case *ast.ValueSpec:
				for _, id := range n.Names {
					declared[id.Name] = true
				}
			}
			return false
		})
	}
	return pkg, declared
}

// packageName makes a name of the output's folder.
func packageName(output string) string {
	abs, _ := filepath.Abs(output)
	if name := strings.ToLower(identifier(filepath.Base(filepath.Dir(abs)))); token.IsIdentifier(name) && name != "main" {
		return name
	}
	return "assets"
}
