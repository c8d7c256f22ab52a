package vfs

import (
	"bytes"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"sync"
	"unsafe"
)

// Size returns the length of a stream, and rewinds it.
func Size(r io.Seeker) (int64, error) {
	size, err := r.Seek(0, io.SeekEnd)
	if err == nil {
		_, err = r.Seek(0, io.SeekStart)
	}
	return size, err
}

// Bytes returns a stream of data.
func Bytes(data []byte) io.ReadSeekCloser {
	return Section(bytes.NewReader(data), 0, int64(len(data)))
}

// Section returns a stream of part of r. It is an error for r to end before the part does.
func Section(r io.ReaderAt, offset, size int64) io.ReadSeekCloser {
	return section{io.NewSectionReader(whole{r}, offset, size)}
}

// ReadString reads part of r as one string, such as an index, for its names to share.
func ReadString(r io.ReaderAt, offset, size int64) (string, error) {
	if size == 0 {
		return "", nil
	}
	data := make([]byte, size)
	_, err := whole{r}.ReadAt(data, offset)
	return unsafe.String(&data[0], len(data)), err // nothing else has data
}

type section struct{ *io.SectionReader }

func (section) Close() error { return nil }

// whole is for reads that are known to lie inside the file.
type whole struct{ io.ReaderAt }

func (w whole) ReadAt(p []byte, offset int64) (int, error) {
	n, err := w.ReaderAt.ReadAt(p, offset)
	if n == len(p) {
		return n, nil
	}
	return n, truncated(err)
}

func truncated(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return Faultf("the file is truncated")
	}
	return err
}

// ReaderAt returns r with random access that is safe for concurrent use.
func ReaderAt(r io.ReadSeeker) io.ReaderAt {
	if at, ok := r.(io.ReaderAt); ok {
		return at
	}
	return &seeker{r: r}
}

type seeker struct {
	mu sync.Mutex
	r  io.ReadSeeker
}

func (s *seeker) ReadAt(p []byte, offset int64) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, err := s.r.Seek(offset, io.SeekStart); err != nil {
		return 0, err
	}
	n, err := io.ReadFull(s.r, p)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = io.EOF
	}
	return n, err
}

// rewinder seeks in a file that can only be read forwards, by opening it again.
type rewinder struct {
	open     func() (io.ReadCloser, error) // nil once closed
	r        io.ReadCloser                 // nil until needed
	size     int64
	at, want int64 // where r is, and where the next read starts
}

func (s *rewinder) Read(p []byte) (int, error) {
	if s.open == nil {
		return 0, fs.ErrClosed
	}
	if s.want >= s.size {
		return 0, io.EOF
	}
	n, err := s.read(p[:min(int64(len(p)), s.size-s.want)])
	s.want += int64(n)
	s.at = s.want
	if err == nil || errors.Is(err, io.EOF) && s.at == s.size {
		return n, nil
	}
	_ = s.drop() // so that the next read starts afresh
	return n, truncated(err)
}

func (s *rewinder) read(p []byte) (int, error) {
	if s.r == nil || s.want < s.at {
		_ = s.drop() // it was only read
		r, err := s.open()
		if err != nil {
			return 0, err
		}
		s.r, s.at = r, 0
	}
	if s.want > s.at {
		if _, err := io.CopyN(io.Discard, s.r, s.want-s.at); err != nil {
			return 0, err
		}
	}
	return s.r.Read(p)
}

func (s *rewinder) Seek(offset int64, whence int) (int64, error) {
	switch whence {
	case io.SeekCurrent:
		offset += s.want
	case io.SeekEnd:
		offset += s.size
	}
	if offset < 0 {
		return s.want, fmt.Errorf("seek to %d: %w", offset, fs.ErrInvalid)
	}
	s.want = offset
	return offset, nil
}

func (s *rewinder) drop() error {
	r := s.r
	if s.r = nil; r == nil {
		return nil
	}
	return r.Close()
}

func (s *rewinder) Close() error {
	s.open = nil
	return s.drop()
}

// Checked returns r, which is at its start, with a check. Once all size bytes
// have gone through sum, in order, reading fails unless verify passes.
func Checked(r io.ReadSeekCloser, size int64, sum hash.Hash, verify func() error) io.ReadSeekCloser {
	return &checked{ReadSeekCloser: r, size: size, sum: sum, verify: verify}
}

type checked struct {
	io.ReadSeekCloser
	size, at, summed int64
	sum              hash.Hash
	verify           func() error
}

func (c *checked) Read(p []byte) (int, error) {
	n, err := c.ReadSeekCloser.Read(p)
	if end := c.at + int64(n); c.at <= c.summed && c.summed < end {
		c.sum.Write(p[c.summed-c.at : n])
		c.summed = end
	}
	c.at += int64(n)
	if c.summed >= c.size {
		// No bytes come with the fault, since io.ReadFull drops an error that comes with enough.
		if fault := c.verify(); fault != nil {
			return 0, fault
		}
	}
	return n, err
}

func (c *checked) Seek(offset int64, whence int) (int64, error) {
	at, err := c.ReadSeekCloser.Seek(offset, whence)
	if err == nil {
		c.at = at
	}
	return at, err
}
