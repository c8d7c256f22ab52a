package build

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/container"
	"github.com/satchel/satchel/formats/containertest"
	"github.com/satchel/satchel/formats/wwproj"
)

const projects = "../../formats/wwproj/testdata/"

func packTo(t *testing.T, output string, sources ...string) *Result {
	t.Helper()
	result, err := Job{Sources: sources, Output: output}.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func wantSameAssets(t *testing.T, a, b string) {
	t.Helper()
	diff, err := Job{Old: []string{a}, Sources: []string{b}, Output: filepath.Join(t.TempDir(), "a.bpkg")}.Run(t.Context())
	if err != nil || diff.Assets != 0 {
		t.Errorf("%s and %s differ: %+v, %v", a, b, diff, err)
	}
}

func TestAProjectPackedAgainIsIdentical(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	for _, name := range []string{"real.wwproj", "real-notoc.wwproj", "documented.wwproj", "real.wwproj"} {
		output := filepath.Join(dir, name)
		packTo(t, output, projects+name)
		want, _ := os.ReadFile(projects + name)
		if got, err := os.ReadFile(output); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s has changed (%v)", name, err)
		}
		wantSameAssets(t, projects+name, output)
	}
}

func TestCopyingAProjectOverwritesNoOtherFile(t *testing.T) {
	dir := t.TempDir()
	output, other := filepath.Join(dir, "a.wwproj"), filepath.Join(dir, "files", "red suit.png")
	packTo(t, output, projects+"real.wwproj")
	if err := os.WriteFile(other, []byte("another mod's"), 0o666); err != nil {
		t.Fatal(err)
	}
	packTo(t, output, projects+"real.wwproj")
	wantSameAssets(t, projects+"real.wwproj", output)
	if got, err := os.ReadFile(other); string(got) != "another mod's" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestMergingKeepsWhatAProjectSaysOfItsGame(t *testing.T) {
	extras, output := t.TempDir(), filepath.Join(t.TempDir(), "a.wwproj")
	if err := os.WriteFile(filepath.Join(extras, "extra.txt"), []byte("extra"), 0o666); err != nil {
		t.Fatal(err)
	}
	packTo(t, output, projects+"real.wwproj", extras)
	before, after := readProject(projects+"real.wwproj", formats.Limits{}), readProject(output, formats.Limits{})
	if after.TOC != before.TOC {
		t.Errorf("the table of contents is %q", after.TOC)
	}
	for _, c := range after.Changes {
		kept := slices.ContainsFunc(before.Changes, func(old wwproj.Change) bool { old.Associated = c.Associated; return old == c })
		if kept == (c.Name == "extra.txt") {
			t.Errorf("got %+v", c)
		}
	}
	c, err := container.Open(output, container.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	if got, err := containertest.Read(c, "extra.txt"); got != "extra" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestConvertingAProjectNamesWhatItLoses(t *testing.T) {
	dir := t.TempDir()
	warns := func(source string) bool {
		return strings.Contains(strings.Join(packTo(t, filepath.Join(dir, "a.zip"), source).Warnings, " "), "table of contents")
	}
	packTo(t, filepath.Join(dir, "plain.wwproj"), projects+"files")
	if !warns(projects+"real.wwproj") || warns(filepath.Join(dir, "plain.wwproj")) {
		t.Error("only a project that was made for a game should be warned of")
	}
}
