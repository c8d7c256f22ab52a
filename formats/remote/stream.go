package remote

import (
	"io"
	"slices"

	"github.com/satchel/satchel/formats/bpkg"
)

// These count blocks, which are of 256 KiB.
const (
	// An entry of up to wholeStream comes in one request, since decoders look at both ends of a file.
	wholeStream = 32
	// A longer one that is read in order comes streamAhead at a time, once fewer than streamLow are at hand.
	streamAhead = 16
	streamLow   = 4
)

// stream fetches ahead of its reader. After a seek it fetches only the block
// that it landed in, until half a block has been read: a decoder is then playing
// and not looking at headers, and must not wait, as all players share a goroutine.
type stream struct {
	io.ReadSeekCloser
	store     *blockStore
	blocks    []bpkg.Block
	blockSize int64
	position  int64
	landed    int64 // the position of the last seek
	checked   int   // the block from which it last looked ahead, plus one
}

func (s *stream) Read(p []byte) (int, error) {
	if i := int(min(s.position/s.blockSize, int64(len(s.blocks)))); i+1 != s.checked {
		switch rest := s.blocks[i:]; {
		case i == 0 && len(rest) <= wholeStream:
			s.fetch(rest)
			s.checked = i + 1
		case s.position-s.landed >= s.blockSize/2:
			if slices.ContainsFunc(rest[:min(len(rest), streamLow)], s.store.lacks) {
				s.fetch(rest[:min(len(rest), streamAhead)])
			}
			s.checked = i + 1
		}
	}
	n, err := s.ReadSeekCloser.Read(p[:min(int64(len(p)), s.blockSize-s.position%s.blockSize)])
	s.position += int64(n)
	return n, err
}

func (s *stream) fetch(blocks []bpkg.Block) {
	if missing := s.store.missing(blocks); len(missing) > 0 {
		s.store.demand(missing)
	}
}

func (s *stream) Seek(offset int64, whence int) (int64, error) {
	position, err := s.ReadSeekCloser.Seek(offset, whence)
	if err == nil && position != s.position {
		s.position, s.landed = position, position
	}
	return position, err
}
