package resolve_test

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/platform"
	"github.com/satchel/satchel/resolve"
)

func init() { _ = flag.Set("rapid.seed", "1") }

// shelf is a container of entries without content, by folded key.
type shelf map[string][]formats.Entry

func (s shelf) Lookup(key string) ([]formats.Entry, error) {
	return slices.Clone(s[formats.Fold(key)]), nil
}
func (shelf) Open(*formats.Entry) (io.ReadSeekCloser, error) { return nil, errors.ErrUnsupported }
func (shelf) Close() error                                   { return nil }
func (s shelf) add(e formats.Entry)                          { s[formats.Fold(e.Key)] = append(s[formats.Fold(e.Key)], e) }

func (s shelf) Entries() (all []formats.Entry, _ error) {
	for _, entries := range s {
		all = append(all, entries...)
	}
	return all, nil
}

// stack has a mount "m0", "m1" and so on for each list of names. "-a" removes a, and "a>b>c" depends on b and c.
func stack(have platform.Flags, locale string, lists ...string) *resolve.Namespace {
	n := &resolve.Namespace{Platform: have, Locale: locale}
	for i, list := range lists {
		s := shelf{}
		for item := range strings.FieldsSeq(list) {
			names := strings.Split(strings.TrimPrefix(item, "-"), ">")
			e := formats.Entry{Path: names[0], Dependencies: names[1:], Removed: item[0] == '-', MIME: fmt.Sprint("m", i, ":", names[0])}
			e.Key, e.Platform, e.Locale = formats.SplitVariant(names[0])
			s.add(e)
		}
		n.Mounts = append(n.Mounts, resolve.NewMount(fmt.Sprint("mods/m", i, ".zip"), s))
	}
	return n
}

// origin says which mount and file an entry came from, or "" for a missing key.
func origin(f resolve.Found, err error) string {
	if errors.Is(err, fs.ErrNotExist) {
		return ""
	} else if err != nil {
		return err.Error()
	}
	return strings.TrimSuffix(f.MIME+"#"+f.Part, "#")
}

func TestWhatAKeyMeans(t *testing.T) {
	n := stack(platform.Linux|platform.OpenGL, "pt-BR",
		"mount@linux.png locale@linux+opengl.png locale@pt.png flags@opengl.png flags@linux+opengl.png mask@linux.png mask@opengl.png "+
			"only@windows.png Twin.png twin.png gone.png c#.glb m1:literal.png",
		"mount.png -gone.png literal.png")
	for key, want := range map[string]string{
		"mount.png": "m1:mount.png", "locale.png": "m0:locale@pt.png", "flags.png": "m0:flags@linux+opengl.png", "mask.png": "m0:mask@opengl.png",
		"only.png": "", "only@windows.png": "m0:only@windows.png", "Twin.png": "m0:Twin.png", "twin.png": "m0:twin.png",
		"gone.png": "", "m0:gone.png": "m0:gone.png", "M0:Mount.png": "m0:mount@linux.png", "m1:literal.png": "m0:m1:literal.png",
		"mount.png#Walk": "m1:mount.png#Walk", "c#.glb#Run": "m0:c#.glb#Run", "../mount.png": "", "m2:mount.png": "", "": "",
	} {
		if got := origin(n.Resolve(key)); got != want {
			t.Errorf("%q means %q, want %q", key, got, want)
		}
	}
}

func TestAMissingKeySaysWhatWouldHelp(t *testing.T) {
	n := stack(platform.Linux, "", "ui/hero.png only@windows.png gone.png", "-gone.png")
	for key, want := range map[string]string{
		"ui/heor.png": `did you mean "ui/hero.png"?`, "hero.png": `"ui/hero.png"`, "ui/hero.jpg": `"ui/hero.png"`,
		"only.png": `only "only@windows.png"; this is linux`, "gone.png": "mods/m1.zip removes it", "far": "not found in mods/m0.zip, mods/m1.zip",
	} {
		if _, err := n.Resolve(key); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", key, err, want)
		}
	}
}

func TestReferences(t *testing.T) {
	n := stack(0, "", "m/a.obj m/wood.png m/maps/wood.png wood.png root.png up/x.png")
	from, _ := n.Resolve("m/a.obj")
	for ref, want := range map[string]string{
		"wood.png": "m0:m/wood.png", "/wood.png": "m0:wood.png", "root.png": "m0:root.png", `..\UP\x.png`: "m0:up/x.png",
		`X:\art\maps\wood.png`: "m0:m/maps/wood.png", "/home/me/textures/wood.png": "m0:m/wood.png", "../../root.png": "", "other/wood.png": "",
	} {
		if got := origin(n.Reference(from, ref)); got != want {
			t.Errorf("%q means %q, want %q", ref, got, want)
		}
	}
}

func TestMatch(t *testing.T) {
	n := stack(0, "", "a.png l/1/a.png l/1/b/c.ogg l/10/a.png [x].png only@web.png", "-a.png L/1/A.png")
	for pattern, want := range map[string]string{
		"l/1/**": "L/1/A.png l/1/b/c.ogg", "l/1": "L/1/A.png l/1/b/c.ogg", "**/A.{png,jpg}": "L/1/A.png l/10/a.png", "[x].png": "[x].png", "*.png": "[x].png", "z/*": "",
	} {
		matches, err := n.Match(pattern)
		var keys []string
		for _, f := range matches {
			keys = append(keys, f.Key)
		}
		if got := strings.Join(keys, " "); got != want || (want == "") != errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%q matches %q, %v; want %q", pattern, got, err, want)
		}
	}
}

func order(n *resolve.Namespace, key string) string {
	root, _ := n.Resolve(key)
	found, err := n.Order(root, nil)
	if err != nil {
		return err.Error()
	}
	var keys []string
	for _, f := range found {
		keys = append(keys, f.Key)
	}
	return strings.Join(keys, " ")
}

func TestOrder(t *testing.T) {
	n := stack(0, "", "top>left>right left>base right>base base loop>x x>y y>x broken>half half>nothing")
	for key, want := range map[string]string{
		"top":    "base left right top",
		"loop":   `dependency cycle: "loop" -> "x" -> "y" -> "x"`,
		"broken": "half broken",
	} {
		if got := order(n, key); got != want {
			t.Errorf("%s gives %s, want %s", key, got, want)
		}
	}
}

func TestALongChainIsOrderedUpToTheLimit(t *testing.T) {
	var chain strings.Builder
	for i := range 50_000 {
		fmt.Fprintf(&chain, "k%d>k%d ", i, i+1)
	}
	n := stack(0, "", chain.String()+"k50000")
	if got := order(n, "k0"); !strings.HasPrefix(got, "k50000 k49999 ") || !strings.HasSuffix(got, " k1 k0") {
		t.Errorf("the order is %.80s", got)
	}
	n.Limits.Depth = 100
	if got := order(n, "k0"); !strings.Contains(got, "Limits.Depth") {
		t.Errorf("past the limit: %.80s", got)
	}
}

func TestAMergedStackMeansWhatTheStackMeans(t *testing.T) {
	name := rapid.SampledFrom([]string{"a.x", "a@linux.x", "a@opengl.x", "a@windows.x", "a@linux+opengl.x", "a@ja.x", "a@ja@linux.x", "a@ja-JP.x", "b.x"})
	rapid.Check(t, func(t *rapid.T) {
		var lists []string
		for range 3 {
			lists = append(lists, strings.Join(rapid.SliceOfNDistinct(name, 0, 3, rapid.ID).Draw(t, "names"), " "))
		}
		merged, err := stack(0, "", lists...).Merged()
		if err != nil {
			t.Fatal(err)
		}
		one := shelf{}
		for _, f := range merged {
			one.add(f.Entry)
		}
		for _, have := range []platform.Flags{platform.Linux | platform.OpenGL, platform.Linux | platform.Vulkan, platform.Windows | platform.OpenGL, platform.Web} {
			for _, locale := range []string{"", "ja", "ja-JP"} {
				n := stack(have, locale, lists...)
				want := origin(n.Resolve("a.x"))
				if got := origin(n.Over([]*resolve.Mount{resolve.NewMount("one", one)}).Resolve("a.x")); got != want {
					t.Fatalf("on %v in %q it means %q, want %q", have, locale, got, want)
				}
			}
		}
	})
}
