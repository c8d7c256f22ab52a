package bpkg

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/parallel"
)

// Write creates a pack at path. After a failure there is no file there.
//
// Items are cooked unless o.Raw is set; one that fails to cook is stored as it
// is, with a warning, so that it fails to load as it does from a folder. Those
// that the pack at o.Previous already holds are copied from it. Neither that
// nor the order of the items changes the result.
func Write(path string, items []formats.Item, o formats.WriteOptions) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	if err = errors.Join(Encode(f, items, o), f.Close()); err != nil {
		_ = os.Remove(path) // what is left has no header, so it is no pack
	}
	return err
}

// Encode is [Write] to something other than a new file. The header is written last.
func Encode(to io.WriterAt, items []formats.Item, o formats.WriteOptions) error {
	if err := o.Limits.CheckEntries(int64(len(items))); err != nil {
		return err
	}
	w := &writer{
		WriteOptions: o,
		index:        index{name: o.Name, base: o.Base, blockSize: writtenBlockSize, offset: HeaderSize},
		out:          bufio.NewWriterSize(io.NewOffsetWriter(to, HeaderSize), writtenBlockSize),
		stored:       map[xxh3.Uint128]*record{},
	}
	if !o.Raw {
		w.index.cooker = formats.CookerVersion
	}
	w.previous = openPrevious(o.Previous, &w.index, o.Limits)
	defer w.previous.close()

	order, err := sortItems(items)
	if err != nil {
		return err
	}
	records := make([]record, len(items))
	err = parallel.InOrder(len(items), func(i int) ([]byte, error) {
		item := order[i]
		records[i] = record{Entry: item.Entry, folded: item.folded}
		frames, err := w.prepare(&records[i], item.Read)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", item.Name(), err)
		}
		return frames, nil
	}, func(i int, frames []byte) error { return w.store(&records[i], frames) })
	if err != nil {
		return err
	}
	return w.finish(to, records)
}

type writer struct {
	formats.WriteOptions
	index    index
	previous previous
	out      *bufio.Writer
	stored   map[xxh3.Uint128]*record // by the hash of its frames
}

type sortedItem struct {
	*formats.Item
	folded string
}

// sortItems puts items in the index's order, which also keeps a folder's files together in the pack.
func sortItems(items []formats.Item) ([]sortedItem, error) {
	order := make([]sortedItem, len(items))
	for i := range items {
		order[i] = sortedItem{&items[i], formats.Fold(items[i].Key)}
		if !items[i].Type.Valid() {
			return nil, fmt.Errorf("%s: %v is no resource type", items[i].Name(), items[i].Type)
		}
	}
	slices.SortStableFunc(order, func(a, b sortedItem) int {
		if c := strings.Compare(a.folded, b.folded); c != 0 {
			return c
		}
		return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Platform, b.Platform), cmp.Compare(a.Locale, b.Locale), cmp.Compare(a.Path, b.Path))
	})
	return order, nil
}

// prepare reads, cooks and compresses an item. It fills in r but for the place of its blocks, and returns them.
func (w *writer) prepare(r *record, read func() ([]byte, error)) ([]byte, error) {
	if r.Removed {
		r.Size = 0
		return nil, nil
	}
	data, err := read()
	if err != nil {
		return nil, err
	}
	hash := xxh3.Hash(data)
	r.Hash = cmp.Or(r.Hash, hash)
	r.reusable = !r.Cooked && r.Hash == hash
	if frames, ok := w.previous.reuse(r); ok {
		return frames, nil
	}
	if !w.Raw || r.Cooked {
		if r.Entry, data, err = formats.Cook(r.Entry, data, w.Limits); err != nil {
			r.reusable = false // so that the next build warns too
			if w.Warn != nil {
				w.Warn(fmt.Errorf("%s: stored as it is, but will not load: %w", r.Name(), err))
			}
		}
	}
	r.Size = int64(len(data))
	parts := slices.Collect(slices.Chunk(data, writtenBlockSize))
	r.blocks = make([]Block, len(parts))
	err = parallel.For(len(parts), func(i int) error {
		parts[i] = compress(parts[i])
		r.blocks[i] = Block{Size: int64(len(parts[i])), Hash: xxh3.Hash(parts[i])}
		return nil
	})
	return slices.Concat(parts...), err
}

// store appends r's frames, unless equal ones are there already, and notes where they are.
func (w *writer) store(r *record, frames []byte) error {
	r.Stored = int64(len(frames))
	hash := xxh3.Hash128(frames)
	if twin := w.stored[hash]; twin != nil {
		r.first, r.blocks = twin.first, twin.blocks
	} else {
		if _, err := w.out.Write(frames); err != nil {
			return err
		}
		w.stored[hash], r.first = r, w.index.blockCount
		for i := range r.blocks {
			r.blocks[i].Offset = w.index.offset
			w.index.offset += r.blocks[i].Size
			w.index.blockCount++
		}
	}
	if w.Progress != nil {
		w.Progress(r.Entry)
	}
	return nil
}

func (w *writer) finish(to io.WriterAt, records []record) error {
	frame := w.index.encode(records)
	if int64(len(frame)) > math.MaxUint32 {
		return errors.New("the index would be larger than 4 GiB; split the pack")
	}
	if _, err := w.out.Write(frame); err != nil {
		return err
	}
	if err := w.out.Flush(); err != nil {
		return err
	}
	_, err := to.WriteAt(header{uint64(w.index.offset), uint64(len(frame)), xxh3.Hash(frame)}.encode(), 0)
	return err
}
