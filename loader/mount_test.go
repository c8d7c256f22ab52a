package loader_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/satchel/satchel/loader"
	"github.com/satchel/satchel/platform"
)

func TestAModIsLoadedAtOnceAndReachesHeldAssetsInUpdate(t *testing.T) {
	g := newGame(t, loader.Options{}, files{"a.note": "a\nb.note", "b.note": "base", "c.note": "c"})
	a, b, c := g.note("a.note"), g.note("b.note"), g.note("c.note")

	check(t, g.MountFS("mod", files{"B.note": "mod"}.fs()))
	fresh := g.note("a.note")
	equal(t, "a new load", fresh.All, "a(mod)")
	equal(t, "what is held, before Update", a.All+b.All, "a(base)base")
	equal(t, "the base's own", g.note("0:b.note").Text, "base")
	g.until(func() bool { return b.Text == "mod" })
	equal(t, "its user, in the same tick", a.All, "a(mod)")
	equal(t, "an asset that the mod leaves alone", g.note("c.note"), c)

	check(t, g.Unmount("mod"))
	g.until(func() bool { return b.Text == "base" })
	equal(t, "both copies", a.All+fresh.All, "a(base)a(base)")
}

func TestAVariantLoadedByItsOwnNameStaysThatVariant(t *testing.T) {
	g := newGame(t, loader.Options{Locale: "ja"}, files{"flag@ja.note": "ja", "flag.note": "none", "a@ja.note": "ja", "a.note": "none"})
	flag, a := g.note("flag@ja.note"), g.note("a.note")
	g.SetLocale("en")
	g.until(func() bool { return a.Text == "none" })
	equal(t, "the flag", flag.Text, "ja")
}

func TestLocalesFallBack(t *testing.T) {
	g := newGame(t, loader.Options{}, files{"t.note": "none", "t@pt.note": "pt", "t@pt-BR.note": "pt-BR"})
	held := g.note("t.note")
	for _, step := range [][2]string{{"pt_BR", "pt-BR"}, {"pt-PT", "pt"}, {"ja", "none"}} {
		g.SetLocale(step[0])
		g.until(func() bool { return held.Text == step[1] })
		equal(t, "the next load", g.note("t.note"), held)
	}
}

func TestThePredictedGraphicsAPIIsCorrected(t *testing.T) {
	t.Setenv("EBITENGINE_GRAPHICS_LIBRARY", "vulkan") // which no running game has
	equal(t, "the prediction", platform.Detect().Has(platform.Vulkan), true)
	g := newGame(t, loader.Options{}, files{"a.note": "other", "a@vulkan.note": "vulkan"})
	equal(t, "the variant", g.note("a.note").Text, "other")
	equal(t, "a platform that was given", newGame(t, loader.Options{Platform: platform.Vulkan}).Platform(), platform.Vulkan)
}

func TestAModsBrokenFileFallsBackToTheOneBeneath(t *testing.T) {
	g := newGame(t, loader.Options{}, files{"a.note": "base", "b.note": "base"}, files{"a.note": "broken"})
	equal(t, "a first load", g.note("a.note").Text, "base")
	equal(t, "the log", g.logged("the note is broken"), true)
	_, err := g.nextReloads()
	mentions(t, err, "a.note", "the note is broken")

	b := g.note("b.note")
	check(t, g.MountFS("mod", files{"b.note": "broken"}.fs()))
	_, err = g.nextReloads()
	mentions(t, err, "b.note", "in mod", "the note is broken")
	equal(t, "what is held", b.Text, "base")
}

func TestAKeyGoesWithItsMountAndWhatIsHeldStays(t *testing.T) {
	g := newGame(t, loader.Options{}, files{}, files{"a.note": "mod"})
	held := g.note("a.note")
	check(t, g.Unmount("1"))
	_, err := g.nextReloads()
	equal(t, "the report", errors.Is(err, fs.ErrNotExist), true)
	_, err = g.Load("a.note")
	equal(t, "a load", errors.Is(err, fs.ErrNotExist), true)
	equal(t, "what is held", held.Text, "mod")
	equal(t, "the log", g.logged("a.note"), false)
	equal(t, "unmounting again", errors.Is(g.Unmount("1"), fs.ErrNotExist), true)

	check(t, g.MountFS("2", files{"a.note": "back"}.fs()))
	g.until(func() bool { return held.Text == "back" })
}

func TestMountOptions(t *testing.T) {
	g := newGame(t, loader.Options{})
	pack := must(os.ReadFile(files{"a.note": "a\n/b.note", "b.note": "b"}.pack(t, filepath.Join(t.TempDir(), "p"))))
	check(t, g.MountReader("p.bpkg", bytes.NewReader(pack), int64(len(pack)), loader.At("dlc/1"), loader.Named("extra")))
	equal(t, "a note", g.note("extra:dlc/1/a.note").All, "a(b)")
	mentions(t, g.MountFS("x", files{}.fs(), loader.At("../up")), "prefix")
	check(t, g.Unmount("extra"))
	equal(t, "keys", len(g.Find()), 0)
}

func TestALinkOutOfAFolderIsFollowedOnlyOnRequest(t *testing.T) {
	outside, dir := files{"secret.note": "outside"}.write(t, t.TempDir()), t.TempDir()
	check(t, os.Symlink(filepath.Join(outside, "secret.note"), filepath.Join(dir, "a.note")))
	g := newGame(t, loader.Options{})
	check(t, g.Mount(dir))
	_, err := g.Load("a.note")
	mentions(t, err, "link")
	_, err = g.Load("../" + filepath.Base(outside) + "/secret.note")
	equal(t, "a key that leads out", errors.Is(err, fs.ErrNotExist), true)
	check(t, g.Mount(dir, loader.FollowLinks()))
	equal(t, "the text", g.note("a.note").Text, "outside")
}

// isOpen reports whether this process has a file open, as far as the system lets it find out.
func isOpen(path string) bool {
	if runtime.GOOS == "windows" {
		return os.Rename(path, path) != nil
	}
	want, _ := os.Stat(path)
	descriptors, _ := filepath.Glob("/dev/fd/*")
	for _, fd := range descriptors {
		if info, err := os.Stat(fd); err == nil && os.SameFile(info, want) {
			return true
		}
	}
	return false
}

func TestAnUnmountedFileIsClosedOnceNothingStreamsFromIt(t *testing.T) {
	long := strings.Repeat("la", 1<<20)
	pack := files{"song.bin": long}.pack(t, filepath.Join(t.TempDir(), "mod.bpkg"))
	g := newGame(t, loader.Options{})
	check(t, g.Mount(pack))
	song := must(g.Open("song.bin"))
	check(t, g.Unmount(pack))
	equal(t, "the stream is whole", string(must(io.ReadAll(song))) == long, true)
	equal(t, "open while streaming", isOpen(pack), true)
	check(t, song.Close())
	equal(t, "open afterwards", isOpen(pack), false)

	check(t, g.Mount(pack))
	must(g.Open("song.bin"))
	check(t, g.Close())
	equal(t, "open after Close", isOpen(pack), false)
}

func TestTheMountStackAgreesWithASimpleModel(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		g := newGame(t, loader.Options{Budget: rapid.SampledFrom([]int64{1, 1 << 20}).Draw(r, "budget")})
		defer g.Close()
		var (
			stack  []files
			names  []string
			locale string
			held   = map[*note]string{}
			key    = rapid.SampledFrom([]string{"a", "b", "c"})
		)
		meaning := func(key string) string {
			for i := len(stack) - 1; i >= 0; i-- {
				for _, name := range []string{key + "@" + locale + ".note", key + ".note"} {
					if text, ok := stack[i][name]; ok {
						return text
					}
				}
			}
			return ""
		}
		mounted := 0
		r.Repeat(map[string]func(*rapid.T){
			"mount": func(r *rapid.T) {
				mounted++
				layer := files{}
				for range 3 {
					name := key.Draw(r, "key") + rapid.SampledFrom([]string{"", "", "@ja"}).Draw(r, "variant") + ".note"
					layer[name] = fmt.Sprint(name, mounted)
				}
				stack, names = append(stack, layer), append(names, fmt.Sprint(mounted))
				check(t, g.MountFS(fmt.Sprint(mounted), layer.fs()))
			},
			"unmount": func(r *rapid.T) {
				if len(stack) > 0 {
					i := rapid.IntRange(0, len(stack)-1).Draw(r, "which")
					check(t, g.Unmount(names[i]))
					stack, names = append(stack[:i], stack[i+1:]...), append(names[:i], names[i+1:]...)
				}
			},
			"locale": func(r *rapid.T) {
				locale = rapid.SampledFrom([]string{"", "ja"}).Draw(r, "locale")
				g.SetLocale(locale)
			},
			"load": func(r *rapid.T) {
				k := key.Draw(r, "key")
				n, err := loader.From[note](g.Manager, k+".note")
				if want := meaning(k); want == "" && !errors.Is(err, fs.ErrNotExist) || want != "" && (err != nil || n.Text != want) {
					r.Fatalf("%s is %v, %v; want %q", k, n, err, want)
				}
				if n != nil {
					held[n] = k
				}
			},
			"update": func(*rapid.T) { g.Update() },
		})
		for n, k := range held {
			g.until(func() bool { return meaning(k) == "" || n.Text == meaning(k) })
		}
	})
}

func TestAnUnmountedLevelLeavesNoErrorsAndIsNotDecodedAgain(t *testing.T) {
	g := newGame(t, loader.Options{}, files{"marker.note": "1"}, files{"level.note": "level"})
	marker, _ := g.note("marker.note"), g.note("level.note")
	check(t, g.Unmount("1"))
	_, _ = g.nextReloads()
	equal(t, "assets and errors", len(g.Assets()), 1)

	collect()
	check(t, g.MountFS("1", files{"level.note": "level", "marker.note": "2"}.fs()))
	keys, err := g.nextReloads()
	check(t, err)
	equal(t, "what reloaded", keys+" "+marker.Text, "marker.note 2")
}

func TestDecodeFallsBackFromAModsBrokenFile(t *testing.T) {
	g := newGame(t, loader.Options{}, files{"a.note": "base"}, files{"a.note": "broken"})
	equal(t, "the copy", must(loader.Decode[note](g.Manager, "a.note")).Text, "base")
	equal(t, "the log", g.logged("in 1: the note is broken"), true)
}

func TestAFileAddedAfterMountingIsFoundWithoutWatch(t *testing.T) {
	dir := files{"a.note": "a\nparts/b.note"}.write(t, t.TempDir())
	g := newGame(t, loader.Options{})
	check(t, g.Mount(dir, loader.At("dlc")))
	_, err := g.Load("dlc/a.note")
	mentions(t, err, "b.note", "not found")

	files{"parts/b.note": "b"}.write(t, dir)
	equal(t, "a dependency", g.note("dlc/a.note").All, "a(b)")
	files{"c.txt": "c"}.write(t, dir)
	equal(t, "a file", string(must(g.ReadFile("dlc/c.txt"))), "c")
	files{"d.txt": "d", "d.txt.tags": "new"}.write(t, dir)
	equal(t, "its tags", fmt.Sprint(must(g.Info("dlc/d.txt")).Tags), "[new]")
	_, err = g.Load("dlc/d.txt.tags")
	mentions(t, err, "not found")
}

func TestAnUnmountedTextureDoesNotBecomeAPlaceholder(t *testing.T) {
	g := newGame(t, loader.Options{Placeholders: true}, files{}, files{"a.png": square(4, green)})
	held := g.texture("a.png")
	check(t, g.Unmount("1"))
	_, _ = g.nextReloads()
	equal(t, "the colour", colourOf(held.Image), green)
}
