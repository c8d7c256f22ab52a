package wwproj

import (
	"hash/crc64"
	"strings"
	"unicode/utf16"
)

// PathID returns the ID that WebWorks gives an asset's path.
func PathID(path string) uint64 {
	var low []byte // of each UTF-16 code unit
	var previous uint16
	for _, unit := range utf16.Encode([]rune(strings.ToLower(strings.ReplaceAll(path, `\`, "/")))) {
		if unit != '/' || previous != '/' {
			low = append(low, byte(unit))
		}
		previous = unit
	}
	// Update inverts the register before and after, which this CRC does not.
	return ^crc64.Update(^uint64(crc64.ECMA), crc64.MakeTable(crc64.ECMA), low)>>2 | 1<<63
}
