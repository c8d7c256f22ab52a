package tree_test

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/containertest"
	"github.com/satchel/satchel/formats/tree"
	"github.com/satchel/satchel/platform"
)

// files makes a file system of names and contents, in turn.
func files(pairs ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for pair := range slices.Chunk(pairs, 2) {
		fsys[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return fsys
}

func open(t *testing.T, fsys fs.FS) *tree.Tree {
	t.Helper()
	c, err := tree.Open(fsys, tree.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close() })
	return c
}

func descriptor(file, key, more string) string {
	return fmt.Sprintf(`{"DataFilePath":%q,"ResourceCount":1,"Resources":[{"ResourceKey":%q%s}]}`, file, key, more)
}

func entry(t *testing.T, c formats.Container, key string) formats.Entry {
	t.Helper()
	entries, err := c.Lookup(key)
	if len(entries) != 1 {
		t.Fatalf("%q: got %v, %v", key, entries, err)
	}
	return entries[0]
}

func wantNames(t *testing.T, c *tree.Tree, want ...string) {
	t.Helper()
	entries, err := c.Entries()
	var names []string
	for _, e := range entries {
		names = append(names, e.Name())
	}
	if slices.Sort(names); !slices.Equal(names, want) || err != nil {
		t.Errorf("listed %q, %v; want %q", names, err, want)
	}
}

func wantContent(t *testing.T, c formats.Container, key, want string) {
	t.Helper()
	if got, err := containertest.Read(c, key); got != want || err != nil {
		t.Errorf("%q: got %q, %v; want %q", key, got, err, want)
	}
}

func wantError(t *testing.T, c formats.Container, key, words string) {
	t.Helper()
	if got, err := containertest.Read(c, key); err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("%q: got %q, %v; want an error with %q", key, got, err, words)
	}
}

func TestFolderSidecarsAddUpAndTheNearestMIMETypeWins(t *testing.T) {
	c := open(t, files(
		".tags", "all", ".mimetype", "x/root",
		"music.tags", "music", "music.flags", "gain=1;loop", "music/.mimetype", "x/music",
		"music/boss/.tags", "boss\nmusic", "music/boss/a.ogg", "", "music/boss/A.OGG.Flags", "gain=2",
		"music/b.ogg", "", "music/b.ogg.mimetype", "x/b", "c.txt", ""))
	wantNames(t, c, "c.txt", "music/b.ogg", "music/boss/a.ogg")
	for key, want := range map[string]string{
		"c.txt":            "[all]  x/root",
		"music/b.ogg":      "[all music] gain=1;loop x/b",
		"music/boss/a.ogg": "[all boss music] gain=1;loop;gain=2 x/music",
	} {
		if e := entry(t, c, key); fmt.Sprint(e.Tags, " ", e.Flags, " ", e.MIME) != want {
			t.Errorf("got %+v, want %s", e, want)
		}
	}
}

func TestSidecarsReadTheSameHoweverTheyWereSaved(t *testing.T) {
	for _, text := range []string{"a\nb", "\ufeffa\r\nb\r\n", " b \r\ra\t\r", "\xff\xfea\x00\r\x00\n\x00b\x00"} {
		e := entry(t, open(t, files("x.png", "", "x.png.tags", text, "x.png.flags", text)), "x.png")
		if !slices.Equal(e.Tags, []string{"a", "b"}) || !e.Flags.Has("a") || !e.Flags.Has("b") {
			t.Errorf("%q: got %+v", text, e)
		}
	}
}

func TestABadSidecarFailsOnlyItsFile(t *testing.T) {
	c := open(t, files("a.txt", "a", "a.txt.tags", "ok\ncaf\xe9", "b.txt", "b"))
	wantNames(t, c, "a.txt", "b.txt")
	wantError(t, c, "a.txt", "a.txt.tags: line 2")
	wantContent(t, c, "b.txt", "b")
}

func TestVariantsShareAKey(t *testing.T) {
	c := open(t, files("icon.png", "", "Icon@Windows.png", "", "icon@ja.png", "", "icon@2x.png", ""))
	entries, err := c.Lookup("ICON.png")
	if len(entries) != 3 || entries[0].Platform != platform.Windows || entries[2].Locale != "ja" || entries[2].Path != "icon@ja.png" {
		t.Errorf("got %+v, %v", entries, err)
	}
	wantContent(t, c, "icon@2x.png", "")
}

func TestNamesThatToolsLeaveBehind(t *testing.T) {
	c := open(t, files("cafe\u0301/a.txt", "a", `gfx\b.txt`, "b", "._a.fres", "junk", "__MACOSX/c.txt", ""))
	wantNames(t, c, "café/a.txt", "gfx/b.txt")
	wantContent(t, c, "CAFÉ/a.txt", "a")
	wantContent(t, c, "gfx/b.txt", "b")
}

func TestADescribedFileIsAlsoUnderItsPath(t *testing.T) {
	c := open(t, files("art/one.png", "1", "art/two.png", "2", "art/.tags", "art",
		"keys/a.fres", descriptor(`..\ART\One.png`, "One", `,"ImportFlags":"mirrorY"`),
		"b.fres", descriptor("art/two.png", "TwoA", `,"ImportFlags":"mirrorY"`),
		"c.fres", descriptor("art/two.png", "TwoB", `,"ImportFlags":"mipmap"`)))
	wantNames(t, c, "One", "TwoA", "TwoB", "art/one.png", "art/two.png")
	for key, want := range map[string]formats.Flags{"one": "mirrorY", "art/one.png": "mirrorY", "TwoB": "mipmap", "art/two.png": ""} {
		if e := entry(t, c, key); e.Flags != want || e.Type != formats.Texture || e.Size != 1 || !slices.Equal(e.Tags, []string{"art"}) {
			t.Errorf("got %+v, want the flags %q", e, want)
		}
	}
}

func TestOfTwoClaimsToAKeyModsWinAndFilesLose(t *testing.T) {
	c := open(t, files("a.txt", "file", "x.txt", "declared", "x.fres", descriptor("x.txt", "a.txt", ""),
		"mods/m.txt", "mod", "mods/m.fres", descriptor("m.txt", "Key", ""),
		"zone/z.txt", "zone", "zone/z.fres", descriptor("z.txt", "Key", "")))
	wantContent(t, c, "a.txt", "declared")
	wantContent(t, c, "Key", "mod")
}

func TestABrokenDescriptorFailsOnlyWhatItDescribes(t *testing.T) {
	c := open(t, files("hero.png", "", "hero.fres", `{"DataFilePath": "hero.p`, "lost.fres", descriptor("gone.txt", "Lost", ""), "b.txt", "b"))
	wantNames(t, c, "Lost", "b.txt", "hero.fres", "hero.png")
	wantError(t, c, "hero.png", "hero.fres: invalid JSON")
	wantError(t, c, "Lost", "gone.txt: it is missing")
	wantContent(t, c, "b.txt", "b")
	if warnings, faults := c.About().Warnings, c.Verify(); len(warnings) != 2 || len(faults) != 2 {
		t.Errorf("got %v and %v", warnings, faults)
	}
}

func TestRefreshSeesEveryKindOfChange(t *testing.T) {
	fsys := files("a.txt", "a", "gone.txt", "", "a.fres", descriptor("a.txt", "Key", ""), "late.fres", descriptor("new/b.txt", "Late", ""))
	c := open(t, fsys)
	earlier := entry(t, c, "Key")
	change := func(name, content string) {
		t.Helper()
		if fsys[name] = (&fstest.MapFile{Data: []byte(content)}); content == "" {
			delete(fsys, name)
		}
		if err := c.Refresh([]string{name}); err != nil {
			t.Fatal(err)
		}
	}
	change("new/b.txt", "b")
	change("gone.txt", "")
	change(".tags", "fresh")
	wantNames(t, c, "Key", "Late", "a.txt", "new/b.txt")
	wantContent(t, c, "Late", "b")
	if e := entry(t, c, "Key"); !slices.Equal(e.Tags, []string{"fresh"}) {
		t.Errorf("got %+v", e)
	}
	change("a.fres", "{")
	wantError(t, c, "Key", "a.fres")
	change("a.fres", descriptor("a.txt", "Renamed", ""))
	wantNames(t, c, "Late", "Renamed", "a.txt", "new/b.txt")
	if data, err := formats.Read(c, &earlier, nil, formats.Limits{}); string(data) != "a" {
		t.Errorf("an earlier entry gives %q, %v", data, err)
	}
}

func TestTooManyFilesAreRefused(t *testing.T) {
	_, err := tree.Open(files("a", "", "b/c", "", "b/d", ""), tree.Options{Limits: formats.Limits{Entries: 2}})
	if !errors.Is(err, formats.ErrLimit) {
		t.Errorf("got %v", err)
	}
}
