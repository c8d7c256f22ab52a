package vfs

import (
	"archive/zip"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/satchel/satchel/formats"
)

// The signatures and fixed sizes of a zip's records, from PKWARE's APPNOTE.
const (
	zipLocal, zipLocalSize     = "PK\x03\x04", 30
	zipCentral, zipCentralSize = "PK\x01\x02", 46
	zipEnd, zipEndSize         = "PK\x05\x06", 22
	zipLocator, zipLocatorSize = "PK\x06\x07", 20
	zipEnd64, zipEnd64Size     = "PK\x06\x06", 56
)

var errZipDirectory = errors.New("the zip's directory is damaged, or the file is truncated")

// zipFile keeps the central directory as it is stored. archive/zip makes
// several objects for each entry, which is most of the time that mounting takes.
type zipFile struct {
	r         io.ReaderAt
	size      int64
	base      int64 // the length of anything before the zip, such as a program
	directory string
	count     uint64
}

// Zip reads a zip file's directory.
func Zip(r io.ReaderAt, size int64, limits formats.Limits) (*Archive, error) {
	z := &zipFile{r: r, size: size}
	if err := z.readDirectory(limits); err != nil {
		return nil, err
	}
	a := NewArchive(limits, z.open)
	var count int64
	for at := 0; at < len(z.directory); count++ {
		e, ok := parseZipEntry(z.directory[at:])
		if !ok {
			return nil, errZipDirectory
		}
		if err := z.add(a, &e, int64(at)); err != nil {
			return nil, err
		}
		at += e.length
	}
	if uint16(count) != uint16(z.count) { // some tools let the count wrap
		return nil, errZipDirectory
	}
	return a, limits.CheckEntries(count)
}

func (z *zipFile) readDirectory(limits formats.Limits) error {
	tail, end, err := z.findEnd()
	if err != nil {
		return err
	}
	record := tail[end:]
	z.count = number(record[10:12])
	size, offset, stop := number(record[12:16]), number(record[16:20]), z.size-int64(len(record))
	if locator := tail[max(end-zipLocatorSize, 0):end]; len(locator) == zipLocatorSize && strings.HasPrefix(locator, zipLocator) {
		stop = int64(min(number(locator[8:16]), uint64(z.size)))
		if record, err = ReadString(z.r, stop, zipEnd64Size); err != nil {
			return err
		}
		if !strings.HasPrefix(record, zipEnd64) {
			return errZipDirectory
		}
		z.count, size, offset = number(record[32:40]), number(record[40:48]), number(record[48:56])
	}
	if size > uint64(stop) || offset > uint64(stop)-size {
		return errZipDirectory
	}
	if err := errors.Join(limits.CheckEntries(int64(z.count)), limits.CheckBytes(int64(size))); err != nil {
		return err
	}
	z.base = stop - int64(size+offset)
	z.directory, err = ReadString(z.r, stop-int64(size), int64(size))
	return err
}

// findEnd returns the file's last bytes, and where in them the closing record starts.
func (z *zipFile) findEnd() (tail string, end int, err error) {
	const longestComment = math.MaxUint16
	for _, length := range []int64{1024, zipLocatorSize + zipEndSize + longestComment} {
		length = min(length, z.size)
		if tail, err = ReadString(z.r, z.size-length, length); err != nil {
			return "", 0, err
		}
		for end = strings.LastIndex(tail, zipEnd); end >= 0; end = strings.LastIndex(tail[:end], zipEnd) {
			room := len(tail) - end - zipEndSize
			if room >= 0 && int(number(tail[end+20:end+22])) <= room && (end >= zipLocatorSize || length == z.size) {
				return tail, end, nil
			}
		}
	}
	return "", 0, errZipDirectory
}

// number reads a little-endian integer of any width.
func number(s string) (n uint64) {
	for i := len(s) - 1; i >= 0; i-- {
		n = n<<8 | uint64(s[i])
	}
	return n
}

// zipEntry is a record of the central directory.
type zipEntry struct {
	fixed, name, extra   string
	length               int // of the whole record
	size, stored, offset uint64
}

func parseZipEntry(s string) (e zipEntry, ok bool) {
	if len(s) < zipCentralSize || s[:4] != zipCentral {
		return e, false
	}
	nameEnd := zipCentralSize + int(number(s[28:30]))
	extraEnd := nameEnd + int(number(s[30:32]))
	if e.length = extraEnd + int(number(s[32:34])); e.length > len(s) {
		return e, false
	}
	e.fixed, e.name, e.extra = s[:zipCentralSize], s[zipCentralSize:nameEnd], s[nameEnd:extraEnd]
	e.stored, e.size, e.offset = number(s[20:24]), number(s[24:28]), number(s[42:46])
	if max(e.size, e.stored, e.offset) == math.MaxUint32 {
		const zip64 = 1 // holds those of the three that overflow
		wide := e.field(zip64)
		for _, n := range []*uint64{&e.size, &e.stored, &e.offset} {
			if *n == math.MaxUint32 && len(wide) >= 8 {
				*n, wide = number(wide[:8]), wide[8:]
			}
		}
	}
	return e, max(e.size, e.stored, e.offset) <= math.MaxInt64/mostInflation
}

// field returns the content of one of e's extra fields, or "".
func (e *zipEntry) field(id uint64) string {
	for extra := e.extra; len(extra) >= 4; {
		end := min(4+int(number(extra[2:4])), len(extra))
		if number(extra[:2]) == id {
			return extra[4:end]
		}
		extra = extra[end:]
	}
	return ""
}

// codePage437 is its upper half. Importing x/text's would add every code page to a web game.
var codePage437 = []rune("ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐" +
	"└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00a0")

// path returns e's name as UTF-8. Many tools write that without saying so. Any
// other name is in Info-ZIP's Unicode field, or else in code page 437.
func (e *zipEntry) path() string {
	if utf8.ValidString(e.name) {
		return e.name
	}
	const unicodePath = 0x7075 // a version byte, the CRC of the other name, the name
	if f := e.field(unicodePath); len(f) > 5 && uint32(number(f[1:5])) == crc32.ChecksumIEEE([]byte(e.name)) {
		return f[5:]
	}
	name := make([]rune, len(e.name))
	for i, c := range []byte(e.name) {
		if name[i] = rune(c); c >= utf8.RuneSelf {
			name[i] = codePage437[c-utf8.RuneSelf]
		}
	}
	return string(name)
}

func (z *zipFile) add(a *Archive, e *zipEntry, at int64) error {
	const unix, macOS, symlink, dosFolder, longestPath = 3, 19, 0xA, 0x10, 4096
	var link []byte
	switch creator := e.fixed[5]; {
	case e.size == 0 && e.fixed[38]&dosFolder != 0:
		return nil
	case (creator == unix || creator == macOS) && e.fixed[41]>>4 == symlink:
		r, err := z.open(at, 0)
		if err == nil {
			defer r.Close()
			link, err = io.ReadAll(io.LimitReader(r, longestPath))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", e.path(), err)
		}
	}
	return a.Add(e.path(), at, int64(e.size), string(link))
}

// open streams the entry whose record is at this offset in the directory.
func (z *zipFile) open(at, _ int64) (io.ReadSeekCloser, error) {
	e, _ := parseZipEntry(z.directory[at:]) // it has parsed before
	size, stored, method := int64(e.size), int64(e.stored), uint16(number(e.fixed[10:12]))
	switch encrypted := e.fixed[8]&1 != 0; {
	case encrypted:
		return nil, Faultf("it is encrypted; zip it without a password")
	case method != zip.Store && method != zip.Deflate:
		return nil, Faultf("it is compressed with method %d; zip it with Deflate", method)
	case stored > z.size || size > stored*mostInflation || method == zip.Store && size != stored:
		return nil, Faultf("its sizes are damaged: %d bytes are said to hold %d", stored, size)
	}
	start := z.base + int64(e.offset)
	local, err := ReadString(z.r, start, int64(zipLocalSize+len(e.name)))
	if err != nil {
		return nil, err
	}
	if local[:4] != zipLocal || formats.Clean(local[zipLocalSize:]) != formats.Clean(e.name) {
		return nil, Faultf("its header is damaged")
	}
	start += zipLocalSize + int64(number(local[26:28])+number(local[28:30]))
	content := Section(z.r, start, stored)
	if method == zip.Deflate {
		content = &rewinder{size: size, open: func() (io.ReadCloser, error) { return Inflate(Section(z.r, start, stored)) }}
	}
	sum := crc32.NewIEEE()
	return Checked(content, size, sum, func() error {
		if sum.Sum32() != uint32(number(e.fixed[16:20])) {
			return Faultf("the data is damaged: its CRC-32 checksum does not match")
		}
		return nil
	}), nil
}
