package bpkg_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/zeebo/xxh3"
	"pgregory.net/rapid"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/bpkg"
)

// cooks counts the files cooked. A .shout file cooks to "!", its flags and its text in upper case.
var cooks atomic.Int64

func init() {
	formats.Register(formats.Format{
		Name: "shout", Extensions: []string{".shout"},
		Cook: func(data []byte, flags formats.Flags, _ formats.Limits) ([]byte, error) {
			cooks.Add(1)
			if string(data) == "whisper" {
				return nil, errors.New("too quiet")
			}
			return append([]byte("!"+flags), bytes.ToUpper(data)...), nil
		},
	})
	formats.Register(formats.Format{
		Name: "cooked shout", Match: func(data []byte) bool { return bytes.HasPrefix(data, []byte("!")) },
		Uncook: func(data []byte, _ formats.Flags, _ formats.Limits) ([]byte, formats.Flags, error) {
			return data[1:], "", nil
		},
		Dimensions: func(data []byte) (int, int) { return len(data), 1 },
	})
}

func TestItemsAreCookedUnlessRawOrBroken(t *testing.T) {
	items := []formats.Item{item("a.shout", []byte("hey")), item("b.shout", []byte("whisper"))}
	var warnings []error
	p := open(t, encode(t, formats.WriteOptions{Warn: func(err error) { warnings = append(warnings, err) }}, items...))
	if e := find(t, p, "a.shout"); !e.Cooked || e.Width != 4 || e.Hash != xxh3.HashString("hey") || string(read(t, p, e.Key)) != "!HEY" {
		t.Errorf("got %+v", e)
	}
	if find(t, p, "b.shout").Cooked || string(read(t, p, "b.shout")) != "whisper" {
		t.Error("the broken file was not kept as it was")
	}
	if got := fmt.Sprint(warnings); !strings.Contains(got, "b.shout") || !strings.Contains(got, "too quiet") {
		t.Errorf("warned of %s", got)
	}
	if p = open(t, encode(t, formats.WriteOptions{Raw: true}, items...)); string(read(t, p, "a.shout")) != "hey" {
		t.Error("a raw pack was cooked")
	}
}

func TestEqualContentIsStoredOnce(t *testing.T) {
	data := noise(blockSize + 100)
	file := encode(t, formats.WriteOptions{}, item("a", data), item("b", []byte("between")), item("c", data))
	if p := open(t, file); len(file) > len(data)+300 || !bytes.Equal(read(t, p, "c"), data) {
		t.Errorf("two copies of %d bytes took %d", len(data), len(file))
	}
}

func TestTheSameInputGivesTheSameBytesInAnyOrderOnAnyCores(t *testing.T) {
	var items []formats.Item
	for i := range 100 {
		items = append(items, item(fmt.Sprint(i), fmt.Append(nil, noise(20*i))))
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := encode(t, formats.WriteOptions{}, items...)
	runtime.GOMAXPROCS(4)
	slices.Reverse(items)
	if !bytes.Equal(encode(t, formats.WriteOptions{}, items...), want) {
		t.Error("the packs differ")
	}
}

func TestARebuildCooksOnlyWhatChangedAndEqualsAFullBuild(t *testing.T) {
	original := []formats.Item{item("a.shout", []byte("one")), item("b.shout", []byte("two")), item("c.txt", []byte("three"))}
	old := encode(t, formats.WriteOptions{}, original...)
	oldPack, damaged := open(t, old), bytes.Clone(old)
	damaged[oldPack.Blocks(find(t, oldPack, "b.shout"))[0].Offset+5]++

	for name, c := range map[string]struct {
		previous []byte
		change   func(items []formats.Item)
		raw      bool
		cooks    int64
	}{
		"nothing":           {previous: old},
		"content":           {previous: old, cooks: 1, change: func(s []formats.Item) { s[0] = item("a.shout", []byte("won")) }},
		"flags":             {previous: old, cooks: 1, change: func(s []formats.Item) { s[0].Flags = "loud" }},
		"name and tags":     {previous: old, change: func(s []formats.Item) { s[0].Key, s[0].Tags = "z", []string{"new"} }},
		"extension":         {previous: old, cooks: 1, change: func(s []formats.Item) { s[2] = item("c.shout", []byte("three")) }},
		"to raw":            {previous: old, raw: true},
		"from raw":          {previous: encode(t, formats.WriteOptions{Raw: true}, original...), cooks: 2},
		"a damaged block":   {previous: damaged, cooks: 1},
		"a damaged index":   {previous: old[:len(old)-1], cooks: 2},
		"bytes but no hash": {previous: old, cooks: 1, change: func(s []formats.Item) { s[0].Hash, s[0].Read = xxh3.HashString("one"), s[1].Read }},
	} {
		items := slices.Clone(original)
		if c.change != nil {
			c.change(items)
		}
		want := encode(t, formats.WriteOptions{Raw: c.raw}, items...)
		cooks.Store(0)
		got := encode(t, formats.WriteOptions{Raw: c.raw, Previous: save(t, c.previous)}, items...)
		if !bytes.Equal(got, want) || cooks.Load() != c.cooks {
			t.Errorf("changing %s: cooked %d, not %d; same as a full build: %t", name, cooks.Load(), c.cooks, bytes.Equal(got, want))
		}
	}
}

func TestAFailedWriteNamesTheItemAndLeavesNoFile(t *testing.T) {
	bad := item("bad.txt", nil)
	bad.Read = func() ([]byte, error) { return nil, errDisk }
	path := filepath.Join(t.TempDir(), "a.bpkg")
	err := bpkg.Write(path, []formats.Item{item("a", nil), bad, item("c", nil)}, formats.WriteOptions{})
	if _, statErr := os.Stat(path); !errors.Is(err, errDisk) || !strings.Contains(err.Error(), "bad.txt") || !errors.Is(statErr, fs.ErrNotExist) {
		t.Errorf("got %v, and then %v", err, statErr)
	}
}

// fullDisk fails the write numbered failAt.
type fullDisk struct {
	memory
	writes, failAt int
}

func (d *fullDisk) WriteAt(b []byte, offset int64) (int, error) {
	if d.writes++; d.writes == d.failAt {
		return 0, errDisk
	}
	return d.memory.WriteAt(b, offset)
}

func TestEachFailedWriteIsReportedAndLeavesNoPack(t *testing.T) {
	items := []formats.Item{item("a", noise(2*blockSize)), item("b", noise(blockSize+1)), item("c", noise(9))}
	for failAt := 1; ; failAt++ {
		disk := &fullDisk{failAt: failAt}
		err := bpkg.Encode(disk, items, formats.WriteOptions{})
		if disk.writes < failAt && err == nil {
			return
		}
		if _, openErr := tryOpen(disk.memory); !errors.Is(err, errDisk) || openErr == nil {
			t.Fatalf("failing write %d gave %v, and opening the rest %v", failAt, err, openErr)
		}
	}
}

func TestAPackGivesBackWhatWentIn(t *testing.T) {
	files := rapid.MapOf(rapid.StringMatching(`[aAbé/.]{1,5}`), rapid.SliceOf(rapid.ByteRange(0, 2)))
	for seed := range 200 {
		want := files.Example(seed)
		var items []formats.Item
		for key, data := range want {
			items = append(items, item(key, data))
		}
		p := open(t, encode(t, formats.WriteOptions{}, items...))
		if all, err := p.Entries(); len(all) != len(want) {
			t.Fatalf("seed %d: %d entries of %d: %v", seed, len(all), len(want), err)
		}
		for key, data := range want {
			entries, _ := p.Lookup(key)
			at := slices.IndexFunc(entries, func(e formats.Entry) bool { return e.Key == key })
			if at < 0 {
				t.Fatalf("seed %d: %q is not found", seed, key)
			}
			if got, err := p.ReadEntry(&entries[at], nil); err != nil || !bytes.Equal(got, data) {
				t.Fatalf("seed %d: %q gave %v, %v", seed, key, got, err)
			}
		}
	}
}
