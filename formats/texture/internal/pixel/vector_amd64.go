//go:build !purego

package pixel

import "golang.org/x/sys/cpu"

// The assembly reads these.
//
// AVX2 cannot look in 256 entries, so it evaluates a cubic instead, which gives
// each entry of linear or one less. A bit for each sample says which.
//
//nolint:unused
var (
	hasAVX2 = cpu.X86.HasAVX2

	cubic  = [3]uint16{821, 44882, 20166} // the factors of t, t² and t³, with 16 bits of fraction
	tooLow = func() (bits [32]byte) {
		for i, want := range linear {
			t, v := uint32(i)<<8, uint32(0)
			for power := 2; power >= 0; power-- {
				v = min(v+uint32(cubic[power]), 0xffff) * t >> 16
			}
			bits[i>>7*16+i&15] |= (want - byte(v>>8)) << (i >> 4 & 7)
		}
		return bits
	}()
)
