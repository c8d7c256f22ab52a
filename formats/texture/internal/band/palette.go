package band

import (
	"bytes"
	"cmp"
	"slices"
)

// paletteBands returns pix in both indexed layouts, or nothing if it has more than 256 colours.
func paletteBands(pix []byte) [][]byte {
	colours, indices := findColours(pix)
	if colours == nil {
		return nil
	}
	// Sorting makes small steps of the palette, and of the indices in a smooth picture.
	sorted := slices.Clone(colours)
	slices.SortFunc(sorted, func(a, b uint32) int { return cmp.Or(cmp.Compare(weight(a), weight(b)), cmp.Compare(a, b)) })
	var palette []byte
	var moved [256]byte
	for i, c := range sorted {
		palette, moved[slices.Index(colours, c)] = le.AppendUint32(palette, c), byte(i)
	}
	head := slices.Insert(splitPlanes(indexed, palette), 1, byte(len(colours)-1))

	direct := slices.Concat(head, indices)
	stepped := bytes.Clone(direct)
	stepped[0] += indexedSteps - indexed
	var before byte
	for i, index := range indices {
		index = moved[index]
		direct[len(head)+i], stepped[len(head)+i], before = index, index-before, index
	}
	return [][]byte{direct, stepped}
}

// weight orders colours by alpha, and then by brightness.
func weight(c uint32) uint32 { return c>>24<<10 + c&255 + 2*(c>>8&255) + c>>16&255 }

// findColours numbers the colours as they first appear.
func findColours(pix []byte) (colours []uint32, indices []byte) {
	const tableBits = 11
	var table [1 << tableBits]uint16 // open addressing: a colour's index plus one
	indices = make([]byte, len(pix)/4)
	for i := range indices {
		c := le.Uint32(pix[4*i:])
		slot := c * 0x9E3779B1 >> (32 - tableBits)
		for table[slot] != 0 && colours[table[slot]-1] != c {
			slot = (slot + 1) % (1 << tableBits)
		}
		if table[slot] == 0 {
			if len(colours) == 256 {
				return nil, nil
			}
			colours = append(colours, c)
			table[slot] = uint16(len(colours))
		}
		indices[i] = byte(table[slot] - 1)
	}
	return colours, indices
}

func decodeIndexed(pix, band []byte) {
	var palette [4 * 256]byte // an index past the last colour means transparent black
	indices := mergePlanes(palette[:4*(int(band[1])+1)], band[0]>>4, band[2:])
	if band[0]&15 == indexed {
		lookUp(pix, indices, &palette)
	} else {
		lookUpSteps(pix, indices, &palette)
	}
}

func colour(palette *[4 * 256]byte, index byte) uint32 {
	return le.Uint32(palette[4*uint(index):][:4:4])
}

// lookUp is unrolled, since the loop would cost more than its work.
func lookUp(pix, indices []byte, palette *[4 * 256]byte) {
	for ; len(indices) >= 8 && len(pix) >= 32; pix, indices = pix[32:], indices[8:] {
		le.PutUint32(pix[0:4], colour(palette, indices[0]))
		le.PutUint32(pix[4:8], colour(palette, indices[1]))
		le.PutUint32(pix[8:12], colour(palette, indices[2]))
		le.PutUint32(pix[12:16], colour(palette, indices[3]))
		le.PutUint32(pix[16:20], colour(palette, indices[4]))
		le.PutUint32(pix[20:24], colour(palette, indices[5]))
		le.PutUint32(pix[24:28], colour(palette, indices[6]))
		le.PutUint32(pix[28:32], colour(palette, indices[7]))
	}
	for i, index := range indices {
		le.PutUint32(pix[4*i:], colour(palette, index))
	}
}

func lookUpSteps(pix, steps []byte, palette *[4 * 256]byte) {
	var index byte
	next := func(step byte) uint32 {
		index += step
		return colour(palette, index)
	}
	for ; len(steps) >= 8 && len(pix) >= 32; pix, steps = pix[32:], steps[8:] {
		le.PutUint32(pix[0:4], next(steps[0]))
		le.PutUint32(pix[4:8], next(steps[1]))
		le.PutUint32(pix[8:12], next(steps[2]))
		le.PutUint32(pix[12:16], next(steps[3]))
		le.PutUint32(pix[16:20], next(steps[4]))
		le.PutUint32(pix[20:24], next(steps[5]))
		le.PutUint32(pix[24:28], next(steps[6]))
		le.PutUint32(pix[28:32], next(steps[7]))
	}
	for i, step := range steps {
		le.PutUint32(pix[4*i:], next(step))
	}
}
