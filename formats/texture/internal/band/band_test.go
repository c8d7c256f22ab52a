package band

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func noise(random *rand.Rand, n int) []byte {
	b := make([]byte, n)
	for i := range b {
		b[i] = byte(random.Uint32())
	}
	return b
}

// The bands here are worked out from docs/bpkg.md.
func TestLayoutsAreAsSpecified(t *testing.T) {
	for name, c := range map[string]struct{ band, want []byte }{
		"leftward, grey": {
			[]byte{0x23, 10, 5, 250, 1},
			[]byte{10, 10, 10, 255, 15, 15, 15, 255, 9, 9, 9, 255, 10, 10, 10, 255},
		},
		"gradient, red and alpha": {
			[]byte{0x94, 10, 5, 247, 0 /* alpha: */, 0, 255, 1, 254},
			[]byte{10, 0, 0, 255, 15, 0, 0, 254, 16, 0, 0, 255, 21, 0, 0, 252},
		},
		"indexed": {
			[]byte{0x41, 1 /* blue: */, 7, 2 /* indices: */, 1, 0, 0, 2},
			[]byte{0, 0, 9, 255, 0, 0, 7, 255, 0, 0, 7, 255, 0, 0, 0, 0},
		},
		"indexed steps": {
			[]byte{0x42, 1 /* blue: */, 7, 2 /* steps: */, 1, 255, 0, 1},
			[]byte{0, 0, 9, 255, 0, 0, 7, 255, 0, 0, 7, 255, 0, 0, 9, 255},
		},
	} {
		b, rest, err := Cut(append(c.band, 42), 4)
		if err != nil || !bytes.Equal(rest, []byte{42}) {
			t.Fatalf("%s: Cut left %v, %v", name, rest, err)
		}
		got := make([]byte, 16)
		if Decode(got, b, 8); !bytes.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestEveryLayoutGivesItsPixelsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for width := 1; width <= 40; width++ {
		for _, n := range []int{width, 3 * width, 6*width + 1} {
			pix, stride := noise(random, 4*n), 4*width
			bands := append(paletteBands(pix), AppendVerbatim(nil, pix),
				splitPlanes(leftward, pix), splitPlanes(gradient, subtractRows(pix, stride)))
			for _, b := range bands {
				got := noise(random, 4*n+64)
				want := append(bytes.Clone(pix), got[4*n:]...)
				if _, rest, err := Cut(b, n); err != nil || len(rest) > 0 {
					t.Fatalf("layout %#x of %d pixels: Cut left %d bytes, %v", b[0], n, len(rest), err)
				}
				if Decode(got[:4*n], b, stride); !bytes.Equal(got, want) {
					t.Fatalf("layout %#x of %d pixels, %d wide, is wrong", b[0], n, width)
				}
			}
		}
	}
}

func TestVectorKernelsEqualTheGoOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for n := 1; n < 200; n++ {
		data := noise(random, 4*n)
		got, want := make([]byte, 4*n), make([]byte, 4*n)
		mergePlanes(got, 15, data)
		sumPlanes(want, &planes{data, data[n:], data[2*n:], data[3*n:]}, opaqueBlack)
		if !bytes.Equal(got, want) {
			t.Fatalf("sums of %d pixels differ", n)
		}
		for stride := 4; stride <= 80; stride += 4 {
			addRows(got, stride)
			if addRowsPlain(want, stride); !bytes.Equal(got, want) {
				t.Fatalf("%d pixels in rows of %d bytes differ", n, stride)
			}
		}
	}
}

func TestAPaletteHoldsUpTo256Colours(t *testing.T) {
	var pix []byte
	for i := range 257 {
		pix = le.AppendUint32(pix, uint32(i)<<21)
	}
	if paletteBands(pix) != nil {
		t.Error("257 colours were indexed")
	}
	got := make([]byte, 4*256)
	if Decode(got, paletteBands(pix[:4*256])[0], 4); !bytes.Equal(got, pix[:4*256]) {
		t.Error("256 colours came back wrong")
	}
}
