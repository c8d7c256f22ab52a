package main

import (
	"slices"
	"strings"
	"testing"
)

func TestWebGameLinksNoServerDatabaseOrWatcher(t *testing.T) {
	for _, build := range [][]string{{game}, {"./testdata/minimal"}, {"-tags", "satchel_lite", "./testdata/minimal"}} {
		out, err := goForWeb(append([]string{"list", "-deps"}, build...)...)
		packages := strings.Fields(out)
		if err != nil || !slices.Contains(packages, "github.com/satchel/satchel/loader") {
			t.Fatalf("%s: the loader is not among its packages: %v", build, err)
		}
		for _, pkg := range packages {
			if pkg == "net/http" || strings.Contains(pkg, "sqlite") || strings.Contains(pkg, "fsnotify") {
				t.Errorf("%s links %s", build, pkg)
			}
		}
	}
}
