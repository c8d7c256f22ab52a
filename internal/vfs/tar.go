package vfs

import (
	"archive/tar"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/satchel/satchel/formats"
)

const tarBlock = 512

var (
	errTarHeader = errors.New("a tar header is damaged")
	errTarSparse = errors.New("it is a sparse file; make the archive without --sparse")
)

// tarFile reads only names and sizes, several times as fast as archive/tar
// reads whole headers. A tar has no index, so mounting has to visit them all.
type tarFile struct {
	r      io.ReaderAt
	size   int64
	window []byte // the bytes at start
	start  int64
}

// tarExtension is what PAX and GNU records say of the entry that follows them.
type tarExtension struct{ name, link, size string }

// Tar reads a tar file's headers, and skips its data.
func Tar(r io.ReaderAt, size int64, limits formats.Limits) (*Archive, error) {
	a := NewArchive(limits, func(at, size int64) (io.ReadSeekCloser, error) { return Section(r, at, size), nil })
	t := &tarFile{r: r, size: size, window: make([]byte, 0, 32<<10)}
	for at, count := int64(0), int64(0); ; count++ {
		if err := limits.CheckEntries(count / 2); err != nil { // an asset may take two
			return nil, err
		}
		next, err := t.addEntry(a, at)
		if err != nil {
			return nil, fmt.Errorf("the entry at byte %d: %w", at, err)
		}
		if at = next; at == 0 {
			return a, nil
		}
	}
}

// addEntry returns where the next entry starts, or 0 after the last.
func (t *tarFile) addEntry(a *Archive, at int64) (int64, error) {
	for x := (tarExtension{}); ; {
		h, err := t.header(at)
		if h == nil {
			return 0, err
		}
		kind, data := h[156], at+tarBlock
		size, ok := tarNumber(h[124:136])
		if x.size != "" && kind == tar.TypeReg {
			size, err = strconv.ParseInt(x.size, 10, 64)
		}
		switch {
		case !ok || err != nil || size < 0:
			return 0, errTarHeader
		case kind >= tar.TypeLink && kind <= tar.TypeFifo: // these have no data, whatever their size
			size = 0
		case size > t.size-data:
			return 0, truncated(io.EOF)
		}
		at = data + (size+tarBlock-1)/tarBlock*tarBlock
		switch name, link := cmp.Or(x.name, tarName(h)), cmp.Or(x.link, tarString(h[157:257])); kind {
		case tar.TypeXHeader, tar.TypeGNULongName, tar.TypeGNULongLink:
			if err := t.extend(&x, kind, data, size); err != nil {
				return 0, err
			}
		case tar.TypeReg, tar.TypeCont, 0:
			return at, a.Add(name, data, size, "")
		case tar.TypeSymlink:
			return at, a.Add(name, 0, 0, link)
		case tar.TypeLink: // a second name, given from the root
			return at, a.Add(name, 0, 0, fromRoot(name)+link)
		case tar.TypeGNUSparse:
			return 0, errTarSparse
		default:
			return at, nil
		}
	}
}

// read returns bytes that are valid until the next call.
func (t *tarFile) read(at, size int64) ([]byte, error) {
	if size > t.size-at {
		return nil, truncated(io.EOF)
	}
	if size > int64(cap(t.window)) {
		text, err := ReadString(t.r, at, size)
		return []byte(text), err
	}
	if at < t.start || at+size > t.start+int64(len(t.window)) {
		t.start, t.window = at, t.window[:min(int64(cap(t.window)), t.size-at)]
		if _, err := (whole{t.r}).ReadAt(t.window, at); err != nil {
			return nil, err
		}
	}
	return t.window[at-t.start:][:size], nil
}

// header returns nil for the block of zeros that ends the archive.
func (t *tarFile) header(at int64) ([]byte, error) {
	h, err := t.read(at, tarBlock)
	if err != nil {
		return nil, err
	}
	total, field := byteSum(h), h[148:156]
	if total == 0 {
		return nil, nil
	}
	if want, _ := tarNumber(field); want != total-byteSum(field)+int64(len(field))*' ' {
		return nil, errTarHeader
	}
	return h, nil
}

// byteSum adds up at most a block, eight bytes at a time.
func byteSum(b []byte) int64 {
	const evenBytes = 0x00FF00FF00FF00FF
	var lanes uint64 // four sums of 16 bits
	for ; len(b) >= 8; b = b[8:] {
		word := binary.LittleEndian.Uint64(b)
		lanes += word&evenBytes + word>>8&evenBytes
	}
	return int64(lanes&0xFFFF + lanes>>16&0xFFFF + lanes>>32&0xFFFF + lanes>>48)
}

// tarNumber reads a field in octal, or in GNU's base 256.
func tarNumber(field []byte) (n int64, ok bool) {
	if len(field) == 12 && field[0] == 0x80 {
		return int64(binary.BigEndian.Uint64(field[4:])), true
	}
	for _, c := range field {
		switch {
		case c >= '0' && c <= '7':
			n = n<<3 | int64(c-'0')
		case c != ' ' && c != 0:
			return 0, false
		}
	}
	return n, true
}

func tarString(field []byte) string {
	text, _, _ := bytes.Cut(field, []byte{0})
	return string(text)
}

func tarName(h []byte) string {
	if string(h[257:263]) == "ustar\x00" && h[345] != 0 {
		return tarString(h[345:500]) + "/" + tarString(h[:100])
	}
	return tarString(h[:100])
}

func (t *tarFile) extend(x *tarExtension, kind byte, at, size int64) error {
	const most = 1 << 20 // as in archive/tar
	if size > most {
		return errTarHeader
	}
	data, err := t.read(at, size)
	switch {
	case err != nil:
		return err
	case kind == tar.TypeGNULongName:
		x.name = tarString(data)
	case kind == tar.TypeGNULongLink:
		x.link = tarString(data)
	default:
		return x.parsePAX(string(data))
	}
	return nil
}

// parsePAX reads records such as "14 path=a.png\n", whose number is their whole length.
func (x *tarExtension) parsePAX(records string) error {
	for records != "" {
		digits, _, _ := strings.Cut(records, " ")
		length, err := strconv.Atoi(digits)
		if err != nil || length < len(digits)+2 || length > len(records) || records[length-1] != '\n' {
			return errTarHeader
		}
		switch key, value, _ := strings.Cut(records[len(digits)+1:length-1], "="); {
		case key == "path":
			x.name = value
		case key == "linkpath":
			x.link = value
		case key == "size":
			x.size = value
		case strings.HasPrefix(key, "GNU.sparse."):
			return errTarSparse
		}
		records = records[length:]
	}
	return nil
}
