package walgelijk_test

import (
	"archive/tar"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/container"
	"github.com/satchel/satchel/formats/containertest"
	"github.com/satchel/satchel/formats/walgelijk"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func open(t *testing.T, location string) formats.Container {
	c := must(container.Open(location, container.Options{}))
	t.Cleanup(func() { c.Close() })
	return c
}

// unpack reads a tar or WAA file without the code under test.
func unpack(name string) fstest.MapFS {
	data, files := must(os.ReadFile(name)), fstest.MapFS{}
	if filepath.Ext(name) == ".tar" {
		for r := tar.NewReader(bytes.NewReader(data)); ; {
			h, err := r.Next()
			if errors.Is(err, io.EOF) {
				return files
			}
			files[h.Name] = &fstest.MapFile{Data: must(io.ReadAll(r))}
		}
	}
	le := binary.LittleEndian
	start := le.Uint32(data[20:])
	for index := data[24:start]; len(index) > 0; {
		name, record, _ := bytes.Cut(index, []byte{0})
		files[string(name)] = &fstest.MapFile{Data: data[start+512*le.Uint32(record):][:le.Uint64(record[8:])]}
		index = record[16:]
	}
	return files
}

func TestIDsAreTheEngines(t *testing.T) {
	for name, want := range map[string]int32{"a": 1708236230, "base": -989834013, "textures/a.png": 1959582844, "Textures/A.png": -883046896} {
		if got := walgelijk.ID(name); got != want {
			t.Errorf("%s: got %d, want %d", name, got, want)
		}
	}
}

func TestEveryVersionAndContainerGivesTheSources(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, unpack("testdata/base.waa")); err != nil {
		t.Fatal(err)
	}
	for _, location := range append(must(filepath.Glob("testdata/[bl]*.*")), folder) {
		c := open(t, location)
		entries := must(formats.List(c))
		if about := formats.Describe(c); about.Name != "base" || about.ID != "-989834013" || len(entries) != 15 {
			t.Errorf("%s: got %+v with %d entries", location, about, len(entries))
		}
		for _, e := range entries {
			if got, err := containertest.Read(c, e.Key); err != nil || got != string(must(os.ReadFile("testdata/source/base/"+e.Key))) {
				t.Errorf("%s: %s is wrong (%v)", location, e.Key, err)
			}
		}
		got := must(c.(formats.IDFinder).LookupID("1959582844"))
		if len(got) != 1 || fmt.Sprint(got[0].Key, got[0].Tags, got[0].MIME) != "textures/a.png[hud texture ui]image/png" {
			t.Errorf("%s: by ID, got %+v", location, got)
		}
		if faults := c.(formats.Verifier).Verify(); len(faults) > 0 {
			t.Errorf("%s: %v", location, faults)
		}
	}
}

func replace(files fstest.MapFS, name, old, with string) {
	files[name] = &fstest.MapFile{Data: []byte(strings.Replace(string(files[name].Data), old, with, 1))}
}

func TestDependenciesComeAsKeys(t *testing.T) {
	hex := unpack("testdata/deps.waa")
	replace(hex, "package.json", "0.17.0.0", "0.14.1.0")
	replace(hex, "metadata/models/crate.obj.json", `"-389542290:-1593474990"`, `"E8C80E6E:A1058052","0"`)
	for _, files := range []fstest.MapFS{unpack("testdata/deps.waa"), hex} {
		p := must(walgelijk.Open(files, formats.Limits{}))
		for key, want := range map[string]string{"models/crate.obj": "-389542290:-1593474990", "models/crate.mtl": "base:textures/wood.png"} {
			if got := must(p.Lookup(key))[0].Dependencies; !slices.Equal(got, []string{want}) {
				t.Errorf("%s: got %q, want %q", key, got, want)
			}
		}
	}
}

func TestADamagedAssetFailsAlone(t *testing.T) {
	const asset, metadata = "assets/readme.txt", "metadata/readme.txt.json"
	for words, damage := range map[string]func(fstest.MapFS){
		"XXH3 hash does not match":  func(f fstest.MapFS) { f[asset].Data[0]++ },
		"gives the size 29":         func(f fstest.MapFS) { f[asset].Data = nil },
		metadata + " is missing":    func(f fstest.MapFS) { delete(f, metadata) },
		metadata + ": invalid JSON": func(f fstest.MapFS) { replace(f, metadata, "}", "") },
		"describes another asset":   func(f fstest.MapFS) { replace(f, metadata, "readme", "other") },
	} {
		files := unpack("testdata/base.waa")
		damage(files)
		p := must(walgelijk.Open(files, formats.Limits{}))
		if _, err := containertest.Read(p, "readme.txt"); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
		if _, err := containertest.Read(p, "data/level.dat"); err != nil || len(must(p.Entries())) != 15 {
			t.Errorf("%s: the others suffer: %v", words, err)
		}
	}
}

func TestAnInconsistentPackageIsNamed(t *testing.T) {
	for words, damage := range map[string]func(fstest.MapFS){
		"lacks package.json":          func(f fstest.MapFS) { delete(f, "package.json") },
		"which is missing":            func(f fstest.MapFS) { delete(f, "assets/readme.txt") },
		`does not list "new.txt"`:     func(f fstest.MapFS) { f["assets/new.txt"] = &fstest.MapFile{} },
		"the ID 5, not 912955746":     func(f fstest.MapFS) { replace(f, "guid_table.txt", "912955746", "5") },
		`"noise"`:                     func(f fstest.MapFS) { replace(f, "tag_table.txt", "sound\n1", "noise\n1") },
		"tag_table.txt: the record":   func(f fstest.MapFS) { replace(f, "tag_table.txt", "sound\n1", "sound\n99") },
		`hierarchy.txt: the record "`: func(f fstest.MapFS) { replace(f, "hierarchy.txt", "912955746", "5") },
	} {
		files := unpack("testdata/base.waa")
		damage(files)
		c, err := container.OpenFS(files, container.Options{})
		if err == nil {
			err = errors.Join(c.(formats.Verifier).Verify()...)
		}
		if err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}

func TestSkimmingTakesTagsFromTheTablesUnlessTheyAreDamaged(t *testing.T) {
	summary := func(entries []formats.Entry, err error) (s string) {
		for _, e := range must(entries, err) {
			s += fmt.Sprintln(e.Key, e.Size, e.Tags)
		}
		return s
	}
	for _, location := range must(filepath.Glob("testdata/[bl]*.*")) {
		if got, want := summary(formats.Skim(open(t, location))), summary(formats.List(open(t, location))); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", location, got, want)
		}
	}
	want := summary(formats.List(open(t, "testdata/base.waa")))
	noMetadata, badTable := unpack("testdata/base.waa"), unpack("testdata/base.waa")
	maps.DeleteFunc(noMetadata, func(name string, _ *fstest.MapFile) bool { return strings.HasPrefix(name, "metadata/") })
	replace(badTable, "tag_table.txt", "sound\n1", "sound\n99")
	for _, files := range []fstest.MapFS{noMetadata, badTable} {
		if got := summary(must(walgelijk.Open(files, formats.Limits{})).Skim()); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestMetadataIsReadAtLookupAndAgainAfterRefresh(t *testing.T) {
	files := unpack("testdata/base.waa")
	p := must(walgelijk.Open(files, formats.Limits{}))
	for _, tags := range [][2]string{{"prop", "first"}, {"first", "second"}} {
		replace(files, "metadata/models/cube.obj.json", tags[0], tags[1])
		if tags[1] == "second" {
			if err := p.Refresh([]string{"metadata"}); err != nil {
				t.Fatal(err)
			}
		}
		if got := must(p.Lookup("models/cube.obj"))[0].Tags; !slices.Equal(got, tags[1:]) {
			t.Errorf("got %q, want %q", got, tags[1])
		}
	}
}

// canonical removes what may differ between packers: the order of records, and the order and repeats of tags.
func canonical(name string, data []byte) string {
	set := func(items []string) string { return fmt.Sprint(slices.Compact(slices.Sorted(slices.Values(items)))) }
	var records []string
	switch lines := strings.Split(string(data), "\n"); name {
	case "guid_table.txt":
		for pair := range slices.Chunk(lines, 2) {
			records = append(records, fmt.Sprint(pair))
		}
	case "tag_table.txt", "hierarchy.txt":
		for len(lines) > 1 {
			end := 2 + must(strconv.Atoi(lines[1]))
			records, lines = append(records, lines[0]+set(lines[2:end])), lines[end:]
		}
	default:
		return regexp.MustCompile(`"Tags":\[.*?\]`).ReplaceAllStringFunc(string(data), func(field string) string {
			var tags []string
			_ = json.Unmarshal([]byte(field[len(`"Tags":`):]), &tags)
			return set(tags)
		})
	}
	return set(records)
}

func TestWrittenPackagesMatchThePackersEntryByEntry(t *testing.T) {
	for _, fixture := range []string{"base.waa", "base.tar", "mod.waa"} {
		source := open(t, "testdata/source/"+strings.TrimSuffix(fixture, filepath.Ext(fixture)))
		var items []formats.Item
		for _, e := range must(formats.List(source)) {
			items = append(items, formats.Item{Entry: e, Read: func() ([]byte, error) { return formats.Read(source, &e, nil, formats.Limits{}) }})
		}
		out := filepath.Join(t.TempDir(), fixture)
		if err := walgelijk.Write(out, items, formats.WriteOptions{}); err != nil {
			t.Fatal(err)
		}
		got, want := unpack(out), unpack("testdata/"+fixture)
		if fixture != "mod.waa" { // the packer lets the tags of textures/icons hide those of textures
			replace(want, "metadata/textures/icons/star.png.json", `["icon"`, `["texture","icon"`)
			replace(want, "tag_table.txt", "texture\n5\n", "texture\n6\n66059688\n")
		}
		if !slices.Equal(slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want))) {
			t.Fatalf("%s has %q", fixture, slices.Sorted(maps.Keys(got)))
		}
		for name := range want {
			if g, w := canonical(name, got[name].Data), canonical(name, want[name].Data); g != w {
				t.Errorf("%s: %s:\ngot  %q\nwant %q", fixture, name, g, w)
			}
		}
	}
}

func TestWhatTheEngineWouldRejectIsNotWritten(t *testing.T) {
	for words, keys := range map[string][]string{
		"ASCII":    {"café.txt"},
		"colon":    {"a:b.txt"},
		"space":    {" a.txt"},
		"241":      {strings.Repeat("a", 242)},
		"collides": {"world0/level16/note1608.txt", "world1/level64/note6450.txt"},
	} {
		var items []formats.Item
		for _, key := range keys {
			items = append(items, containertest.Item(formats.Entry{Key: key}, ""))
		}
		dir := t.TempDir()
		err := walgelijk.Write(filepath.Join(dir, "a.waa"), items, formats.WriteOptions{})
		if left := must(os.ReadDir(dir)); err == nil || !strings.Contains(err.Error(), words) || len(left) > 0 {
			t.Errorf("got %v and the files %v; want %q", err, left, words)
		}
	}
}

func TestAnEmptyPackageMounts(t *testing.T) {
	out := filepath.Join(t.TempDir(), "a.waa")
	if err := walgelijk.Write(out, nil, formats.WriteOptions{}); err != nil {
		t.Fatal(err)
	}
	containertest.Compare(t, open(t, out), nil)
}

func FuzzWAA(f *testing.F) {
	f.Add(must(os.ReadFile("testdata/deps.waa")))
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := walgelijk.OpenWAA(bytes.NewReader(data), int64(len(data)), formats.Limits{Bytes: 1 << 20})
		if err != nil {
			return
		}
		defer p.Close()
		p.Verify()
		entries, _ := p.Entries()
		for _, e := range entries {
			if got, err := p.ReadEntry(&e, nil); err == nil && int64(len(got)) != e.Size {
				t.Errorf("%q has %d bytes, listed as %d", e.Key, len(got), e.Size)
			}
		}
	})
}
