package loader_test

import (
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/loader"
)

func watching(t *testing.T, o loader.Options, f files) (g *game, dir string) {
	g, dir = newGame(t, o), f.write(t, filepath.Join(t.TempDir(), "assets"))
	check(t, g.Mount(dir))
	check(t, g.Watch())
	return g, dir
}

func TestWatchSeesEveryKindOfSave(t *testing.T) {
	g, dir := watching(t, loader.Options{}, files{"sub/a.note": "first"})
	held, path := g.note("sub/a.note"), filepath.Join(dir, "sub", "a.note")
	swap := func(folder string, content files) {
		content.write(t, folder+".new")
		check(t, os.Rename(folder, filepath.Join(t.TempDir(), "old")))
		check(t, os.Rename(folder+".new", folder))
	}
	for _, step := range []struct {
		text string
		save func(text string)
	}{
		{"overwritten", func(text string) { files{"sub/a.note": text}.write(t, dir) }},
		{"renamed over", func(text string) {
			files{"sub/a.tmp": text}.write(t, dir)
			check(t, os.Rename(filepath.Join(dir, "sub", "a.tmp"), path))
		}},
		{"deleted and back", func(text string) {
			check(t, os.Remove(path))
			_, err := g.nextReloads()
			equal(t, "the report", errors.Is(err, fs.ErrNotExist), true)
			equal(t, "a load meanwhile", g.note("sub/a.note"), held)
			files{"sub/a.note": text}.write(t, dir)
		}},
		{"in a new folder", func(text string) { swap(filepath.Join(dir, "sub"), files{"a.note": text}) }},
		{"there again", func(text string) { files{"sub/a.note": text}.write(t, dir) }},
		{"in a new root", func(text string) { swap(dir, files{"sub/a.note": text}) }},
		{"and there again", func(text string) { files{"sub/a.note": text}.write(t, dir) }},
	} {
		t.Log(step.text)
		step.save(step.text)
		g.until(func() bool { return held.Text == step.text })
		equal(t, "the next load", g.note("sub/a.note"), held)
	}
}

func TestWatchSeesNewFilesFoldersAndMounts(t *testing.T) {
	g, dir := watching(t, loader.Options{Locale: "ja"}, files{"a.note": "plain"})
	held := g.note("a.note")
	files{"a@ja.note": "variant", "new/deep/b.note": "b"}.write(t, dir)
	g.until(func() bool { return held.Text == "variant" && len(g.Find("new/**")) == 1 })

	mod := t.TempDir()
	check(t, g.Mount(mod))
	files{"a.note": "mod"}.write(t, mod)
	g.until(func() bool { return held.Text == "mod" })
}

func TestATextureOfTheSameSizeKeepsItsImage(t *testing.T) {
	g, dir := watching(t, loader.Options{Budget: 1}, files{"a.png": square(8, red)})
	piece := g.texture("a.png").Image.SubImage(image.Rect(2, 2, 4, 4))
	collect() // the sub-image is all that is held
	files{"a.png": square(8, green)}.write(t, dir)
	g.until(func() bool { return colourOf(piece) == green })

	tex := g.texture("a.png")
	files{"a.png": square(9, blue)}.write(t, dir)
	g.until(func() bool { return tex.Image.Bounds().Dx() == 9 })
	equal(t, "the colour", colourOf(tex.Image), blue)
}

func TestAChangedSidecarReloads(t *testing.T) {
	g, dir := watching(t, loader.Options{}, files{"art/a.png": square(8, red)})
	tex := g.texture("art/a.png")
	files{"art.flags": "mipmap"}.write(t, dir)
	g.until(func() bool { return len(tex.Levels) == 4 })
}

func TestARebuiltPackReloadsWhatChangedInIt(t *testing.T) {
	pack := files{"a.note": "old", "b.note": "same"}.pack(t, filepath.Join(t.TempDir(), "game.bpkg"))
	g := newGame(t, loader.Options{})
	check(t, g.Watch())
	check(t, g.Mount(pack))
	a, _ := g.note("a.note"), g.note("b.note")

	check(t, os.WriteFile(pack+".new", []byte("half a pack"), 0o666))
	check(t, os.Rename(pack+".new", pack))
	_, err := g.nextReloads()
	mentions(t, err, "game.bpkg")

	files{"a.note": "new", "b.note": "same"}.pack(t, pack)
	keys, err := g.nextReloads()
	check(t, err)
	equal(t, "what reloaded", keys, "a.note")
	equal(t, "the text", a.Text, "new")
}

func TestATouchWithoutAChangeDoesNothing(t *testing.T) {
	g, dir := watching(t, loader.Options{}, files{"a.note": "a", "b.note": "b", "marker.note": "1"})
	check(t, g.preload("**").Wait())
	check(t, os.Chtimes(filepath.Join(dir, "a.note"), time.Now(), time.Now()))
	files{"b.note": "b"}.write(t, dir)
	files{"marker.note": "2"}.write(t, dir)
	g.until(func() bool { return g.note("marker.note").Text == "2" })
	for _, r := range g.reloads {
		equal(t, "what reloaded", r.Key, "marker.note")
	}
}

// save writes by renaming, so that no half-written file is ever seen.
func save(t *testing.T, dir, name, content string) {
	draft := files{"draft": content}.write(t, t.TempDir())
	check(t, os.Rename(filepath.Join(draft, "draft"), filepath.Join(dir, name)))
}

func TestAChangeReachesItsUsersInOrderAndInOneTick(t *testing.T) {
	g, dir := watching(t, loader.Options{}, files{"top.note": "top\nmid.note", "mid.note": "mid\nleaf.note", "leaf.note": "old", "other.note": "x"})
	top, _ := g.note("top.note"), g.note("other.note")
	decoding := newGate(t, "new")
	save(t, dir, "leaf.note", "new")
	<-decoding.reached // on another goroutine, without any Update
	g.Update()
	equal(t, "meanwhile", g.note("top.note").All, "top(mid(old))")
	decoding.open()

	keys, err := g.nextReloads()
	check(t, err)
	equal(t, "the order", keys, "leaf.note mid.note top.note")
	equal(t, "the result", top.All, "top(mid(new))")
}

func TestAModelFollowsItsMaterialsAndKeepsThemWhileTheyAreBroken(t *testing.T) {
	g, dir := watching(t, loader.Options{}, files{
		"a.obj": "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "a.mtl": "newmtl m\nmap_Kd a.png\n",
		"a.png": square(4, red), "b.png": square(4, green),
	})
	model := must(loader.From[asset.Model](g.Manager, "a.obj"))
	diffuse := func() *asset.Texture { return model.Parts[0].Material.Textures["diffuse"] }
	save(t, dir, "a.mtl", "newmtl m\nmap_Kd b.png\n")
	g.until(func() bool { return colourOf(diffuse().Image) == green })

	save(t, dir, "b.png", square(4, blue))
	g.until(func() bool { return colourOf(diffuse().Image) == blue })
	equal(t, "the shared texture", diffuse(), g.texture("b.png"))

	check(t, os.Remove(filepath.Join(dir, "b.png")))
	_, err := g.nextReloads()
	mentions(t, err, "b.png")
	equal(t, "the last good texture", colourOf(diffuse().Image), blue)
}

func TestABrokenFileLeavesTheLastGoodAsset(t *testing.T) {
	g, dir := watching(t, loader.Options{}, files{"a.png": square(8, red)})
	tex := g.texture("a.png")
	save(t, dir, "a.png", square(8, green)[:40])
	_, err := g.nextReloads()
	mentions(t, err, "a.png")
	equal(t, "the colour", colourOf(g.texture("a.png").Image), red)
	equal(t, "the log", g.logged("failed to reload"), true)
	equal(t, "a current error", g.Assets()[0].Err != nil, true)

	save(t, dir, "a.png", square(8, green))
	_, err = g.nextReloads()
	check(t, errors.Join(err, g.Assets()[0].Err))
	equal(t, "the colour", colourOf(tex.Image), green)
}

func TestARepairOfAFileWhoseFirstLoadFailedIsTold(t *testing.T) {
	g, dir := watching(t, loader.Options{}, files{"a.note": "broken"})
	for _, key := range []string{"a.note", "missing.note"} {
		_, err := g.Load(key)
		mentions(t, err, key)
		save(t, dir, key, "repaired")
		keys, err := g.nextReloads()
		check(t, err)
		equal(t, "what reloaded", keys, key)
		equal(t, "the asset", g.reloads[0].Asset.(*note), g.note(key))
	}
}

func TestAPlaceholderGivesWayToTheRepairedTexture(t *testing.T) {
	g, dir := watching(t, loader.Options{Placeholders: true}, files{"broken.png": "not a picture"})
	for _, key := range []string{"broken.png", "missing.png"} {
		tex := g.texture(key)
		equal(t, "the next load", must(g.Load(key)), any(tex))
		equal(t, "the log", g.logged(key), true)
		save(t, dir, key, square(3, green))
		g.until(func() bool { return colourOf(tex.Image) == green })
	}
	_, err := g.Load("missing.note")
	mentions(t, err, "not found")
}

func TestABranchSwitchSettles(t *testing.T) {
	branch := func(text string) files {
		f := files{}
		for i := range 5000 {
			f[fmt.Sprint(i%50, "/", i, ".note")] = text
		}
		return f
	}
	g, dir := watching(t, loader.Options{}, branch("main"))
	check(t, g.preload("**").Wait())
	branch("topic").write(t, dir)
	changed := map[string]bool{}
	g.OnReload(func(r loader.Reload) {
		if r.Asset.(*note).Text == "topic" {
			equal(t, "reloaded twice: "+r.Key, changed[r.Key], false)
			changed[r.Key] = true
		}
	})
	g.until(func() bool { return len(changed) == 5000 })
}

func TestWatchingWithoutUpdateLogsAWarning(t *testing.T) {
	g, dir := watching(t, loader.Options{}, files{"a.note": "old"})
	held := g.note("a.note")
	save(t, dir, "a.note", "new")
	eventually(t, func() bool { return g.logged("Update") })
	equal(t, "the text", held.Text, "old")
	equal(t, "warnings", strings.Count(g.log.String(), "WARN"), 1)
}

func TestAPackIsFollowedAfterItsFolderIsDeletedAndMadeAgain(t *testing.T) {
	dist := filepath.Join(t.TempDir(), "dist")
	build := func(text string) string {
		check(t, os.MkdirAll(filepath.Join(dist, "linux"), 0o777))
		return files{"a.note": text}.pack(t, filepath.Join(dist, "linux", "game.bpkg"))
	}
	g := newGame(t, loader.Options{})
	check(t, errors.Join(g.Mount(build("first")), g.Watch()))
	held := g.note("a.note")
	for _, text := range []string{"second", "third"} {
		check(t, os.RemoveAll(dist))
		_, err := g.nextReloads()
		mentions(t, err, "game.bpkg")
		build(text)
		g.until(func() bool { return held.Text == text })
	}
}

func TestAKeyThatNamesAMountIsNotTakenByAFileAddedAboveIt(t *testing.T) {
	g, mod := newGame(t, loader.Options{}, files{"a.note": "base"}), t.TempDir()
	check(t, errors.Join(g.Mount(mod), g.Watch()))
	held := g.note("a.note")
	equal(t, "by its mount", g.note("0:a.note"), held)
	save(t, mod, "a.note", "mod")
	g.until(func() bool { return held.Text == "mod" })
	equal(t, "by its mount", g.note("0:a.note").Text, "base")
}
