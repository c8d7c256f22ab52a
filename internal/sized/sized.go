// Package sized reads and writes the asset database's slices: a little-endian
// u64 that counts bytes, and then those bytes.
package sized

import "encoding/binary"

// Cut splits off a slice, and reports whether all of it is there and is a whole number of elements.
func Cut(data []byte, elementSize uint64) (slice, rest []byte, ok bool) {
	if len(data) < 8 {
		return nil, nil, false
	}
	size, data := binary.LittleEndian.Uint64(data), data[8:]
	if size > uint64(len(data)) || size%elementSize != 0 {
		return nil, nil, false
	}
	return data[:size], data[size:], true
}

// Append adds a slice.
func Append(to, slice []byte) []byte {
	return append(binary.LittleEndian.AppendUint64(to, uint64(len(slice))), slice...)
}

// Whole returns the slice that is all of data. The database's documentation
// leaves open what a size counts, so here it may count elements too.
func Whole(data []byte, elementSize uint64) (slice []byte, ok bool) {
	if len(data) < 8 || uint64(len(data)-8)%elementSize != 0 {
		return nil, false
	}
	size, slice := binary.LittleEndian.Uint64(data), data[8:]
	return slice, size == uint64(len(slice)) || size == uint64(len(slice))/elementSize
}
