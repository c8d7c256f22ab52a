// Package bpkg reads and writes Satchel's own pack: independent zstd frames,
// each with a checksum, and an index that is decoded a page at a time.
// The format is specified in docs/bpkg.md.
package bpkg

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
)

// Version is the format version that this package writes, and the newest that it reads.
const Version = 1

// HeaderSize is the length of the header with which a pack starts.
const HeaderSize = 40

var (
	// ErrDamaged is wrapped by the error for a pack that is cut short, fails a checksum or contradicts itself.
	ErrDamaged = errors.New("the pack is damaged")
	// ErrVersion is wrapped by the error for a pack of a later format version.
	ErrVersion = errors.New("the pack is of a newer format")
)

const (
	skippableMagic = 0x184D2A5B // of a frame that zstd passes over
	skippableSize  = 8          // the magic number and the length
	signature      = "BPKG"
)

var le = binary.LittleEndian

// Match reports whether a file that starts with head is a pack. It needs 12 bytes.
func Match(head []byte) bool {
	return len(head) >= skippableSize && le.Uint32(head) == skippableMagic &&
		bytes.HasPrefix(head[skippableSize:], []byte(signature))
}

// header says where the index's frame is.
type header struct{ offset, size, hash uint64 }

func (h header) encode() []byte {
	b := le.AppendUint32([]byte(signature), Version)
	return skippable(le.AppendUint64(le.AppendUint64(le.AppendUint64(b, h.offset), h.size), h.hash))
}

func skippable(content []byte) []byte {
	return append(le.AppendUint32(le.AppendUint32(nil, skippableMagic), uint32(len(content))), content...)
}

func parseHeader(b []byte, fileSize int64) (header, error) {
	if !Match(b) {
		return header{}, errors.New("not a .bpkg pack")
	}
	if len(b) < HeaderSize {
		return header{}, damaged("it is cut short in its header")
	}
	version := le.Uint32(b[12:])
	if version > Version {
		return header{}, fmt.Errorf("%w (version %d, and this program reads up to %d); update Satchel", ErrVersion, version, Version)
	}
	h := header{offset: le.Uint64(b[16:]), size: le.Uint64(b[24:]), hash: le.Uint64(b[32:])}
	end := h.offset + h.size
	switch {
	case !bytes.Equal(b, h.encode()) || h.offset < HeaderSize || h.size < skippableSize || end < h.offset:
		return h, damaged("its header is not valid")
	case end > uint64(fileSize):
		return h, damaged("it is cut short, at %d of %d bytes", fileSize, end)
	}
	return h, nil
}

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}
