package satchel_test

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// pages returns the text of each page of the manual.
func pages(t *testing.T) map[string]string {
	texts := map[string]string{}
	for _, pattern := range []string{"*.md", "docs/*.md", "example/*/*.md"} {
		names, _ := filepath.Glob(pattern)
		for _, name := range names {
			text, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			texts[filepath.ToSlash(name)] = strings.ReplaceAll(string(text), "\r\n", "\n")
		}
	}
	return texts
}

// importable returns, by name, the packages that a sample may use without importing them.
func importable(t *testing.T) map[string]string {
	const ebitengine = "github.com/hajimehoshi/ebiten/v2"
	paths := map[string]string{"ebiten": ebitengine, "text": ebitengine + "/text/v2", "audio": ebitengine + "/audio"}
	for _, p := range strings.Fields("bytes context embed encoding/json errors fmt image image/color io io/fs log log/slog math net/http os strings testing time") {
		paths[path.Base(p)] = p
	}
	for _, pattern := range []string{"./loader/...", "./formats/..."} {
		for _, p := range links(t, nil, pattern) {
			if strings.HasPrefix(p, "./") && !strings.Contains(p, "internal") {
				paths[path.Base(p)] = module + p[2:]
			}
		}
	}
	return paths
}

// program makes a Go file of a sample, which is declarations or the body of a
// function with a manager m and a screen. Errors in it point into the page.
func program(page string, line int, sample string, packages map[string]string) (string, error) {
	parse := func(source string) (*ast.File, error) {
		return parser.ParseFile(token.NewFileSet(), page, "package sample\n"+source, 0)
	}
	code := fmt.Sprintf("//line /%s:%d\n%s", page, line, strings.ReplaceAll(sample, "//go:embed", "//"))
	file, err := parse(code)
	if err != nil {
		code = "func _(m *loader.Manager, screen *ebiten.Image) error {\n" + code + "return nil\n}\n"
		if file, err = parse(code); err != nil {
			return "", err
		}
	}
	used := map[string]bool{}
	for _, name := range file.Unresolved {
		if p, ok := packages[name.Name]; ok {
			used[fmt.Sprintf("import %q\n", p)] = true
		}
	}
	return "package sample\n" + strings.Join(slices.Sorted(maps.Keys(used)), "") + code, nil
}

func TestTheGoInTheManualCompiles(t *testing.T) {
	dir, packages := t.TempDir(), importable(t)
	overlay, samples := map[string]string{}, []string{"build", "-overlay", filepath.Join(dir, "overlay.json")}
	for page, text := range pages(t) {
		for _, at := range regexp.MustCompile("(?ms)^```go\n(.*?)^```").FindAllStringSubmatchIndex(text, -1) {
			sample := text[at[2]:at[3]]
			if strings.HasPrefix(sample, "package main") {
				continue // scripts/newcomer builds and runs it
			}
			source, err := program(page, 1+strings.Count(text[:at[2]], "\n"), sample, packages)
			name := fmt.Sprint("sample", len(overlay))
			if err == nil {
				err = os.WriteFile(filepath.Join(dir, name), []byte(source), 0o666)
			}
			if err != nil {
				t.Fatal(err)
			}
			overlay["docs/"+name+"/sample.go"], samples = filepath.Join(dir, name), append(samples, "./docs/"+name)
		}
	}
	encoded, _ := json.Marshal(struct{ Replace map[string]string }{overlay})
	if err := os.WriteFile(samples[2], encoded, 0o666); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command("go", samples...).CombinedOutput(); err != nil || len(overlay) == 0 {
		t.Errorf("of %d samples: %v\n%s", len(overlay), err, out)
	}
}

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	all := pages(t)
	punctuation := regexp.MustCompile(`[^\pL\d _-]`)
	hasHeading := func(text, anchor string) bool {
		return slices.ContainsFunc(regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(text, -1), func(heading []string) bool {
			return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-") == anchor
		})
	}
	code := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	for page, text := range all {
		for _, link := range regexp.MustCompile(`\]\(([^):]+)\)`).FindAllStringSubmatch(code.ReplaceAllString(text, ""), -1) {
			file, anchor, _ := strings.Cut(link[1], "#")
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			if _, err := os.Stat(target); err != nil || anchor != "" && !hasHeading(all[target], anchor) {
				t.Errorf("%s links to %s", page, link[1])
			}
		}
	}
}
