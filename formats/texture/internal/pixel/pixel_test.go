package pixel

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// Each test holds the kernel that this machine runs, and the Go one, to a
// byte-by-byte statement of the rule, at every length around the vector sizes.

var random = rand.NewChaCha8([32]byte{})

func noise(n int) []byte {
	b := make([]byte, n)
	_, _ = random.Read(b)
	return b
}

// check runs a kernel into a slice with a guard after it.
func check(t *testing.T, name string, want []byte, kernel func(dst []byte)) {
	t.Helper()
	guard := noise(64)
	got := slices.Concat(noise(len(want)), guard)
	kernel(got[:len(want)])
	if want = slices.Concat(want, guard); !bytes.Equal(got, want) {
		t.Fatalf("%s gave\n%v, want\n%v", name, got, want)
	}
}

func TestLinearIsTheInverseOfSRGBEncoding(t *testing.T) {
	encode := func(v float64) float64 {
		if v /= 255; v <= 0.0031308 {
			return 255 * 12.92 * v
		}
		return 255 * (1.055*math.Pow(v, 1/2.4) - 0.055)
	}
	for i, v := range linear {
		if low, high := encode(float64(v)-0.4999), encode(float64(v)+0.4999); float64(i) < low || float64(i) > high {
			t.Errorf("%d decodes to %d, which stands for %.2f to %.2f", i, v, low, high)
		}
	}
}

func TestRecolor(t *testing.T) {
	for pixels := range 100 {
		for mode := range 4 {
			invert, toLinear := mode&1 != 0, mode&2 != 0
			src := noise(4 * pixels)
			if pixels == 0 { // every value in every channel
				for i := range 4 * 256 {
					src = append(src, byte(i/4))
				}
			}
			want := slices.Clone(src)
			for i := range want {
				if invert && i%4 == 1 {
					want[i] = 255 - want[i]
				}
				if toLinear && i%4 != 3 {
					want[i] = linear[want[i]]
				}
			}
			check(t, "Recolor", want, func(dst []byte) { Recolor(dst, src, invert, toLinear) })
			check(t, "Recolor in place", want, func(dst []byte) { copy(dst, src); Recolor(dst, dst, invert, toLinear) })
			if invert && toLinear {
				check(t, "linearize", want, func(dst []byte) { linearize(dst, src, 0xff00) })
			}
		}
	}
}

func TestHalve(t *testing.T) {
	for pixels := range 70 {
		upper, lower, want := noise(8*pixels), noise(8*pixels), make([]byte, 4*pixels)
		for i := range want {
			j := i/4*8 + i%4
			want[i] = byte((int(upper[j]) + int(upper[j+4]) + int(lower[j]) + int(lower[j+4]) + 2) / 4)
		}
		check(t, "Halve", want, func(dst []byte) { Halve(dst, upper, lower) })
		check(t, "halve", want, func(dst []byte) { halve(dst, upper, lower) })
	}
}

func TestPaeth(t *testing.T) {
	for _, size := range []int{1, 2, 3, 4, 6, 8} {
		for pixels := 1; pixels < 70; pixels++ {
			// Filter a known row as the specification does. Few distinct values make ties.
			want, above := noise(size*pixels), noise(size*pixels)
			for i := 0; pixels%2 == 0 && i < len(want); i++ {
				want[i], above[i] = want[i]%4, above[i]%4
			}
			src := slices.Clone(want)
			for i := range src {
				a, b, c := 0.0, float64(above[i]), 0.0
				if i >= size {
					a, c = float64(want[i-size]), float64(above[i-size])
				}
				p := a + b - c
				src[i] -= byte(slices.MinFunc([]float64{a, b, c}, func(x, y float64) int { return int(math.Abs(p-x) - math.Abs(p-y)) }))
			}
			check(t, "Paeth", want, func(dst []byte) { Paeth(dst, src, above, size) })
			check(t, "paeth", want, func(dst []byte) { paeth(dst, src, above, size, 0) })
		}
	}
}
