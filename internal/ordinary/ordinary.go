// Package ordinary reads items as ordinary files, for the writers of formats
// that have no place for a cooked asset or a removal.
package ordinary

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/parallel"
)

// File is an item that has been read, and uncooked if it was cooked.
type File struct {
	formats.Entry
	Data []byte
}

// Each reads items on every core, and gives them to do in order of their paths,
// a few megabytes at a time. Items with one path are given together.
func Each(items []formats.Item, o formats.WriteOptions, do func([]File) error) error {
	sorted, err := present(items, o)
	if err != nil {
		return err
	}
	for len(sorted) > 0 {
		const mostItems, mostBytes = 1024, 16 << 20
		n, size := 1, sorted[0].Size
		for ; n < len(sorted) && (n < mostItems && size < mostBytes || sorted[n].Path == sorted[n-1].Path); n++ {
			size += sorted[n].Size
		}
		files := make([]File, n)
		if err := parallel.For(n, func(i int) error { return files[i].read(sorted[i], o.Limits) }); err != nil {
			return err
		}
		if err := do(files); err != nil {
			return err
		}
		for i := 0; i < n && o.Progress != nil; i++ {
			o.Progress(sorted[i].Entry)
		}
		sorted = sorted[n:]
	}
	return nil
}

// present returns the items that have bytes, sorted.
func present(items []formats.Item, o formats.WriteOptions) ([]*formats.Item, error) {
	var sorted []*formats.Item
	for i := range items {
		item := &items[i]
		if !item.Removed {
			sorted = append(sorted, item)
			continue
		}
		lost := fmt.Errorf("%q: this format cannot record its removal", item.Name())
		if !o.Lossy {
			return nil, fmt.Errorf("%w; write a .bpkg, or leave it out with --lossy", lost)
		}
		if o.Warn != nil {
			o.Warn(lost)
		}
	}
	slices.SortFunc(sorted, func(a, b *formats.Item) int {
		if c := cmp.Compare(a.Path, b.Path); c != 0 {
			return c
		}
		return cmp.Compare(a.Name(), b.Name())
	})
	return sorted, o.Limits.CheckEntries(int64(len(sorted)))
}

func (f *File) read(item *formats.Item, limits formats.Limits) error {
	data, err := item.Read()
	if err == nil {
		f.Entry, f.Data, err = formats.Uncook(item.Entry, data, limits)
	}
	if err != nil {
		return fmt.Errorf("%q: %w", item.Name(), err)
	}
	f.Size = int64(len(f.Data))
	return nil
}

// Create has write fill a new file through a buffer, and removes the file if that fails.
func Create(path string, write func(io.Writer) error) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(f, 256<<10)
	if err = write(w); err == nil {
		err = w.Flush()
	}
	if err = cmp.Or(err, f.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
