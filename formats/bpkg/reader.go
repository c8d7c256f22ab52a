package bpkg

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/parallel"
	"github.com/satchel/satchel/internal/pool"
)

// Pack is an open pack, and a [formats.Container]. It is safe for concurrent use.
type Pack struct {
	r      io.ReaderAt
	index  *index
	limits formats.Limits
}

// Open reads a pack's index with two calls to r: one for the first [HeaderSize]
// bytes, and one for the index. After that only entries' blocks are read.
// The caller closes r, when it is done with the Pack.
func Open(r io.ReaderAt, size int64, limits formats.Limits) (*Pack, error) {
	p := &Pack{r: r, limits: limits}
	head := make([]byte, min(max(size, 0), HeaderSize))
	if err := p.readAt(head, 0); err != nil {
		return nil, err
	}
	h, err := parseHeader(head, size)
	if err != nil {
		return nil, err
	}
	if err := limits.CheckBytes(int64(h.size)); err != nil {
		return nil, fmt.Errorf("its index: %w", err)
	}
	frame := make([]byte, h.size)
	if err := p.readAt(frame, int64(h.offset)); err != nil {
		return nil, err
	}
	if xxh3.Hash(frame) != h.hash {
		return nil, damaged("its index fails its checksum")
	}
	if p.index, err = parseIndex(frame, int64(h.offset), limits); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Pack) readAt(to []byte, offset int64) error {
	switch n, err := p.r.ReadAt(to, offset); {
	case n == len(to):
		return nil
	case err == nil || err == io.EOF: // a wrapped EOF is a failure with its own story
		return damaged("it is cut short before byte %d", offset+int64(len(to)))
	default:
		return err
	}
}

// About returns the pack's name and, of a patch, the fingerprint of its base.
func (p *Pack) About() formats.About { return formats.About{Name: p.index.name, Base: p.index.base} }

// Close does nothing: the reader is the caller's.
func (p *Pack) Close() error { return nil }

// Lookup returns every variant of a key, in any spelling.
func (p *Pack) Lookup(key string) ([]formats.Entry, error) {
	records, err := p.index.find(formats.Fold(key))
	return appendEntries(nil, records), err
}

// Entries returns every entry, sorted by folded key.
func (p *Pack) Entries() ([]formats.Entry, error) {
	entries := make([]formats.Entry, 0, p.index.count)
	for n := range p.index.pages {
		records, err := p.index.records(n)
		if err != nil {
			return nil, err
		}
		entries = appendEntries(entries, records)
	}
	return entries, nil
}

func appendEntries(to []formats.Entry, records []record) []formats.Entry {
	for i := range records {
		to = append(to, records[i].Entry)
	}
	return to
}

// record returns what the index says of an entry that p gave.
func (p *Pack) record(e *formats.Entry) (*record, error) {
	if n, i := uint64(e.Handle)>>32, uint64(uint32(e.Handle)); n < uint64(len(p.index.pages)) {
		if records := p.index.pages[n].decoded.Load(); records != nil && i < uint64(len(*records)) {
			return &(*records)[i], nil
		}
	}
	return nil, fmt.Errorf("%q is not from this pack: %w", e.Key, fs.ErrNotExist)
}

// Blocks returns where in the file an entry's bytes are. The blocks follow one
// another without gaps. An empty entry has none.
func (p *Pack) Blocks(e *formats.Entry) []Block {
	if r, err := p.record(e); err == nil {
		return slices.Clone(r.blocks)
	}
	return nil
}

// Offset returns an entry's place in the uncompressed address space, which is
// its DataOffset in a .fres descriptor: a multiple of [Pack.BlockSize].
// Entries with equal bytes share one, and that of an empty entry is 0.
func (p *Pack) Offset(e *formats.Entry) int64 {
	if r, err := p.record(e); err == nil {
		return r.first * p.index.blockSize
	}
	return 0
}

// BlockSize returns how many bytes each block but an entry's last inflates to.
func (p *Pack) BlockSize() int64 { return p.index.blockSize }

// BlockCount returns the number of blocks in the pack.
func (p *Pack) BlockCount() int64 { return p.index.blockCount }

// ReadEntry returns an entry's bytes, in buf's memory if that is large enough.
// All of buf's capacity is its to use. It checks and inflates a large entry on
// every core. Unless the pack is an [os.File], which the cores read side by
// side, it makes one call to the reader.
func (p *Pack) ReadEntry(e *formats.Entry, buf []byte) ([]byte, error) {
	r, err := p.record(e)
	if err != nil {
		return nil, err
	}
	if err := p.limits.CheckBytes(r.Size); err != nil {
		return nil, err
	}
	if int64(cap(buf)) < r.Size {
		buf = make([]byte, r.Size, r.Size+overrun)
	}
	buf = buf[:r.Size]
	if _, local := p.r.(*os.File); local && len(r.blocks) > 1 {
		err = p.eachBlock(buf, func(i int, plain []byte) error { return p.readBlocks(plain, r.blocks[i:i+1]) })
	} else if len(r.blocks) > 0 {
		err = p.readBlocks(buf, r.blocks)
	}
	if err != nil {
		return nil, err
	}
	return buf, nil
}

// eachBlock calls fill with each block's part of plain, on every core.
func (p *Pack) eachBlock(plain []byte, fill func(i int, part []byte) error) error {
	// A core takes a few in a row, so that all but the last can overrun into the next.
	const inRow = 4
	size := int(p.index.blockSize)
	return parallel.For((len(plain)-1)/(inRow*size)+1, func(row int) error {
		rest := plain[row*inRow*size:]
		if len(rest) > inRow*size {
			rest = slices.Clip(rest[:inRow*size])
		}
		for i := row * inRow; len(rest) > 0; i++ {
			n := min(len(rest), size)
			if err := fill(i, rest[:n]); err != nil {
				return err
			}
			rest = rest[n:]
		}
		return nil
	})
}

// readBlocks fills plain from neighbouring blocks, with one read.
func (p *Pack) readBlocks(plain []byte, blocks []Block) error {
	start, last := blocks[0].Offset, blocks[len(blocks)-1]
	frames := pool.Get(int(last.Offset + last.Size - start))
	defer pool.Put(frames)
	if err := p.readAt(*frames, start); err != nil {
		return err
	}
	if len(blocks) == 1 {
		return last.decode(plain, *frames)
	}
	return p.eachBlock(plain, func(i int, part []byte) error {
		return blocks[i].decode(part, (*frames)[blocks[i].Offset-start:][:blocks[i].Size])
	})
}
