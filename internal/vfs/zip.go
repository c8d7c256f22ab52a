package vfs

import (
	"archive/zip"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"math"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/satchel/satchel/formats"
)

// Zip reads a zip file's directory.
func Zip(r io.ReaderAt, size int64, limits formats.Limits) (*Archive, error) {
	z, err := zip.NewReader(r, size)
	if errors.Is(err, zip.ErrFormat) {
		return nil, fmt.Errorf("its directory is damaged, or the file is truncated: %w", err)
	}
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // Add decides that
		return nil, err
	}
	if err := limits.CheckEntries(int64(len(z.File))); err != nil {
		return nil, err
	}
	a := NewArchive(limits, func(i, _ int64) (io.ReadSeekCloser, error) { return openZipped(r, z.File[i]) })
	for i, f := range z.File {
		if max(f.UncompressedSize64, f.CompressedSize64) > math.MaxInt64/MostInflation {
			return nil, fmt.Errorf("%s: its size is damaged", f.Name)
		}
		var link []byte
		switch mode := f.Mode(); {
		case mode.IsDir():
			continue
		case mode&fs.ModeSymlink != 0:
			if link, err = zippedLink(r, f); err != nil {
				return nil, fmt.Errorf("%s: %w", f.Name, err)
			}
		}
		if err := a.Add(zippedName(f), int64(i), int64(f.UncompressedSize64), string(link)); err != nil {
			return nil, err
		}
	}
	return a, nil
}

func zippedLink(r io.ReaderAt, f *zip.File) ([]byte, error) {
	content, err := openZipped(r, f)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	const longestPath = 4096
	return io.ReadAll(io.LimitReader(content, longestPath))
}

// zippedName returns f's name as UTF-8. Many tools write that without saying
// so. Any other name is in Info-ZIP's Unicode field, or else in code page 437.
func zippedName(f *zip.File) string {
	if !f.NonUTF8 || utf8.ValidString(f.Name) {
		return f.Name
	}
	const unicodePath = 0x7075 // a version byte, the CRC of the other name, the name
	for extra := f.Extra; len(extra) >= 4; {
		id, end := binary.LittleEndian.Uint16(extra), min(4+int(binary.LittleEndian.Uint16(extra[2:])), len(extra))
		if id == unicodePath && end > 9 && binary.LittleEndian.Uint32(extra[5:]) == crc32.ChecksumIEEE([]byte(f.Name)) {
			return string(extra[9:end])
		}
		extra = extra[end:]
	}
	name, _ := charmap.CodePage437.NewDecoder().String(f.Name) // every byte has a meaning
	return name
}

// openZipped stands in for f.Open, whose result cannot seek.
func openZipped(r io.ReaderAt, f *zip.File) (io.ReadSeekCloser, error) {
	size, stored := int64(f.UncompressedSize64), int64(f.CompressedSize64)
	switch {
	case f.Flags&1 != 0:
		return nil, Faultf("it is encrypted; zip it without a password")
	case f.Method != zip.Store && f.Method != zip.Deflate:
		return nil, Faultf("it is compressed with method %d; zip it with Deflate", f.Method)
	case size > stored*MostInflation || f.Method == zip.Store && size != stored:
		return nil, Faultf("%d stored bytes cannot hold the %d that it claims", stored, size)
	}
	offset, err := f.DataOffset()
	if errors.Is(err, zip.ErrFormat) {
		return nil, Faultf("its header is damaged")
	}
	if err != nil {
		return nil, truncated(err)
	}
	content := Section(r, offset, stored)
	if f.Method == zip.Deflate {
		content = &rewinder{size: size, open: func() (io.ReadCloser, error) { return Inflate(Section(r, offset, stored)) }}
	}
	sum := crc32.NewIEEE()
	return Checked(content, size, sum, func() error {
		if sum.Sum32() != f.CRC32 {
			return Faultf("the data is damaged: its CRC-32 checksum does not match")
		}
		return nil
	}), nil
}
