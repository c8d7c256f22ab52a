package walgelijk

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"strings"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/vfs"
)

// Magic starts a WAA file.
const Magic = "WALG"

const (
	headerSize  = 24
	recordSize  = 17 // of an index record, less its name
	chunkSize   = 512
	longestName = 255
)

var le = binary.LittleEndian

// header is the start of a WAA file.
type header struct {
	Magic   [4]byte
	Total   int64 // the sum of the entries' lengths
	Chunks  uint32
	Entries uint32
	Start   uint32 // the offset of chunk 0
}

func chunksFor(length int64) int64 { return (length + chunkSize - 1) / chunkSize }

// OpenWAA reads the package in a WAA file. The caller closes r, when it is done with the package.
func OpenWAA(r io.ReaderAt, size int64, limits formats.Limits) (*Package, error) {
	files, err := readWAA(r, size, limits)
	if err != nil {
		return nil, err
	}
	return Open(files, limits)
}

func readWAA(r io.ReaderAt, size int64, limits formats.Limits) (fs.FS, error) {
	var h header
	if err := binary.Read(vfs.Section(r, 0, headerSize), le, &h); err != nil {
		return nil, err
	}
	start, chunks := int64(h.Start), int64(h.Chunks)
	switch need := start + chunks*chunkSize; {
	case string(h.Magic[:]) != Magic:
		return nil, errors.New("it is not a WAA file: it does not start with " + Magic)
	case need > size:
		return nil, fmt.Errorf("the file is truncated: it has %d of its %d bytes", size, need)
	case start < headerSize+recordSize*int64(h.Entries):
		return nil, fmt.Errorf("its header is damaged: %d entries do not fit in the index", h.Entries)
	}
	if err := errors.Join(limits.CheckEntries(max(int64(h.Entries)-int64(len(required)), 0)/2), limits.CheckBytes(start)); err != nil {
		return nil, err
	}
	index, err := vfs.ReadString(r, headerSize, start-headerSize)
	if err != nil {
		return nil, err
	}
	files := vfs.NewArchive(limits, func(at, size int64) (io.ReadSeekCloser, error) { return vfs.Section(r, at, size), nil })
	var total int64
	for i := range h.Entries {
		name, rest, _ := strings.Cut(index, "\x00")
		if len(rest) < recordSize-1 {
			return nil, fmt.Errorf("its index is damaged: it ends inside entry %d", i+1)
		}
		record := []byte(rest[:recordSize-1])
		first, count, length := int64(le.Uint32(record)), int64(le.Uint32(record[4:])), int64(le.Uint64(record[8:]))
		if length < 0 || length > size || count != chunksFor(length) || first+count > chunks {
			return nil, fmt.Errorf("its index is damaged: %q has %d bytes in %d chunks from chunk %d of %d", name, length, count, first, chunks)
		}
		if err := files.Add(name, start+first*chunkSize, length, ""); err != nil {
			return nil, err
		}
		index, total = rest[recordSize-1:], total+length
	}
	if total != h.Total {
		return nil, fmt.Errorf("its index is damaged: the lengths add up to %d, and the header says %d", total, h.Total)
	}
	return files, nil
}

// waaWriter keeps the chunks in a scratch file, since the index that precedes them is known last.
type waaWriter struct {
	out     io.Writer
	scratch *os.File
	chunks  *bufio.Writer
	header  header
	index   []byte
}

func newWAAWriter(out io.Writer, scratch *os.File) *waaWriter {
	return &waaWriter{out: out, scratch: scratch, chunks: bufio.NewWriterSize(scratch, 256<<10), header: header{Magic: [4]byte([]byte(Magic))}}
}

func (w *waaWriter) Add(members []vfs.Member) error {
	var padding [chunkSize]byte
	for _, m := range members {
		length := int64(len(m.Data))
		count := chunksFor(length)
		w.index = le.AppendUint32(append(append(w.index, m.Name...), 0), w.header.Chunks)
		w.index = le.AppendUint64(le.AppendUint32(w.index, uint32(count)), uint64(length))
		if headerSize+int64(len(w.index))+(int64(w.header.Chunks)+count)*chunkSize > math.MaxInt32 {
			return errors.New("a WAA file cannot pass 2 GiB; split the package")
		}
		w.header.Total += length
		w.header.Chunks += uint32(count)
		w.header.Entries++
		_, _ = w.chunks.Write(m.Data) // the next write repeats any error
		if _, err := w.chunks.Write(padding[:count*chunkSize-length]); err != nil {
			return err
		}
	}
	return nil
}

func (w *waaWriter) Close() error {
	if err := w.chunks.Flush(); err != nil {
		return err
	}
	w.header.Start = uint32(headerSize + len(w.index))
	if err := binary.Write(w.out, le, w.header); err != nil {
		return err
	}
	if _, err := w.out.Write(w.index); err != nil {
		return err
	}
	_, err := io.Copy(w.out, vfs.Section(w.scratch, 0, int64(w.header.Chunks)*chunkSize))
	return err
}
