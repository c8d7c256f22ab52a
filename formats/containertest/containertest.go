// Package containertest is the suite that every container format has to pass,
// as [testing/fstest] is for file systems.
package containertest

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"testing/iotest"

	"github.com/zeebo/xxh3"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/container"
	"github.com/satchel/satchel/platform"
)

// Format is a container format under test. It must be registered with package container.
type Format struct {
	// Name is the file to write and to mount, such as "test.zip", or "." for a folder.
	Name  string
	Write func(path string, items []formats.Item, o formats.WriteOptions) error
	// Hold, if not nil, cuts an entry down to what the format can hold, or reports false to leave it out.
	Hold func(e *formats.Entry) bool
	// Checksummed says that no damage to the file Name can give wrong bytes, or lose an entry by truncation.
	Checksummed bool
	// Stride, if not 0, has only every Stride'th byte damaged, for a format that is slow to open.
	Stride int
}

// Run tests that f gives back what was written, and survives damage and failing reads.
func Run(t *testing.T, f Format) {
	t.Helper()
	items := f.held(Items())
	files := f.written(t, items)
	c, err := f.open(files)
	if err != nil {
		t.Fatal(err)
	}
	t.Run("ListsWhatWasWritten", func(t *testing.T) { Compare(t, c, items) })
	t.Run("FindsEverySpelling", func(t *testing.T) { testSpellings(t, c, items) })
	t.Run("StreamsAndSeeks", func(t *testing.T) { testStreams(t, c, items) })
	t.Run("VerifiesClean", func(t *testing.T) {
		faults := formats.Describe(c).Warnings
		if v, ok := c.(formats.Verifier); ok {
			faults = append(faults, v.Verify()...)
		}
		if len(faults) > 0 {
			t.Error(faults)
		}
	})
	if err := c.Close(); err != nil {
		t.Error(err)
	}
	t.Run("ServesManyGoroutines", func(t *testing.T) { f.testConcurrent(t, files, items) })
	t.Run("WritesTheSameBytesAgain", func(t *testing.T) {
		if !reflect.DeepEqual(f.written(t, items), files) {
			t.Error("the second output differs")
		}
	})
	t.Run("WritingReportsAnUnreadableItem", func(t *testing.T) {
		broken := slices.Clone(items)
		broken[len(broken)/2].Read = func() ([]byte, error) { return nil, errInjected }
		if err := f.Write(filepath.Join(t.TempDir(), f.Name), broken, formats.WriteOptions{}); !errors.Is(err, errInjected) {
			t.Errorf("got %v", err)
		}
	})

	few := items[:min(len(items), 3)]
	files = f.written(t, few)
	t.Run("SurvivesTruncation", func(t *testing.T) { f.testTruncation(t, files, few) })
	t.Run("SurvivesChangedBytes", func(t *testing.T) { f.testChanges(t, files, few) })
	t.Run("SurvivesFailingReads", func(t *testing.T) { f.testFailures(t, files, few) })
}

// Item returns an item with the given content. Path, Type, Size and Hash are filled in.
func Item(e formats.Entry, content string) formats.Item {
	if e.Path == "" {
		e.Path = e.Name()
	}
	if e.Type == formats.Unknown {
		e.Type = formats.TypeOf(e.Path)
	}
	e.Size, e.Hash = int64(len(content)), xxh3.HashString(content)
	return formats.Item{Entry: e, Read: func() ([]byte, error) { return []byte(content), nil }}
}

// Items returns entries with every kind of metadata, and content of awkward sizes.
func Items() []formats.Item {
	noise := make([]byte, 300_001)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise) // never fails
	return []formats.Item{
		Item(formats.Entry{Key: "readme.txt", Tags: []string{"docs", "two words"}}, strings.Repeat("read me, ", 20)),
		Item(formats.Entry{Key: "levels/1/Map.txt", Flags: "fast;size=3", Dependencies: []string{"readme.txt"}}, "a map"),
		Item(formats.Entry{Key: "empty.txt"}, ""),
		Item(formats.Entry{Key: "levels/1/deep/er/Big Noise.txt", MIME: "application/x-noise"}, string(noise)),
		Item(formats.Entry{Key: "levels/long.txt"}, strings.Repeat("0123456789abcdef", 20_000)),
		Item(formats.Entry{Key: "chunk.txt"}, string(noise[:512])),
		Item(formats.Entry{Key: "copy of chunk.txt"}, string(noise[:512])),
		Item(formats.Entry{Key: "café/entrée.txt"}, "accents"),
		Item(formats.Entry{Key: "title.txt"}, "any"),
		Item(formats.Entry{Key: "title.txt", Locale: "pt-BR"}, "Brazil"),
		Item(formats.Entry{Key: "title.txt", Platform: platform.Windows | platform.OpenGL}, "Windows"),
		Item(formats.Entry{Key: "title.txt", Platform: platform.Web, Locale: "ja"}, "both"),
		Item(formats.Entry{Key: "twin.txt", Tags: []string{"lower"}}, "lower"),
		Item(formats.Entry{Key: "Twin.txt"}, "upper"),
		Item(formats.Entry{Key: "Boot_Script", Type: formats.Script, Tags: []string{"boot"}}, "typed, with no extension"),
		Item(formats.Entry{Key: "levels", Type: formats.Script}, "named like a folder"),
	}
}

func (f Format) held(items []formats.Item) (kept []formats.Item) {
	for _, item := range items {
		if f.Hold == nil || f.Hold(&item.Entry) {
			kept = append(kept, item)
		}
	}
	return kept
}

// written returns the files that f writes.
func (f Format) written(t *testing.T, items []formats.Item) fstest.MapFS {
	t.Helper()
	dir := t.TempDir()
	if err := f.Write(filepath.Join(dir, f.Name), items, formats.WriteOptions{}); err != nil {
		t.Fatal(err)
	}
	files := fstest.MapFS{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			files[name] = &fstest.MapFile{}
			files[name].Data, err = os.ReadFile(filepath.Join(dir, name))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func (f Format) open(files fs.FS) (formats.Container, error) {
	o := container.Options{Limits: formats.Limits{Bytes: 1 << 24}}
	if f.Name == "." {
		return container.OpenFS(files, o)
	}
	return container.OpenFile(files, f.Name, o)
}

// Compare checks that c lists each item with its metadata and bytes. It allows
// what a format may add: a MIME type, and a declared resource's file under its path.
func Compare(t interface {
	Helper()
	Errorf(format string, args ...any)
}, c formats.Container, items []formats.Item) {
	t.Helper()
	entries, err := formats.List(c)
	if err != nil {
		t.Errorf("list: %v", err)
	}
	paths := map[string]bool{}
	for _, item := range items {
		i := slices.IndexFunc(entries, func(e formats.Entry) bool { return same(&e, &item.Entry) })
		if i < 0 {
			t.Errorf("%q is not listed", item.Name())
			continue
		}
		e := entries[i]
		entries, paths[e.Path] = slices.Delete(entries, i, i+1), true
		if e.Type != item.Type || e.Size != item.Size || e.Flags != item.Flags || item.MIME != "" && e.MIME != item.MIME ||
			e.Hash != 0 && e.Hash != item.Hash || !slices.Equal(e.Tags, item.Tags) || !slices.Equal(e.Dependencies, item.Dependencies) {
			t.Errorf("got  %+v\nwant %+v", e, item.Entry)
		}
		if err := check(c, &e, item); err != nil {
			t.Errorf("%q: %v", item.Name(), err)
		}
	}
	for _, e := range entries {
		if !paths[e.Path] {
			t.Errorf("%q is listed but was not written", e.Name())
		}
	}
}

func same(a, b *formats.Entry) bool {
	return a.Key == b.Key && a.Platform == b.Platform && a.Locale == b.Locale
}

var (
	errWrong   = errors.New("wrong bytes")
	errMissing = errors.New("the key is not found")
)

// find looks an item up by the given spelling of its key.
func find(c formats.Container, key string, item formats.Item) (*formats.Entry, error) {
	entries, err := c.Lookup(key)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(entries, func(e formats.Entry) bool { return same(&e, &item.Entry) }); i >= 0 {
		return &entries[i], nil
	}
	return nil, errMissing
}

// check reads e whole and as a stream, as a mount with a prefix would.
func check(c formats.Container, e *formats.Entry, item formats.Item) error {
	want, err := item.Read()
	if err != nil {
		return err
	}
	moved := *e
	moved.Key, moved.Path = "prefix/"+e.Key, "prefix/"+e.Path
	got, err := formats.Read(c, &moved, []byte("old"), formats.Limits{Bytes: 1 << 24})
	if err != nil {
		return err
	}
	if !bytes.Equal(got, want) {
		return errWrong
	}
	clear(got) // the bytes are the caller's
	r, err := c.Open(&moved)
	if err != nil {
		return err
	}
	if got, err = io.ReadAll(r); err == nil && !bytes.Equal(got, want) {
		err = errWrong
	}
	return errors.Join(err, r.Close())
}

// load finds and checks an item.
func load(c formats.Container, item formats.Item) error {
	e, err := find(c, item.Key, item)
	if err != nil {
		return err
	}
	return check(c, e, item)
}

func testSpellings(t *testing.T, c formats.Container, items []formats.Item) {
	for _, item := range items {
		key := item.Key
		for _, spelling := range []string{key, strings.ToUpper(key), "./" + key, strings.ReplaceAll(key, "/", `\`), strings.ReplaceAll(key, "é", "e\u0301")} {
			e, err := find(c, spelling, item)
			if err == nil {
				err = check(c, e, item)
			}
			if err != nil {
				t.Errorf("%q as %q: %v", item.Name(), spelling, err)
			}
		}
	}
	for _, key := range []string{"", ".", "..", "../readme.txt", "readme", "levels/1", "readme.txt/x", "readme.txt.tags", "a\x00b", "\xff"} {
		if entries, err := c.Lookup(key); len(entries) > 0 || err != nil {
			t.Errorf("%q: got %v, %v; want nothing", key, entries, err)
		}
	}
}

func testStreams(t *testing.T, c formats.Container, items []formats.Item) {
	for _, item := range items {
		if err := stream(c, item); err != nil {
			t.Errorf("%q: %v", item.Name(), err)
		}
	}
}

func stream(c formats.Container, item formats.Item) error {
	e, err := find(c, item.Key, item)
	if err != nil {
		return err
	}
	r, err := c.Open(e)
	if err != nil {
		return err
	}
	defer r.Close()
	want, err := item.Read()
	if err != nil || len(want) < 1000 { // TestReader takes a few bytes at a time
		return errors.Join(err, iotest.TestReader(struct{ io.ReadSeeker }{r}, want))
	}
	for _, at := range []int{len(want) / 2, 7, len(want) - 100, 65_500 % len(want), 0} {
		got := make([]byte, 100)
		if _, err := r.Seek(int64(at-len(want)), io.SeekEnd); err != nil {
			return err
		}
		if _, err := io.ReadFull(r, got); err != nil {
			return err
		}
		if !bytes.HasPrefix(want[at:], got) {
			return errWrong
		}
	}
	return nil
}

func (f Format) testConcurrent(t *testing.T, files fs.FS, items []formats.Item) {
	c, err := f.open(files)
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	var all sync.WaitGroup
	all.Go(func() { Compare(t, c, items) })
	for _, item := range slices.Repeat(items, 2) {
		all.Go(func() {
			if err := load(c, item); err != nil {
				t.Errorf("%q: %v", item.Name(), err)
			}
		})
	}
	all.Wait()
}
