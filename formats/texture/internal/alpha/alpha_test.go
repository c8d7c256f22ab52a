package alpha

import (
	"bytes"
	"math"
	"testing"
)

// everyPair has each colour value in each channel with each alpha, in runs of one alpha and then with alphas mixed.
func everyPair() (pix []byte) {
	for i := range 1 << 16 {
		pix = append(pix, byte(i), byte(i+85), byte(^i), byte(i>>8))
	}
	for i := range 1 << 16 {
		pix = append(pix, byte(i>>8), byte(i>>8+85), byte(^i>>8), byte(i))
	}
	return pix
}

func premultiplied(pix []byte) []byte {
	want := bytes.Clone(pix)
	for i := range want {
		if i%4 != 3 {
			want[i] = byte(math.Round(float64(pix[i]) * float64(pix[i|3]) / 255))
		}
	}
	return want
}

func TestEveryValueIsRoundedToTheNearest(t *testing.T) {
	want := premultiplied(everyPair())
	for name, kernel := range map[string]func([]byte){"vector": Premultiply, "Go": premultiply} {
		got := everyPair()
		if kernel(got); !bytes.Equal(got, want) {
			t.Errorf("the %s version is wrong", name)
		}
	}
}

func TestOneClearPixelIsFoundAnywhereAndNothingBeyondChanges(t *testing.T) {
	for n := 1; n <= 40; n++ {
		for clear := range n {
			pix := append(bytes.Repeat([]byte{9, 99, 199, 255}, n), bytes.Repeat([]byte{100}, 64)...)
			pix[4*clear+3] = 7
			want := append(premultiplied(pix[:4*n]), pix[4*n:]...)
			if Premultiply(pix[:4*n]); !bytes.Equal(pix, want) {
				t.Fatalf("pixel %d of %d: got %v", clear, n, pix)
			}
		}
	}
}
