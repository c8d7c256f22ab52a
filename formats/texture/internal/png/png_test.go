package png

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	stdpng "image/png"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func chunk(name string, body []byte) []byte {
	named := append([]byte(name), body...)
	return binary.BigEndian.AppendUint32(append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), named...), crc32.ChecksumIEEE(named))
}

var compressor, _ = zlib.NewWriterLevel(nil, zlib.HuffmanOnly)

func file(header, rows []byte, others ...[]byte) []byte {
	var stream bytes.Buffer
	compressor.Reset(&stream)
	_, _ = compressor.Write(rows)
	_ = compressor.Close()
	return slices.Concat([]byte(Signature), chunk("IHDR", header), slices.Concat(others...),
		chunk("IDAT", stream.Next(1)), chunk("IDAT", nil), chunk("IDAT", stream.Bytes()), chunk("IEND", nil))
}

func header(width, height, depth, colorType, interlace byte) []byte {
	return []byte{0, 0, 0, width, 0, 0, 0, height, depth, colorType, 0, 0, interlace}
}

func decode(data []byte) ([]byte, error) {
	f, err := Parse(data)
	if err != nil {
		return nil, err
	}
	dirty := func(n int) []byte { return bytes.Repeat([]byte{0x55}, n) }
	return f.Decode(dirty, dirty)
}

func straight(img image.Image) (pix []byte) {
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() {
			c := color.NRGBAModel.Convert(img.At(x, y)).(color.NRGBA)
			if deep, ok := img.At(x, y).(color.NRGBA64); ok {
				c = color.NRGBA{byte(deep.R >> 8), byte(deep.G >> 8), byte(deep.B >> 8), byte(deep.A >> 8)}
			}
			pix = append(pix, c.R, c.G, c.B, c.A)
		}
	}
	return pix
}

// Any bytes are valid rows, so random ones try every filter on every kind of pixel.
func TestEveryKindDecodesAsImagePNGDecodesIt(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	random := func(n, below int) []byte {
		b := make([]byte, n)
		for i := range b {
			b[i] = byte(r.IntN(below))
		}
		return b
	}
	for _, colorType := range []byte{grey, rgb, indexed, greyAlpha, rgba} {
		kind := colorTypes[colorType]
		for _, depth := range kind.depths {
			for trial := range 64 {
				f := File{Width: 1 + r.IntN(21), Height: 1 + r.IntN(11), depth: depth, channels: kind.channels, interlaced: trial%2 == 1}
				var rows []byte
				for _, p := range f.passes() {
					_, height, size := f.measure(p)
					for range height {
						rows = slices.Concat(rows, random(1, 5), random(size, []int{2, 256}[trial/2%2]))
					}
				}
				var others [][]byte
				if colorType == indexed {
					others = append(others, chunk("PLTE", random(3<<depth, 256)))
				}
				if transparent := trial/4%2 == 1; transparent && colorType == indexed {
					others = append(others, chunk("tRNS", random(1+r.IntN(1<<depth), 256)))
				} else if transparent && kind.channels%2 == 1 {
					others = append(others, chunk("tRNS", bytes.Repeat([]byte{0, 1}, kind.channels)))
				}
				data := file(header(byte(f.Width), byte(f.Height), byte(depth), colorType, byte(trial%2)), rows, others...)
				want, err := stdpng.Decode(bytes.NewReader(data))
				if err != nil {
					t.Fatal(err)
				}
				if got, err := decode(data); err != nil || !bytes.Equal(got, straight(want)) {
					t.Fatalf("colour type %d, %d bits, trial %d: %v", colorType, depth, trial, err)
				}
			}
		}
	}
}

func TestFaultsThatViewersOverlookAreOverlooked(t *testing.T) {
	h, rows, colors := header(1, 1, 8, indexed, 0), []byte{0, 0}, chunk("PLTE", []byte{1, 2, 3})
	badText := chunk("tEXt", []byte("a\x00b"))
	badText[9]++
	for name, data := range map[string][]byte{
		"a wrong checksum on text": file(h, rows, colors, badText),
		"more alphas than colours": file(h, rows, colors, chunk("tRNS", []byte{255, 7})),
		"a row too many":           file(h, []byte{0, 0, 0, 0}, colors),
		"bytes after the end":      append(file(h, rows, colors), "extra"...),
	} {
		if got, err := decode(data); err != nil || !bytes.Equal(got, []byte{1, 2, 3, 255}) {
			t.Errorf("%s: %v, %v", name, got, err)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	h := header(1, 2, 8, grey, 0)
	for words, data := range map[string][]byte{
		"ends early":     file(h, []byte{0, 0}),
		"filter type 5":  file(h, []byte{5, 0, 0, 0}),
		"no palette":     file(header(1, 1, 8, indexed, 0), []byte{0, 0}),
		"colour type 2":  file(header(1, 1, 4, rgb, 0), []byte{0, 0}),
		"Xcode":          file(h, nil, chunk("CgBI", nil)),
		"unknown chunk":  file(h, nil, chunk("NEWS", nil)),
		"no IHDR":        slices.Concat([]byte(Signature), chunk("IEND", nil)),
		"are no pixels":  slices.Concat([]byte(Signature), chunk("IHDR", h), chunk("IEND", nil)),
		"cannot hold 25": file(header(255, 255, 8, rgba, 0), nil),
	} {
		if _, err := decode(data); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}

func TestNoChangedByteGivesOtherPixels(t *testing.T) {
	data := file(header(2, 1, 8, indexed, 0), []byte{0, 0, 1}, chunk("PLTE", []byte{1, 2, 3, 4, 5, 6}), chunk("tRNS", []byte{9}))
	for i := len(Signature); i < len(data); i++ {
		damaged := slices.Clone(data)
		damaged[i] ^= 1
		if got, err := decode(damaged); err == nil && !bytes.Equal(got, []byte{1, 2, 3, 9, 4, 5, 6, 255}) {
			t.Errorf("with byte %d changed it gave %v", i, got)
		}
	}
}

// FuzzDecode builds the chunks itself, as a fuzzer cannot get past their checksums.
func FuzzDecode(f *testing.F) {
	f.Add(byte(3), byte(2), byte(4), byte(indexed), byte(0), []byte{1, 2, 3, 4, 5, 6}, []byte{1, 2, 3}, []byte{4})
	f.Add(byte(1), byte(1), byte(16), byte(rgb), byte(1), []byte{4, 1, 2, 3, 4, 5, 6}, []byte{}, []byte{1, 2, 3, 4, 5, 6})
	f.Fuzz(func(t *testing.T, width, height, depth, colorType, interlace byte, rows, colors, alphas []byte) {
		h := header(width%16+1, height%16+1, depth, colorType, interlace)
		_, _ = decode(file(h, rows, chunk("PLTE", colors), chunk("tRNS", alphas)))
		data := file(h, rows)
		if want, err := stdpng.Decode(bytes.NewReader(data)); err == nil {
			if got, err := decode(data); err != nil || !bytes.Equal(got, straight(want)) {
				t.Fatalf("differs from image/png: %v", err)
			}
		}
	})
}
