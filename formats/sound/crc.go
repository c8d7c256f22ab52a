package sound

// crcTable computes the checksums of Ogg and FLAC, which take each byte's top
// bit first, as hash/crc32 cannot. A polynomial of under 32 bits sits at the
// top of the word, and so does its sum.
type crcTable [4][256]uint32

func newCRCTable(polynomial uint32) *crcTable {
	var t crcTable
	for b := range 256 {
		sum := uint32(b) << 24
		for later := range t { // the byte's effect, with this many bytes after it
			for range 8 {
				sum = sum<<1 ^ polynomial*(sum>>31)
			}
			t[later][b] = sum
		}
	}
	return &t
}

func (t *crcTable) update(sum uint32, data []byte) uint32 {
	for ; len(data) >= 4; data = data[4:] {
		sum ^= be.Uint32(data)
		sum = t[3][sum>>24] ^ t[2][byte(sum>>16)] ^ t[1][byte(sum>>8)] ^ t[0][byte(sum)]
	}
	for _, b := range data {
		sum = sum<<8 ^ t[0][byte(sum>>24)^b]
	}
	return sum
}
