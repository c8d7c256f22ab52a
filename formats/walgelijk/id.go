package walgelijk

import (
	"math/bits"
	"strconv"
	"unicode/utf16"
)

// ID returns the number that stands for an asset's path or a package's name.
// Zero is no ID, and the engine refuses a path or name that hashes to it.
func ID(name string) int32 {
	var h uint32
	units := utf16.Encode([]rune(name))
	for _, u := range units {
		h = bits.RotateLeft32((h^uint32(u))*0xCC9E2D51, 15) * 0x1B873593
	}
	h ^= uint32(len(units))
	h = (h ^ h>>16) * 0xE6546B64
	h = (h ^ h>>13) * 5
	return int32(h ^ h>>16)
}

func decimal(id int32) string { return strconv.Itoa(int(id)) }
