package sound

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"
)

var (
	le = binary.LittleEndian
	be = binary.BigEndian

	errTruncated = errors.New("the file is cut short")
)

// readAhead is the least that is read at a time.
const readAhead = 32 << 10

// file is a window that moves over a stream. A failed read looks like the end
// of the file to a codec, and is kept in err for the Decoder to report.
type file struct {
	r      io.ReadSeeker // stands at the window's end
	size   int64
	start  int64 // of the window
	window []byte
	err    error
}

// at returns the n bytes at an offset, or fewer at the end. They are valid until the next call.
func (f *file) at(offset int64, n int) []byte {
	if offset >= f.size || f.err != nil {
		return nil
	}
	n = int(min(int64(n), f.size-offset))
	if offset < f.start || offset+int64(n) > f.start+int64(len(f.window)) {
		if f.err = f.move(offset, int(min(int64(n)+readAhead, f.size-offset))); f.err != nil {
			f.start, f.window = f.size, f.window[:0]
			return nil
		}
	}
	return f.window[offset-f.start:][:n:n]
}

func (f *file) move(offset int64, n int) error {
	kept := 0
	if ahead := offset - f.start; ahead >= 0 && ahead <= int64(len(f.window)) {
		kept = copy(f.window, f.window[ahead:])
	} else if _, err := f.r.Seek(offset, io.SeekStart); err != nil {
		return err
	}
	f.start, f.window = offset, slices.Grow(f.window[:kept], n-kept)[:n]
	_, err := io.ReadFull(f.r, f.window[kept:])
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

// mark is a place where decoding can start: a byte offset, and the frame that goes with it.
type mark struct{ offset, frame int64 }

// bisect returns a mark shortly before the target frame, or first if there is
// none. next returns the first mark between two offsets.
func (f *file) bisect(first mark, target int64, next func(from, to int64) (mark, bool)) mark {
	best := first
	for low, high := first.offset, f.size; target > best.frame && high-low > 4096; {
		middle := low + (high-low)/2
		if m, ok := next(middle, high); ok && m.frame <= target {
			best, low = m, m.offset
		} else {
			high = middle
		}
	}
	return best
}
