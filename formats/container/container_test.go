package container_test

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/container"
	"github.com/satchel/satchel/formats/containertest"
	"github.com/satchel/satchel/formats/tree"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func keys(c formats.Container) (keys []string) {
	for _, e := range must(formats.List(c)) {
		keys = append(keys, e.Key)
	}
	slices.Sort(keys)
	return keys
}

func mentions(err error, words string) bool {
	return err != nil && strings.Contains(err.Error(), words)
}

func openBytes(name, content string) (formats.Container, error) {
	return container.OpenReader(name, strings.NewReader(content), int64(len(content)), container.Options{})
}

func ExampleOpen() {
	c, err := container.Open("testdata/powershell.zip", container.Options{})
	if err != nil {
		panic(err)
	}
	defer c.Close()
	entries, _ := c.Lookup("GFX/ui/Button.png")
	fmt.Println(entries[0].Key, entries[0].Type, entries[0].Size)
	// Output: gfx/ui/button.png texture 116
}

func TestWhatCannotBeMountedSaysWhy(t *testing.T) {
	for _, c := range []struct{ name, content, words string }{
		{"game.db", "", `import _ "github.com/satchel/satchel/formats/assetdb"`},
		{"game.dat", "SQLite format 3\x00", "formats/assetdb"},
		{"hero.png", "\x89PNG", ".bpkg .cpkg"},
		{"a.fres", "{}", "from its folder"},
		{"a.wwproj", "", "from its folder"},
		{"a.waa", strings.Repeat("?", 99), "WALG"},
	} {
		if _, err := openBytes(c.name, c.content); !mentions(err, c.words) || !mentions(err, c.name) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.words)
		}
	}
	if _, err := container.Open("testdata/none", container.Options{}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestContentCountsForMoreThanTheExtension(t *testing.T) {
	c := must(openBytes("mod.bpkg", string(must(os.ReadFile("testdata/finder.zip")))))
	if got := keys(c); !slices.Equal(got, []string{"gfx/café.png", "text/entrée.txt"}) {
		t.Errorf("got %q", got)
	}
}

func TestARegisteredFormatMounts(t *testing.T) {
	container.Register(container.Format{
		Match: func(head []byte) bool { return string(head) == "custom" },
		Open: func(f container.File, _ container.Options) (formats.Container, error) {
			return tree.Open(fstest.MapFS{f.Name: {}}, tree.Options{})
		},
	})
	if got := keys(must(openBytes("dir/x.own", "custom"))); !slices.Equal(got, []string{"x.own"}) {
		t.Errorf("got %q", got)
	}
}

// forwardFS has files that can only be read in order.
type forwardFS struct{ fstest.MapFS }

func (f forwardFS) Open(name string) (fs.File, error) {
	file, err := f.MapFS.Open(name)
	return struct{ fs.File }{file}, err
}

func TestFilesThatCannotSeekStillDo(t *testing.T) {
	fsys := forwardFS{fstest.MapFS{"a.txt": {Data: []byte("0123")}, "in/a.zip": {Data: must(os.ReadFile("testdata/powershell.zip"))}}}
	c := must(container.OpenFS(fsys, container.Options{}))
	r := must(c.Open(&must(c.Lookup("a.txt"))[0]))
	defer r.Close()
	must(io.ReadAll(r))
	if must(r.Seek(1, io.SeekStart)); string(must(io.ReadAll(r))) != "123" {
		t.Error("seeking back gave other bytes")
	}
	if data, err := containertest.Read(must(container.OpenFile(fsys, "in/a.zip", container.Options{})), "data/slime.json"); len(data) != 9 {
		t.Errorf("got %q, %v", data, err)
	}
}

func TestAMountedFolderCanBeReplaced(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "assets")
	err := os.CopyFS(dir, fstest.MapFS{"a.txt": {}})
	c := must(container.Open(dir, container.Options{}))
	err = errors.Join(err, os.RemoveAll(dir), os.CopyFS(dir, fstest.MapFS{"b.txt": {Data: []byte("b")}}), c.(formats.Refresher).Refresh([]string{"."}))
	if data, readErr := containertest.Read(c, "b.txt"); data != "b" || err != nil {
		t.Errorf("got %q, %v, %v", data, readErr, err)
	}
}
