package vfs

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"hash/crc32"
	"io"
	"sync"

	"github.com/satchel/satchel/internal/parallel"
)

// Member is a file on its way into an archive.
type Member struct {
	Name string
	Data []byte
}

// Writer writes an archive. The same members give the same bytes.
type Writer interface {
	Add([]Member) error
	Close() error
}

var deflaters = sync.Pool{New: func() any { return newFlateWriter() }}

// Deflate compresses data on its own. Unless it is the last, the result leaves
// the stream open at a byte boundary, so that the next can follow it.
func Deflate(data []byte, last bool) []byte {
	var out bytes.Buffer // never fails to take a write
	w := deflaters.Get().(*flateWriter)
	defer deflaters.Put(w)
	w.Reset(&out)
	if _, _ = w.Write(data); last {
		_ = w.Close()
	} else {
		_ = w.Flush()
	}
	return out.Bytes()
}

type zipWriter struct{ *zip.Writer }

// NewZipWriter returns a writer that compresses on every core, and stores what hardly shrinks.
func NewZipWriter(w io.Writer) Writer { return zipWriter{zip.NewWriter(w)} }

func (z zipWriter) Add(members []Member) error {
	const utf8Names, version, firstOf1980 = 1 << 11, 20, 1<<5 | 1
	headers, stored := make([]zip.FileHeader, len(members)), make([][]byte, len(members))
	_ = parallel.For(len(members), func(i int) error {
		data, method := members[i].Data, zip.Deflate
		if stored[i] = Deflate(data, true); len(stored[i]) >= len(data)-len(data)/32 {
			stored[i], method = data, zip.Store
		}
		headers[i] = zip.FileHeader{
			Name: members[i].Name, Method: method, Flags: utf8Names, CreatorVersion: version, ReaderVersion: version,
			CRC32: crc32.ChecksumIEEE(data), CompressedSize64: uint64(len(stored[i])), UncompressedSize64: uint64(len(data)),
			ModifiedDate: firstOf1980, //nolint:staticcheck // CreateRaw does not read Modified
		}
		headers[i].SetMode(0o644) // which also keeps unzip from reading the name in a DOS code page
		return nil
	})
	for i := range headers {
		w, err := z.CreateRaw(&headers[i])
		if err != nil {
			return err
		}
		if _, err := w.Write(stored[i]); err != nil {
			return err
		}
	}
	return nil
}

type tarWriter struct{ *tar.Writer }

// NewTarWriter returns a writer of PAX archives.
func NewTarWriter(w io.Writer) Writer { return tarWriter{tar.NewWriter(w)} }

func (t tarWriter) Add(members []Member) error {
	for _, m := range members {
		if err := t.WriteHeader(&tar.Header{Name: m.Name, Size: int64(len(m.Data)), Mode: 0o644, Format: tar.FormatPAX}); err != nil {
			return err
		}
		if _, err := t.Write(m.Data); err != nil {
			return err
		}
	}
	return nil
}
