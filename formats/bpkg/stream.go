package bpkg

import (
	"io"
	"slices"

	"github.com/satchel/satchel/formats"
)

// Open streams an entry, holding one block in memory. After a seek it reads only the block that it landed in.
func (p *Pack) Open(e *formats.Entry) (io.ReadSeekCloser, error) {
	r, err := p.record(e)
	if err != nil {
		return nil, err
	}
	return stream{io.NewSectionReader(&window{pack: p, record: r}, 0, r.Size)}, nil
}

// stream hides its SectionReader's ReadAt, which would have to be safe for concurrent use.
type stream struct{ io.ReadSeeker }

func (stream) Close() error { return nil }

// window reads within an entry, and keeps the last block that it inflated.
type window struct {
	pack   *Pack
	record *record
	block  int64
	plain  []byte // empty if no block is held
}

func (w *window) ReadAt(to []byte, offset int64) (n int, err error) {
	blockSize := w.pack.index.blockSize
	for n < len(to) {
		at := offset + int64(n)
		if block := at / blockSize; block != w.block || len(w.plain) == 0 {
			size := min(blockSize, w.record.Size-block*blockSize)
			w.block, w.plain = block, slices.Grow(w.plain[:0], int(size))
			if err := w.pack.readBlocks(w.plain[:size], w.record.blocks[block:block+1]); err != nil {
				return n, err
			}
			w.plain = w.plain[:size]
		}
		n += copy(to[n:], w.plain[at%blockSize:])
	}
	return n, nil
}
