package satchel_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/satchel/satchel/"

// links returns everything that packages import, directly or not.
func links(t *testing.T, env []string, packages string) []string {
	list := exec.Command("go", "list", "-deps", packages)
	list.Env, list.Stderr = append(os.Environ(), env...), os.Stderr
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Fields(strings.ReplaceAll(string(out), module, "./"))
}

func within(path, tree string) bool { return path == tree || strings.HasPrefix(path, tree+"/") }

func TestPackagesImportOnlyWhatTheirLayerMay(t *testing.T) {
	const ebitengine = "github.com/hajimehoshi/ebiten"
	layers := []string{"./platform", "./formats", "./resolve", "./cache", "./asset", "./loader", "./internal/build", "./cmd", "./example", ebitengine}
	for layer, allowed := range map[string][]string{
		"./platform":       {},
		"./formats":        {"./platform"},
		"./resolve":        {"./platform", "./formats"},
		"./cache":          {},
		"./asset":          {"./platform", "./formats", ebitengine},
		"./loader":         {"./platform", "./formats", "./resolve", "./cache", "./asset", ebitengine},
		"./internal/build": {"./platform", "./formats", "./resolve"},
	} {
		for _, path := range links(t, nil, layer+"/...") {
			i := slices.IndexFunc(layers, func(tree string) bool { return within(path, tree) })
			if i >= 0 && layers[i] != layer && !slices.Contains(allowed, layers[i]) {
				t.Errorf("%s imports %s", layer, path)
			}
		}
	}
}

func TestAGameLinksNothingHeavyThatItDoesNotUse(t *testing.T) {
	everywhere := []string{"modernc.org", "github.com/spf13", "testing"}
	for target, unwanted := range map[string][]string{
		"GOOS=linux GOARCH=amd64": everywhere,
		"GOOS=js GOARCH=wasm":     append(everywhere, "net/http", "github.com/fsnotify"),
	} {
		for _, path := range links(t, strings.Fields(target), "./loader/...") {
			if slices.ContainsFunc(unwanted, func(tree string) bool { return within(path, tree) }) {
				t.Errorf("with %s the loader links %s", target, path)
			}
		}
	}
}
