package loader_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/satchel/satchel/loader"
)

// spelled is n.All, worked out through the pointers that n holds.
func (n *note) spelled() string {
	text := n.Text
	for _, need := range n.Needs {
		text += "(" + need.spelled() + ")"
	}
	return text
}

func TestHeldAssetsEndUpAsTheFilesAreAfterAnyChanges(t *testing.T) {
	const count = 6
	for _, budget := range []int64{1, 0} {
		random := rand.New(rand.NewPCG(1, uint64(budget)))
		base, mod, modName, locale := files{}, files{}, "", ""
		name := func(i int) string { return fmt.Sprint(i, ".note") }
		content := func(i int) string { // needs only later notes
			text := fmt.Sprint(random.Uint32())
			for j := i + 1; j < count; j++ {
				if random.IntN(3) == 0 {
					text += "\n" + name(j)
				}
			}
			return text
		}
		var want func(key string) string
		want = func(key string) string {
			text := base[key]
			if variant, ok := base[strings.Replace(key, ".", "@"+locale+".", 1)]; ok {
				text = variant
			}
			if mod[key] != "" && mod[key] != "broken" {
				text = mod[key]
			}
			lines := strings.Split(text, "\n")
			for _, need := range lines[1:] {
				lines[0] += "(" + want(need) + ")"
			}
			return lines[0]
		}
		for i := range count {
			base[name(i)] = content(i)
		}
		g, dir := watching(t, loader.Options{Budget: budget}, base)
		held := map[*note]string{}
		for range 40 {
			for range 5 {
				switch i := random.IntN(count); random.IntN(8) {
				case 0, 1:
					key := []string{name(i), fmt.Sprint(i, "@ja.note")}[random.IntN(2)]
					base[key] = content(i)
					save(t, dir, key, base[key])
				case 2:
					check(t, os.Remove(filepath.Join(dir, name(i))))
					g.Update()
					save(t, dir, name(i), base[name(i)])
				case 3:
					if len(mod) == 0 {
						mod, modName = files{name(random.IntN(count)): "broken", name(i): content(i)}, fmt.Sprint("mod", random.Uint32())
						check(t, g.MountFS(modName, mod.fs()))
					} else {
						check(t, g.Unmount(modName))
						mod = nil
					}
				case 4:
					locale = []string{"", "ja"}[random.IntN(2)]
					g.SetLocale(locale)
				case 5:
					for n := range held {
						delete(held, n)
						break
					}
					g.reloads = nil
					collect()
				default:
					if n, err := loader.From[note](g.Manager, name(i)); err == nil {
						held[n] = name(i)
					}
				}
			}
			var differs error
			t.Cleanup(func() { check(t, differs) })
			g.until(func() bool {
				differs = nil
				for n, key := range held {
					if n.All != want(key) || n.spelled() != n.All || g.note(key).All != n.All {
						differs = errors.Join(differs, fmt.Errorf("%s is %s, or by its pointers %s, want %s", key, n.All, n.spelled(), want(key)))
					}
				}
				return differs == nil
			})
		}
	}
}

func TestABrokenDependencyDoesNotChangeItsUsers(t *testing.T) {
	g, dir := watching(t, loader.Options{}, files{"top.note": "top\nmid.note", "mid.note": "mid\nleaf.note", "leaf.note": "old"})
	top := g.note("top.note")
	save(t, dir, "leaf.note", "broken")
	keys, err := g.nextReloads()
	mentions(t, err, "broken")
	equal(t, "what was told", keys, "leaf.note")

	save(t, dir, "leaf.note", "new")
	keys, err = g.nextReloads()
	check(t, err)
	equal(t, "what was told", keys, "leaf.note mid.note top.note")
	equal(t, "the result", top.All, "top(mid(new))")
}

func TestARepairIsToldAfterTheBrokenFileWasDeleted(t *testing.T) {
	g, dir := watching(t, loader.Options{}, files{"a.note": "broken"})
	_, err := g.Load("a.note")
	mentions(t, err, "broken")
	check(t, os.Remove(filepath.Join(dir, "a.note")))
	_, err = g.nextReloads()
	mentions(t, err, "not found")
	save(t, dir, "a.note", "repaired")
	_, err = g.nextReloads()
	check(t, err)
}
