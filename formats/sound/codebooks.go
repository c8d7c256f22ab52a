package sound

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
)

// maxCodebookValues is some thirty times what encoders write.
const maxCodebookValues = 1 << 23

// checkCodebooks walks the start of a Vorbis setup header (section 3.2.1 of
// the specification). The library allocates whatever is claimed there, which
// may be terabytes.
func checkCodebooks(setup []byte) error {
	position := 0
	read := func(width int) (n int) {
		for i := range width {
			if at := position + i; at/8 < len(setup) {
				n |= int(setup[at/8]>>(at%8)&1) << i
			}
		}
		position += width
		return n
	}
	var total int64
	for range read(8) + 1 {
		signature, dimensions, entries := read(24), read(16), read(24)
		if signature != 0x564342 || entries == 0 || dimensions == 0 {
			return errors.New("a codebook is damaged")
		}
		if total += int64(entries) * int64(dimensions+2); total > maxCodebookValues {
			return fmt.Errorf("its codebooks claim more than %d values", maxCodebookValues)
		}
		if ordered := read(1) == 1; ordered {
			for left, length := entries, read(5)+1; left != 0; length++ {
				if left -= read(bits.Len(uint(left))); left < 0 || length > 32 {
					return errors.New("a codebook's lengths are damaged")
				}
			}
		} else {
			sparse := read(1) == 1
			for range entries {
				if !sparse || read(1) == 1 {
					position += 5
				}
			}
		}
		if lookup := read(4); lookup != 0 {
			position += 64
			width, values := read(4)+1, entries*dimensions
			if lookup == 1 { // rounded as the library rounds it
				values = int(math.Pow(float64(entries), 1/float64(dimensions)))
			}
			position += 1 + width*values
		}
		if position > 8*len(setup) {
			return errors.New("a codebook is cut short")
		}
	}
	return nil
}
