package bpkg

import (
	"encoding/binary"
	"math"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/platform"
)

// record is an entry with the place of its bytes.
type record struct {
	formats.Entry
	folded string // Key
	first  int64  // the number of its first block
	blocks []Block
	// reusable says that the blocks were made, without a fault, from the very bytes that Hash is of.
	reusable bool
}

// The bits of a record's first field. Those from hasPath on announce optional fields.
const (
	isCooked = 1 << iota
	isRemoved
	isReusable
	hasPath
	hasDimensions
	hasDetails
	allBits = 1<<iota - 1
)

// position is where a record's blocks are expected to start: after those of the record before it.
type position struct{ block, offset int64 }

func (r *record) end() position {
	last := r.blocks[len(r.blocks)-1]
	return position{r.first + int64(len(r.blocks)), last.Offset + last.Size}
}

// recordWriter builds a page. Hashes are kept apart because they do not compress.
type recordWriter struct {
	records, hashes []byte
	next            position
}

func bit(mask int, set bool) int {
	if set {
		return mask
	}
	return 0
}

func (w *recordWriter) add(r *record) {
	bits := bit(isCooked, r.Cooked) | bit(isRemoved, r.Removed) | bit(isReusable, r.reusable) |
		bit(hasPath, r.Path != r.Key) | bit(hasDimensions, r.Width != 0) |
		bit(hasDetails, r.Platform != 0 || r.Locale != "" || r.Flags != "" || r.MIME != "" || len(r.Dependencies)+len(r.Tags) > 0)
	b := appendNumber(appendNumber(appendBytes(w.records, r.Key), bits), r.Type)
	if bits&hasPath != 0 {
		b = appendBytes(b, r.Path)
	}
	if bits&hasDimensions != 0 {
		b = appendNumber(appendNumber(b, r.Width), r.Height)
	}
	if bits&hasDetails != 0 {
		b = appendBytes(appendNumber(b, r.Platform), r.Locale)
		b = appendBytes(appendBytes(b, string(r.Flags)), r.MIME)
		b = appendStrings(appendStrings(b, r.Dependencies), r.Tags)
	}
	b = appendNumber(b, r.Size)
	w.hashes = le.AppendUint64(w.hashes, r.Hash)
	if r.Size > 0 {
		b = binary.AppendVarint(b, r.first-w.next.block)
		b = binary.AppendVarint(b, r.blocks[0].Offset-w.next.offset)
		w.next = r.end()
	}
	for _, block := range r.blocks {
		b, w.hashes = appendNumber(b, block.Size), le.AppendUint64(w.hashes, block.Hash)
	}
	w.records = b
}

// recordReader is the inverse of recordWriter. It checks that every block lies within the pack.
type recordReader struct {
	fields
	text   string // the same bytes, for all of the page's strings to share
	hashes fields
	next   position
	blocks []Block // for all of the page's records to share
	index  *index
}

func (r *recordReader) string() string {
	n := len(r.bytes())
	return r.text[r.at-n : r.at]
}

func (r *recordReader) strings() []string {
	var list []string
	for n := r.number(r.left()); n > 0 && !r.bad; n-- {
		list = append(list, r.string())
	}
	return list[:len(list):len(list)]
}

func (r *recordReader) read(to *record) {
	to.Key = r.string()
	to.Path, to.folded = to.Key, formats.Fold(to.Key)
	bits := r.number(allBits)
	to.Cooked, to.Removed, to.reusable = bits&isCooked != 0, bits&isRemoved != 0, bits&isReusable != 0
	to.Type = formats.Type(r.number(int64(formats.Script)))
	if bits&hasPath != 0 {
		to.Path = r.string()
	}
	if bits&hasDimensions != 0 {
		to.Width, to.Height = int(r.number(math.MaxInt32)), int(r.number(math.MaxInt32))
	}
	if bits&hasDetails != 0 {
		to.Platform, to.Locale = platform.Flags(r.number(math.MaxUint32)), r.string()
		to.Flags, to.MIME = formats.Flags(r.string()), r.string()
		to.Dependencies, to.Tags = r.strings(), r.strings()
	}
	to.Size, to.Hash = r.number(math.MaxInt64), r.hashes.hash()
	if to.Size > 0 {
		r.readBlocks(to)
	}
}

func (r *recordReader) readBlocks(to *record) {
	x := r.index
	count := (to.Size-1)/x.blockSize + 1
	to.first = r.near(r.next.block, x.blockCount-count)
	start := r.near(r.next.offset, x.offset)
	if r.bad || count > r.hashes.left()/8 {
		r.fail()
		return
	}
	for range count {
		offset := start + to.Stored
		size := r.number(min(x.offset-offset, x.blockSize+frameSlack(x.blockSize)))
		r.blocks = append(r.blocks, Block{Offset: offset, Size: size, Hash: r.hashes.hash()})
		to.Stored += size
	}
	to.blocks = r.blocks[len(r.blocks)-int(count):]
	r.next = to.end()
}
