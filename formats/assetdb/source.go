package assetdb

import (
	"errors"
	"fmt"
	"io"
	"sync/atomic"
)

// source is the bytes of a database.
type source struct {
	r    io.ReaderAt
	size int64
	// failure is the latest error from r, of which SQLite says only "disk I/O error".
	failure atomic.Pointer[error]
}

func (s *source) readAt(p []byte, at int64) error {
	_, err := io.ReadFull(io.NewSectionReader(s.r, at, int64(len(p))), p)
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

// explain adds the cause to SQLite's error for a failed read.
func (s *source) explain(err error) error {
	const ioError = 10 // SQLITE_IOERR, in the low byte of each extended code
	var coded interface{ Code() int }
	if cause := s.failure.Load(); cause != nil && errors.As(err, &coded) && coded.Code()&0xff == ioError {
		return fmt.Errorf("%w: %w", err, *cause)
	}
	return err
}

// check refuses a file that is not SQLite's or is not all there.
func (s *source) check() error {
	const headerSize, pageSizeAt, largestPage = 100, 16, 1 << 16
	const changesAt, pagesAt, pagesValidAt = 24, 28, 92
	header := make([]byte, min(max(s.size, 0), headerSize))
	if err := s.readAt(header, 0); err != nil {
		return err
	}
	if n := min(len(header), len(magic)); n == 0 || string(header[:n]) != magic[:n] {
		return errors.New("not an SQLite database")
	}
	want := int64(headerSize)
	if len(header) == headerSize && be.Uint32(header[changesAt:]) == be.Uint32(header[pagesValidAt:]) {
		pageSize := int64(be.Uint16(header[pageSizeAt:]))
		if pageSize == 1 {
			pageSize = largestPage
		}
		want = pageSize * int64(be.Uint32(header[pagesAt:]))
	}
	if s.size < want {
		return fmt.Errorf("the database is truncated: it has %d of its %d bytes", s.size, want)
	}
	return nil
}
