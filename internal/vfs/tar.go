package vfs

import (
	"archive/tar"
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/satchel/satchel/formats"
)

// Tar reads a tar file's headers, and skips its data.
func Tar(r io.ReaderAt, size int64, limits formats.Limits) (*Archive, error) {
	const block = 512
	a := NewArchive(limits, func(at, size int64) (io.ReadSeekCloser, error) { return Section(r, at, size), nil })
	file := &skipper{file: r, size: size, buffer: bufio.NewReaderSize(Section(r, 0, size), 32<<10)}
	headers := tar.NewReader(file)
	for count, end := int64(0), int64(0); ; count++ {
		h, err := headers.Next()
		switch {
		case errors.Is(err, io.EOF) && file.at >= end+block: // archive/tar does not miss the closing blocks
			return a, nil
		case err != nil && !errors.Is(err, tar.ErrInsecurePath): // Add decides that
			return nil, fmt.Errorf("at byte %d: %w", file.at, truncated(err))
		}
		if err := limits.CheckEntries(count / 2); err != nil { // an asset may take two
			return nil, err
		}
		if err := addTarred(a, h, file.at); err != nil {
			return nil, err
		}
		end = (file.at + h.Size + block - 1) / block * block
	}
}

func addTarred(a *Archive, h *tar.Header, at int64) error {
	switch {
	case h.Typeflag == tar.TypeGNUSparse || h.PAXRecords["GNU.sparse.major"]+h.PAXRecords["GNU.sparse.map"] != "":
		return fmt.Errorf("%s is a sparse file; make the archive without --sparse", h.Name)
	case h.Typeflag == tar.TypeReg:
		return a.Add(h.Name, at, h.Size, "")
	case h.Typeflag == tar.TypeSymlink && h.Linkname != "":
		return a.Add(h.Name, 0, 0, h.Linkname)
	case h.Typeflag == tar.TypeLink: // a second name, given from the root
		return a.Add(h.Name, 0, 0, fromRoot(h.Name)+h.Linkname)
	}
	return nil
}

// skipper is a buffered reader that can seek forwards, which is all that archive/tar asks.
type skipper struct {
	file     io.ReaderAt
	buffer   *bufio.Reader
	at, size int64
}

func (s *skipper) Read(p []byte) (int, error) {
	n, err := s.buffer.Read(p)
	s.at += int64(n)
	return n, err
}

func (s *skipper) Seek(ahead int64, whence int) (int64, error) {
	if whence != io.SeekCurrent || ahead < 0 {
		return 0, errors.ErrUnsupported
	}
	ahead = min(ahead, s.size-s.at)
	if s.at += ahead; ahead > int64(s.buffer.Buffered()) {
		s.buffer.Reset(Section(s.file, s.at, s.size-s.at))
		return s.at, nil
	}
	_, err := s.buffer.Discard(int(ahead))
	return s.at, err
}
