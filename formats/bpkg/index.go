package bpkg

import (
	"math"
	"sort"
	"sync/atomic"

	"github.com/satchel/satchel/formats"
)

// pageEntries weighs the work of a first lookup against how well the names compress.
const pageEntries = 64

// index is a pack's table of contents, sorted by folded key.
type index struct {
	name                  string
	base                  uint64
	cooker                int64 // the formats.CookerVersion that made it; 0 for a raw pack
	blockSize, blockCount int64

	offset int64 // in the file, which is where the blocks end
	count  int64 // of entries
	pages  []page
}

// page is a run of records, decoded when it is first needed. One key's variants are all in one page.
type page struct {
	firstKey      []byte // folded
	count, size   int64  // of its records, and of their bytes when inflated
	frame, hashes []byte
	decoded       atomic.Pointer[[]record]
}

// encode returns the index's frame for records, which are sorted.
func (x *index) encode(records []record) []byte {
	var directory, bodies []byte
	pages := 0
	for ; len(records) > 0; pages++ {
		var w recordWriter
		n := 0
		for ; n < len(records) && (n < pageEntries || records[n].folded == records[n-1].folded); n++ {
			w.add(&records[n])
		}
		frame := compress(w.records)
		directory = appendBytes(directory, records[0].folded)
		for _, number := range []int{n, len(w.records), len(frame), len(w.hashes) / 8} {
			directory = appendNumber(directory, number)
		}
		bodies, records = append(append(bodies, frame...), w.hashes...), records[n:]
	}
	b := le.AppendUint64(appendBytes(nil, x.name), x.base)
	b = appendNumber(appendNumber(appendNumber(b, x.cooker), x.blockSize), x.blockCount)
	return skippable(append(appendBytes(appendNumber(b, pages), directory), bodies...))
}

// parseIndex reads the directory of pages from the index's frame, which it keeps.
func parseIndex(frame []byte, offset int64, limits formats.Limits) (*index, error) {
	f := fields{data: frame[skippableSize:]}
	x := &index{
		name: string(f.bytes()), base: f.hash(), cooker: f.number(math.MaxInt64),
		blockSize: f.number(maxBlockSize), blockCount: f.number(offset), offset: offset,
	}
	const leastPage = 16 // a frame and a hash take more than this
	pages := f.number(f.left() / leastPage)
	if err := limits.CheckEntries(pages); err != nil {
		return nil, err
	}
	x.pages = make([]page, pages)
	directory := fields{data: f.bytes()}
	var inflated int64
	for i := range x.pages {
		p := &x.pages[i]
		p.firstKey, p.count, p.size = directory.bytes(), directory.number(math.MaxInt32), directory.number(math.MaxInt32)
		p.frame, p.hashes = f.take(directory.number(f.left())), f.take(8*directory.number(f.left()))
		if p.count == 0 || p.count > int64(len(p.hashes)/8) || i > 0 && string(x.pages[i-1].firstKey) >= string(p.firstKey) {
			directory.fail()
		}
		x.count, inflated = x.count+p.count, inflated+p.size
	}
	if !f.done() || !directory.done() || x.blockSize < minBlockSize {
		return nil, damaged("its index is not valid")
	}
	if err := limits.CheckEntries(x.count); err != nil {
		return nil, err
	}
	return x, limits.CheckBytes(inflated)
}

// find returns the records whose key folds to folded.
func (x *index) find(folded string) ([]record, error) {
	after := sort.Search(len(x.pages), func(i int) bool { return string(x.pages[i].firstKey) > folded })
	if after == 0 {
		return nil, nil
	}
	records, err := x.records(after - 1)
	start := sort.Search(len(records), func(i int) bool { return records[i].folded >= folded })
	end := start
	for end < len(records) && records[end].folded == folded {
		end++
	}
	return records[start:end], err
}

// records returns page n's records. A Handle is n in its upper half, and the place in the page in its lower.
func (x *index) records(n int) ([]record, error) {
	p := &x.pages[n]
	if records := p.decoded.Load(); records != nil {
		return *records, nil
	}
	plain := make([]byte, p.size)
	if err := decompress(plain, p.frame); err != nil {
		return nil, damaged("page %d of its index: %v", n, err)
	}
	r := recordReader{
		fields: fields{data: plain}, text: string(plain), hashes: fields{data: p.hashes},
		blocks: make([]Block, 0, len(p.hashes)/8-int(p.count)), index: x,
	}
	records := make([]record, p.count)
	previous := string(p.firstKey)
	for i := range records {
		r.read(&records[i])
		if records[i].folded < previous {
			r.fail()
		}
		records[i].Handle, previous = int64(n)<<32|int64(i), records[i].folded
	}
	// Records out of order would be listed, but not found.
	if !r.done() || !r.hashes.done() || n+1 < len(x.pages) && previous >= string(x.pages[n+1].firstKey) {
		return nil, damaged("page %d of its index is not valid", n)
	}
	p.decoded.Store(&records)
	return records, nil
}
