package inflate

import (
	"bytes"
	"compress/flate"
	"io"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
)

func deflate(data []byte, level int) []byte {
	var b bytes.Buffer
	w, _ := flate.NewWriter(&b, level)
	_, _ = w.Write(data[:len(data)/3])
	_ = w.Flush()
	_, _ = w.Write(data[len(data)/3:])
	_ = w.Close()
	return b.Bytes()
}

func fill(size int, src []byte) ([]byte, error) {
	dst := make([]byte, size, size+Slack)
	return dst, Fill(dst, slices.Concat(src, bytes.Repeat([]byte{0xaa}, Slack))[:len(src)])
}

// mixed has literals so uneven that their codes are of every length, and repeats near and far.
func mixed(size int) []byte {
	r := rand.New(rand.NewPCG(1, uint64(size)))
	data := []byte{0}
	for len(data) < size {
		data = append(data, byte(bits.TrailingZeros(r.Uint())*8+r.IntN(8)))
		if r.IntN(20) == 0 {
			distance := 1 + r.IntN(min(len(data), 1<<r.IntN(16)))
			for range r.IntN(1 << r.IntN(10)) {
				data = append(data, data[len(data)-distance])
			}
		}
	}
	return data[:size]
}

func TestFillUndoesCompressFlate(t *testing.T) {
	for _, size := range []int{1, 2, 40, 300, 5000, 400_000} {
		for _, level := range []int{flate.NoCompression, flate.HuffmanOnly, flate.BestSpeed, flate.BestCompression} {
			want := mixed(size)
			src := deflate(want, level)
			for _, n := range []int{size, size / 2} {
				if got, err := fill(n, src); err != nil || !bytes.Equal(got, want[:n]) {
					t.Errorf("%d of %d bytes at level %d came back wrong: %v", n, size, level, err)
				}
			}
			if _, err := fill(size+1, src); err == nil {
				t.Errorf("%d bytes at level %d filled one more", size, level)
			}
			if _, err := fill(size, src[:len(src)/3]); err == nil {
				t.Errorf("%d bytes at level %d came from a third of the stream", size, level)
			}
		}
	}
}

func FuzzFill(f *testing.F) {
	for _, level := range []int{flate.NoCompression, flate.HuffmanOnly, flate.BestCompression} {
		f.Add(deflate(mixed(30), level))
		f.Add(deflate(mixed(900), level))
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		want, wantErr := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(src)), 1<<16))
		if got, err := fill(len(want), src); wantErr == nil && (err != nil || !bytes.Equal(got, want)) {
			t.Fatalf("differs from compress/flate: %v", err)
		}
		if got, err := fill(len(want)+500, src); err == nil && !bytes.HasPrefix(got, want) {
			t.Fatal("starts otherwise than in compress/flate")
		}
	})
}
