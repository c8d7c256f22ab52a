package vfs

import (
	"archive/tar"
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/satchel/satchel/formats"
)

const tarBlock = 512

// Tar reads a tar file's headers, and skips its data.
func Tar(r io.ReaderAt, size int64, limits formats.Limits) (*Archive, error) {
	a := NewArchive(limits, func(at, size int64) (io.ReadSeekCloser, error) { return Section(r, at, size), nil })
	file := Section(r, 0, size)
	stream := &skipper{file: file, buffer: bufio.NewReaderSize(file, 32<<10)}
	headers := tar.NewReader(stream)
	for end, count := int64(0), int64(0); ; count++ {
		if err := limits.CheckEntries(count / 2); err != nil { // an asset may take two
			return nil, err
		}
		h, err := headers.Next()
		if errors.Is(err, io.EOF) && stream.at >= end+tarBlock {
			// archive/tar also takes a file that is cut short between two entries.
			last, readErr := ReadString(r, stream.at-tarBlock, tarBlock)
			if readErr != nil || strings.Trim(last, "\x00") == "" {
				return a, readErr
			}
		}
		if err == nil {
			err = a.addFromTar(h, stream.at)
		}
		if err != nil {
			return nil, fmt.Errorf("the entry after byte %d: %w", end, truncated(err))
		}
		if end = stream.at; h.Typeflag == tar.TypeReg {
			end += h.Size
		}
	}
}

// addFromTar adds the entry whose data starts at the given byte.
func (a *Archive) addFromTar(h *tar.Header, at int64) error {
	sparse := h.Typeflag == tar.TypeGNUSparse
	for key := range h.PAXRecords {
		sparse = sparse || strings.HasPrefix(key, "GNU.sparse.")
	}
	switch {
	case sparse:
		return fmt.Errorf("%s is a sparse file; make the archive without --sparse", h.Name)
	case h.Typeflag == tar.TypeReg || h.Typeflag == tar.TypeCont:
		return a.Add(h.Name, at, h.Size, "")
	case h.Typeflag == tar.TypeSymlink:
		return a.Add(h.Name, 0, 0, h.Linkname)
	case h.Typeflag == tar.TypeLink: // a second name, given from the root
		return a.Add(h.Name, 0, 0, strings.Repeat("../", strings.Count(formats.Clean(h.Name), "/"))+h.Linkname)
	}
	return nil
}

// skipper is a buffered file that can seek forwards, so that neither small files nor large ones cost many reads.
type skipper struct {
	file   io.ReadSeeker
	buffer *bufio.Reader
	at     int64
}

func (s *skipper) Read(p []byte) (int, error) {
	n, err := s.buffer.Read(p)
	s.at += int64(n)
	return n, err
}

func (s *skipper) Seek(offset int64, whence int) (_ int64, err error) {
	if whence != io.SeekCurrent || offset < 0 {
		return 0, errors.ErrUnsupported
	}
	if s.at += offset; offset <= int64(s.buffer.Buffered()) {
		_, err = s.buffer.Discard(int(offset))
		return s.at, err
	}
	s.buffer.Reset(s.file)
	return s.file.Seek(s.at, io.SeekStart)
}
