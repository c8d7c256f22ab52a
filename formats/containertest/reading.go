package containertest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/satchel/satchel/formats"
)

// Read returns the content of a key that has one variant, or the error from finding or reading it.
func Read(c formats.Container, key string) (string, error) {
	entries, err := c.Lookup(key)
	if err != nil {
		return "", err
	}
	if len(entries) != 1 {
		return "", fmt.Errorf("%q has %d entries", key, len(entries))
	}
	data, err := formats.Read(c, &entries[0], nil, formats.Limits{})
	return string(data), err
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
		if formats.Detect(&e, nil) != formats.Detect(&item.Entry, nil) || e.Size != item.Size || e.Flags != item.Flags || item.MIME != "" && e.MIME != item.MIME ||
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
