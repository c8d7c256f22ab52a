package tree_test

import (
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/containertest"
	"github.com/satchel/satchel/formats/tree"
	"github.com/satchel/satchel/platform"
)

func layOut(items []formats.Item, o formats.WriteOptions) (fstest.MapFS, error) {
	fsys := fstest.MapFS{}
	return fsys, tree.Layout(items, o, func(files []tree.File) error {
		for _, f := range files {
			fsys[f.Name] = &fstest.MapFile{Data: f.Data}
		}
		return nil
	})
}

func TestLayoutUsesADescriptorOnlyWhereItMust(t *testing.T) {
	fsys, err := layOut([]formats.Item{
		containertest.Item(formats.Entry{Key: "a.png", Path: "a.png", Platform: platform.Web, Tags: []string{"x", "y"}, Flags: "mipmap", MIME: "image/png"}, "a"),
		containertest.Item(formats.Entry{Key: "art/b.png", Flags: "mirrorY"}, "b"),
		containertest.Item(formats.Entry{Key: "Tex_b", Path: "art/b.png", Flags: "mirrorY"}, "b"),
	}, formats.WriteOptions{})
	want := []string{"a@web.png", "a@web.png.flags", "a@web.png.tags", "art/b.png", "art/b.png.fres"}
	if got := slices.Sorted(maps.Keys(fsys)); !slices.Equal(got, want) || err != nil {
		t.Fatalf("got %q, %v", got, err)
	}
	if got := string(fsys["a@web.png.tags"].Data); got != "x\ny\n" {
		t.Errorf("the tags are %q", got)
	}
}

func TestLayoutRefusesWhatATreeCannotHold(t *testing.T) {
	removal := []formats.Item{{Entry: formats.Entry{Key: "old.png", Removed: true}}}
	for words, items := range map[string][]formats.Item{
		"old.png": removal,
		"outside": {containertest.Item(formats.Entry{Key: "../up.txt"}, "")},
	} {
		if _, err := layOut(items, formats.WriteOptions{}); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
	var warning error
	if _, err := layOut(removal, formats.WriteOptions{Lossy: true, Warn: func(w error) { warning = w }}); err != nil || warning == nil {
		t.Errorf("when lossy, got %v and the warning %v", err, warning)
	}
}

func TestAnyEntriesMountAsTheyWereLaidOut(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		_ = flag.Set("rapid.seed", "1")
	}
	names := rapid.SampledFrom([]string{"a.txt", "A.txt", "a~2.txt", "a", "a/b.txt", "a.txt.tags", "a.txt.fres", "a/.flags", "x.cpkg", "Key", "._a"})
	item := rapid.Custom(func(t *rapid.T) formats.Item {
		e := formats.Entry{
			Key:          names.Draw(t, "key"),
			Type:         rapid.SampledFrom([]formats.Type{formats.Data, formats.Script}).Draw(t, "type"),
			Platform:     rapid.SampledFrom([]platform.Flags{0, 0, platform.Linux}).Draw(t, "platform"),
			Locale:       rapid.SampledFrom([]string{"", "", "ja", "fil"}).Draw(t, "locale"),
			Flags:        rapid.SampledFrom([]formats.Flags{"", "mirrorY"}).Draw(t, "flags"),
			Tags:         rapid.SampledFrom([][]string{nil, {"a", "b"}, {"two\nlines"}}).Draw(t, "tags"),
			Dependencies: rapid.SampledFrom([][]string{nil, nil, {"Key"}}).Draw(t, "dependencies"),
		}
		if e.Path = e.Key; rapid.Bool().Draw(t, "elsewhere") {
			e.Path = names.Draw(t, "path")
		}
		return containertest.Item(e, rapid.SampledFrom([]string{"", "1", "2"}).Draw(t, "content"))
	})
	rapid.Check(t, func(t *rapid.T) {
		items := rapid.SliceOfNDistinct(item, 1, 12, func(i formats.Item) string { return i.Name() }).Draw(t, "items")
		fsys, err := layOut(items, formats.WriteOptions{})
		if err != nil {
			t.Fatal(err)
		}
		c, err := tree.Open(fsys, tree.Options{})
		if err != nil {
			t.Fatal(err)
		}
		containertest.Compare(t, c, items)
	})
}
