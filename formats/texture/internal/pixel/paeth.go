package pixel

// Paeth undoes PNG's Paeth filter for pixels of 1 to 8 bytes. dst overlaps
// neither src nor above, the restored row before.
func Paeth(dst, src, above []byte, size int) {
	src, above = src[:len(dst)], above[:len(dst)]
	paeth(dst, src, above, size, paethVector(dst, src, above, size))
}

// paeth starts at byte i.
func paeth(dst, src, above []byte, size, i int) {
	src, above = src[:len(dst)], above[:len(dst)]
	for ; i < size; i++ {
		dst[i] = src[i] + above[i]
	}
	for ; i < len(dst); i++ {
		left, up, corner := int(dst[i-size]), int(above[i]), int(above[i-size])
		toLeft, toUp, toCorner := abs(up-corner), abs(left-corner), abs(left+up-2*corner)
		// Masks stand in for branches, which would be mispredicted.
		nearest := left ^ (left^up)&((toUp-toLeft)>>31)
		nearest ^= (nearest ^ corner) & ((toCorner - min(toLeft, toUp)) >> 31)
		dst[i] = src[i] + byte(nearest)
	}
}

func abs(v int) int { return (v ^ v>>31) - v>>31 }
