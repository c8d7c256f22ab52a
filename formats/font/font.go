// Package font recognises TrueType, OpenType and WOFF files, and checks what
// their table directories claim before a parser allocates it.
package font

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/satchel/satchel/formats"
)

var (
	be           = binary.BigEndian
	errTruncated = errors.New("invalid font: the file is cut short")
)

func init() {
	formats.Register(formats.Format{
		Name: "OpenType", Type: formats.Font, Extensions: []string{".ttf", ".otf", ".ttc", ".otc", ".woff"},
		Match: func(data []byte) bool {
			_, err := Check(data, formats.Limits{})
			return err == nil
		},
	})
}

// Check returns the size of all the tables of a font, or of a collection's fonts.
func Check(data []byte, limits formats.Limits) (size int64, err error) {
	if len(data) < 16 || string(data[:4]) != "ttcf" {
		if size, err = checkFont(data, 0); err != nil {
			return 0, err
		}
		return size, limits.CheckBytes(size)
	}
	fonts := int64(be.Uint32(data[8:]))
	if fonts < 1 || fonts > 2048 || 12+4*fonts > int64(len(data)) {
		return 0, fmt.Errorf("invalid font: the collection claims %d fonts", fonts)
	}
	for i := range fonts {
		n, err := checkFont(data, int64(be.Uint32(data[12+4*i:])))
		if err != nil {
			return 0, err
		}
		size += n
		if err := limits.CheckBytes(size); err != nil {
			return 0, err
		}
	}
	return size, nil
}

// layout says where a directory has its fields.
type layout struct{ count, records, recordSize, offset, stored, length int }

var (
	sfnt = layout{count: 4, records: 12, recordSize: 16, offset: 8, stored: 12, length: 12}
	woff = layout{count: 12, records: 44, recordSize: 20, offset: 4, stored: 8, length: 12}
)

func checkFont(data []byte, start int64) (size int64, err error) {
	directory, l := data[min(start, int64(len(data))):], sfnt
	switch string(directory[:min(4, len(directory))]) {
	case "\x00\x01\x00\x00", "OTTO", "true":
	case "wOFF":
		l = woff
	case "wOF2":
		return 0, fmt.Errorf("WOFF2 %w; convert it to TTF or OTF", formats.ErrUnsupported)
	default:
		return 0, errors.New("invalid font: it is not a TrueType, OpenType or WOFF file")
	}
	if len(directory) < l.records {
		return 0, errTruncated
	}
	tables := int(be.Uint16(directory[l.count:]))
	if len(directory) < l.records+tables*l.recordSize {
		return 0, errTruncated
	}
	hasCharacters := false
	for i := range tables {
		record := directory[l.records+i*l.recordSize:]
		field := func(at int) int64 { return int64(be.Uint32(record[at:])) }
		// Some tools count padding that they do not write.
		if field(l.offset)+field(l.stored) > int64(len(data))+3 {
			return 0, fmt.Errorf("%w, in its %q table", errTruncated, record[:4])
		}
		size += max(field(l.stored), field(l.length))
		hasCharacters = hasCharacters || string(record[:4]) == "cmap"
	}
	if !hasCharacters {
		return 0, errors.New(`invalid font: it has no "cmap" table`)
	}
	return size, nil
}
