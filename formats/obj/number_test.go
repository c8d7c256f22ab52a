package obj

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"
)

// checkFloat reports whether the fast path took word, and fails if it then disagrees with strconv.
func checkFloat(t *testing.T, word string) bool {
	t.Helper()
	got, end := fastFloat(append([]byte(word+"\n"), make([]byte, padding)...), 0)
	if end < 0 {
		return false
	}
	if want, err := strconv.ParseFloat(word[:end], 32); err != nil || math.Float32bits(got) != math.Float32bits(float32(want)) {
		t.Fatalf("%q read as %v, want %v (%v)", word, got, float32(want), err)
	}
	return true
}

func TestFastFloatsAreRoundedCorrectly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const rounds = 50_000
	taken := 0
	for range rounds {
		v := float32(random.NormFloat64() * math.Pow10(random.IntN(10)-5))
		if checkFloat(t, strconv.FormatFloat(float64(v), "feE"[random.IntN(3)], random.IntN(12), 64)) {
			taken++
		}
		// Rounding twice goes wrong just beside the tie between two neighbours.
		tie := (float64(v) + float64(math.Nextafter32(v, 0))) / 2
		checkFloat(t, big.NewFloat(tie).Text('e', 8+random.IntN(11)))
	}
	if taken < rounds*9/10 {
		t.Errorf("the fast path took only %d of %d ordinary numbers", taken, rounds)
	}
}

func FuzzFloat(f *testing.F) {
	for _, word := range []string{"-0.0", "1.", ".5", "1e-37", "9999999999999999999e19", "16777217", "1.00000005960464478", "1e", "-"} {
		f.Add(word)
	}
	f.Fuzz(func(t *testing.T, word string) { checkFloat(t, word) })
}
