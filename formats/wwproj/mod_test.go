package wwproj_test

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/container"
	"github.com/satchel/satchel/formats/containertest"
	"github.com/satchel/satchel/formats/wwproj"
)

func TestConforms(t *testing.T) {
	containertest.Run(t, containertest.Format{Name: "test.wwproj", Write: wwproj.Write})
}

// contents gives each asset's bytes, followed by its tags.
func contents(c formats.Container) map[string]string {
	all := map[string]string{}
	for _, e := range must(formats.List(c)) {
		all[e.Name()] = strings.Join(append([]string{string(must(formats.Read(c, &e, nil, formats.Limits{})))}, e.Tags...), " #")
	}
	return all
}

func TestFixturesMountAsMods(t *testing.T) {
	file := func(name string) string { return string(must(os.ReadFile("testdata/files/" + name))) }
	for name, want := range map[string]map[string]string{
		"real": {
			"textures/hero/suit.png": file("red suit.png"), "models/gadget.obj": file("gadget_v2.obj"), "9F00112233445566": file("unnamed.bin"),
			"textures/hero/emblem.png": file("emblem.png"), "textures/signs/café.png": file("café.png"),
		},
		"real-notoc": {"config/game.json": file("hard.json")},
		"documented": {
			"textures/hero/suit.png": file("red suit.png") + " #reviewed", "models/gadget.obj": file("gadget_v2.obj"),
			"textures/signs/café.png": file("café.png"), "thwip.wav": file("thwip.wav"),
		},
	} {
		mod := must(wwproj.Open(fixture(name), os.DirFS("testdata"), formats.Limits{}))
		if got := contents(mod); !maps.Equal(got, want) {
			t.Errorf("%s: got %q", name, slices.Sorted(maps.Keys(got)))
		}
		if warnings := formats.Describe(mod).Warnings; len(warnings) > 0 {
			t.Errorf("%s: %v", name, warnings)
		}
	}
}

func project(layout wwproj.Layout, key string, associated ...string) []byte {
	p := wwproj.Project{Layout: layout, TOC: wwproj.NoTOC}
	for _, text := range associated {
		p.Changes = append(p.Changes, wwproj.Change{Marker: wwproj.Replace, Span: 1, FullPath: key, Associated: text})
	}
	return p.Bytes()
}

func TestWhereAReplacementIsFound(t *testing.T) {
	dir := fstest.MapFS{"art/new.txt": {Data: []byte("beside")}, "files/new.txt": {Data: []byte("in files")}, "files/bare": {Data: []byte("bare")}}
	for _, c := range []struct {
		associated    []string
		want, warning string
	}{
		{[]string{`art\new.txt`}, "beside", ""},
		{[]string{`.\ART\New.TXT`}, "beside", ""},
		{[]string{`C:\art\NEW.txt`}, "in files", ""},
		{[]string{"/art/new.txt"}, "in files", ""},
		{[]string{"../art/new.txt"}, "in files", ""},
		{[]string{"v1.2", "bare", "ui/menu", "Looks good."}, "bare #Looks good. #ui/menu #v1.2", ""},
		{[]string{"art/new.txt", "new.txt"}, "beside", "two replacements"},
		{[]string{`D:\gone`}, "", `a.txt: its replacement D:\gone is missing`},
		{[]string{"gone.png"}, "", "is missing"},
		{[]string{"only a note"}, "", ""},
	} {
		mod := must(wwproj.Open(project(wwproj.Documented, "a.txt", c.associated...), dir, formats.Limits{}))
		warnings := formats.Describe(mod).Warnings
		if got := contents(mod)["a.txt"]; got != c.want || (c.warning == "") != (len(warnings) == 0) || !strings.Contains(fmt.Sprint(warnings), c.warning) {
			t.Errorf("%q: got %q, %v", c.associated, got, warnings)
		}
	}
}

func TestNothingOutsideTheProjectsFolderIsRead(t *testing.T) {
	dir := t.TempDir()
	secret, file := filepath.Join(dir, "secret.txt"), filepath.Join(dir, "mod", "a.wwproj")
	must(0, os.WriteFile(secret, []byte("secret"), 0o666))
	must(0, os.MkdirAll(filepath.Join(dir, "mod", "files"), 0o777))
	must(0, os.WriteFile(filepath.Join(dir, "mod", "files", "own.txt"), nil, 0o666))
	_ = os.Symlink(secret, filepath.Join(dir, "mod", "files", "link.txt")) // where there are no links, the file is just missing
	for _, c := range [][2]string{{"a.txt", secret}, {"a.txt", "../secret.txt"}, {"a.txt", "link.txt"}, {`..\a.txt`, "own.txt"}} {
		must(0, os.WriteFile(file, project(wwproj.Real, c[0], c[1]), 0o666))
		mod := must(container.Open(file, container.Options{}))
		if got, warnings := contents(mod), formats.Describe(mod).Warnings; len(got) > 0 || len(warnings) != 1 {
			t.Errorf("%q: got %q, %v", c, got, warnings)
		}
		mod.Close()
	}
}

func TestWrittenProjectListsReplacedAssetsFirst(t *testing.T) {
	file := filepath.Join(t.TempDir(), "mod.wwproj")
	items := []formats.Item{containertest.Item(formats.Entry{Key: "a"}, "added"), containertest.Item(formats.Entry{Key: "textures/a.png"}, "replaced")}
	must(0, wwproj.WriteMod(file, items, func(name string) bool { return name != "a" }, nil, formats.WriteOptions{}))
	p := must(wwproj.Parse(must(os.ReadFile(file)), formats.Limits{}))
	var got []string
	for _, c := range p.Changes {
		data := must(os.ReadFile(filepath.Join(filepath.Dir(file), c.Associated)))
		got = append(got, fmt.Sprint(c.Marker, " ", c.Name, " ", c.FullPath, " ", c.RefPath, " ", c.Archive, " ", string(data)))
	}
	want := []string{`R a.png textures\a.png 0/924C2324BE884EBA  replaced`, "A a a 0/AF151533A715AD2A - added"}
	if p.Layout != wwproj.Real || p.TOC != wwproj.NoTOC || !slices.Equal(got, want) || len(p.Written()) != 2 {
		t.Errorf("got %q in %+v", got, p)
	}
}

func FuzzMod(f *testing.F) {
	for _, name := range fixtures {
		f.Add(fixture(name))
	}
	dir := fstest.MapFS{"files/red suit.png": {Data: []byte("x")}, "files/hard.json": {Data: []byte("x")}}
	f.Fuzz(func(t *testing.T, data []byte) {
		mod, err := wwproj.Open(data, dir, formats.Limits{})
		if err != nil {
			return
		}
		entries, _ := formats.List(mod)
		for _, e := range entries {
			if got, err := formats.Read(mod, &e, nil, formats.Limits{}); err == nil && !bytes.Equal(got, []byte("x")) {
				t.Errorf("%s is %q", e.Key, got)
			}
		}
	})
}
