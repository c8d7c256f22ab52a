package loader_test

import (
	"errors"
	"html/template"
	"image/png"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/satchel/satchel/loader"
	"github.com/satchel/satchel/platform"
)

var site = files{
	"page.tmpl": "Hello, {{.}}", "art/a.png": square(4, red), "art/a.png.flags": "mirrorY", "art/deep/B.txt": "any",
	"art/deep/B@linux.txt": "linux", "art.txt": "", "m.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
}

func TestAManagerIsAFileSystem(t *testing.T) {
	for _, location := range []string{site.write(t, t.TempDir()), site.pack(t, filepath.Join(t.TempDir(), "site.bpkg"))} {
		g := newGame(t, loader.Options{Platform: platform.Linux})
		check(t, fstest.TestFS(g))
		check(t, g.Mount(location))
		check(t, g.MountFS("mod", files{"Art/c.txt": "c", "page.tmpl": "Hi, {{.}}"}.fs()))
		check(t, g.MountFS("dlc", files{"d.txt": "d"}.fs(), loader.At("dlc/1")))
		check(t, fstest.TestFS(g, "page.tmpl", "art/a.png", "art/c.txt", "art/deep/B.txt", "m.obj", "dlc/1/d.txt"))

		equal(t, "a variant", string(must(fs.ReadFile(g, "art/deep/b.txt"))), "linux")
		equal(t, "a picture", colourOf(must(png.Decode(must(g.Open("art/a.png"))))), red)
		var page strings.Builder
		check(t, must(template.ParseFS(g, "*.tmpl")).Execute(&page, "you"))
		equal(t, "a template", page.String(), "Hi, you")
		_, err := g.Open("art/a.png.flags")
		equal(t, "a sidecar is missing", errors.Is(err, fs.ErrNotExist), true)
	}
}

func TestOpenAllGivesEveryVersionWeakestFirst(t *testing.T) {
	g := newGame(t, loader.Options{Locale: "pt-BR"},
		files{"s.txt": "1", "s@pt.txt": "2", "s@pt-BR.txt": "3", "s@ja.txt": "no"}, files{"s.txt": "4"})
	all := ""
	for _, f := range must(g.OpenAll("s.txt")) {
		all += string(must(io.ReadAll(f)))
		check(t, f.Close())
	}
	equal(t, "the versions", all, "1234")
}

func TestDefaultFindsAssetsWithNoSetUp(t *testing.T) {
	module := files{"go.mod": "module game", "levels/levels.go": ""}.write(t, t.TempDir())
	t.Chdir(filepath.Join(module, "levels"))
	fresh := func() (*note, error) {
		loader.SetDefault(nil)
		defer loader.SetDefault(nil)
		defer loader.Default().Close()
		return loader.Get[note]("a.note")
	}
	_, err := fresh()
	mentions(t, err, "no assets folder or assets.bpkg in", module)

	check(t, os.WriteFile(filepath.Join(module, "assets.bpkg"), []byte("no pack"), 0o666))
	_, err = fresh()
	mentions(t, err, "a.note", "assets.bpkg")

	files{"a.note": "pack"}.pack(t, filepath.Join(module, "assets.bpkg"))
	equal(t, "at the module's root", must(fresh()).Text, "pack")
	files{"assets/a.note": "folder"}.write(t, module)
	equal(t, "beside a pack", must(fresh()).Text, "folder")
	files{"levels/assets/a.note": "here"}.write(t, module)
	equal(t, "in the working directory", must(fresh()).Text, "here")
}

func TestEmbedMountsALoneFolderOrPacks(t *testing.T) {
	pack := func(text string) string {
		return string(must(os.ReadFile(files{"a.note": text}.pack(t, filepath.Join(t.TempDir(), "p")))))
	}
	defer loader.SetDefault(nil)
	for want, embedded := range map[string]files{
		"in a folder":      {"assets/a.note": "in a folder"},
		"at the root":      {"a.note": "at the root", "more/b.note": ""},
		"the later pack":   {"1.bpkg": pack("the first"), "2.bpkg": pack("the later pack")},
		"in a folder pack": {"data/game.bpkg": pack("in a folder pack")},
	} {
		m := loader.Embed(embedded.fs())
		equal(t, "the text", must(loader.Key[note]("a.note").Get()).Text, want)
		check(t, m.Close())
	}
}

func TestDefaultTriesAgainUntilItHasMounted(t *testing.T) {
	dir := files{"go.mod": "module game"}.write(t, t.TempDir())
	t.Chdir(dir)
	loader.SetDefault(nil)
	defer loader.SetDefault(nil)
	defer loader.Default().Close()
	_, err := loader.Load("a.note")
	mentions(t, err, "no assets folder")

	files{"a.note": "downloaded"}.pack(t, filepath.Join(dir, "assets.bpkg"))
	equal(t, "the text", must(loader.Get[note]("a.note")).Text, "downloaded")
	_, err = loader.Load("other")
	equal(t, "a later error", err.Error(), `load "other": not found in `+filepath.Join(must(os.Getwd()), "assets.bpkg"))
}
