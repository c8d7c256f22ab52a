package texture_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/jpeg"
	"slices"
	"testing"
)

// These files are put together byte by byte, from each format's specification.

// qoiSample uses every operation.
var qoiSample = []byte("qoif\x00\x00\x00\x04\x00\x00\x00\x02\x04\x00" +
	"\xc0" + // a run of the starting pixel
	"\xff\x0a\x14\x1e\x80" + // RGBA
	"\x76" + // a difference of 1, -1, 0
	"\xa5\x6b" + // green up by 5, red by 3 and blue by 8
	"\xfe\x01\x02\x03" + // RGB
	"\x14" + // the second pixel again, whose hash is 20
	"\xc1" + // a run of two
	"\x00\x00\x00\x00\x00\x00\x00\x01")

func TestQOI(t *testing.T) {
	wantPix(t, mustDecode(t, qoiSample, "").Layers[0][0].Pix, []byte{
		0, 0, 0, 255, 10, 20, 30, 128, 11, 19, 30, 128, 14, 24, 38, 128,
		1, 2, 3, 128, 10, 20, 30, 128, 10, 20, 30, 128, 10, 20, 30, 128,
	}, 0)
}

func exifWith(order binary.AppendByteOrder, orientation uint16) []byte {
	exif := []byte("MM")
	if order == binary.LittleEndian {
		exif = []byte("II")
	}
	exif = order.AppendUint16(order.AppendUint32(order.AppendUint16(exif, 42), 8), 2)
	for _, entry := range [][2]uint16{{0x100, 3}, {0x112, orientation}} {
		exif = order.AppendUint32(order.AppendUint16(order.AppendUint16(exif, entry[0]), 3), 1)
		exif = append(order.AppendUint16(exif, entry[1]), 0, 0)
	}
	return exif
}

// withEXIF puts EXIF into a JPEG, after an XMP segment that has the same marker.
func withEXIF(jpeg []byte, order binary.AppendByteOrder, orientation uint16) []byte {
	exif := exifWith(order, orientation)
	return slices.Concat(jpeg[:2], []byte("\xff\xe1\x00\x09http://\xff\xe1\x00"), []byte{byte(8 + len(exif))}, []byte("Exif\x00\x00"), exif, jpeg[2:])
}

func TestEXIFOrientation(t *testing.T) {
	s := samples(t)
	for name, tagged := range map[string]func(data []byte, o uint16) []byte{
		"baseline.jpg": func(data []byte, o uint16) []byte { return withEXIF(data, binary.BigEndian, o) },
		"grey.jpg":     func(data []byte, o uint16) []byte { return withEXIF(data, binary.LittleEndian, o) },
		"source.png": func(data []byte, o uint16) []byte {
			chunk := append([]byte("eXIf"), exifWith(binary.BigEndian, o)...)
			return slices.Concat(data[:33], []byte{0, 0, 0, byte(len(chunk) - 4)}, binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk)), data[33:])
		},
		"lossy-alpha.webp": func(data []byte, o uint16) []byte {
			exif := exifWith(binary.LittleEndian, o)
			return slices.Concat(data, []byte{'E', 'X', 'I', 'F', byte(len(exif)), 0, 0, 0}, exif)
		},
	} {
		stored := mustDecode(t, s[name], "").Layers[0][0]
		// The standard says on which side the stored first row and first column are seen.
		for o, sides := range []string{"top left", "top left", "top right", "bottom right", "bottom left", "left top", "right top", "right bottom", "left bottom"} {
			got := mustDecode(t, tagged(s[name], uint16(o)), "").Layers[0][0]
			for i := range 13 * 10 {
				x, y := i%13, i/13
				var at image.Point
				for j, side := range bytes.Fields([]byte(sides)) {
					n, last := []int{y, x}[j], []int{9, 12}[j]
					at = at.Add(map[string]image.Point{"top": {0, n}, "bottom": {0, last - n}, "left": {n, 0}, "right": {last - n, 0}}[string(side)])
				}
				if !at.In(got.Rect) || got.At(at.X, at.Y) != stored.At(x, y) {
					t.Fatalf("%s with orientation %d: pixel (%d, %d) is not at %v", name, o, x, y, at)
				}
			}
		}
	}
}

func TestTGA(t *testing.T) {
	// All are 2x1, but for the one that is 1x2.
	tga := func(kind, depth, descriptor byte, body ...byte) []byte {
		return append([]byte{1, 0, kind, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 0, depth, descriptor, 'x'}, body...)
	}
	attributes := func(kind byte, file []byte) []byte {
		return slices.Concat(file, make([]byte, 494), []byte{kind, byte(len(file)), 0, 0, 0, 0, 0, 0, 0}, []byte("TRUEVISION-XFILE.\x00"))
	}
	mapped := tga(1, 8, 8, 1, 2, 3, 4, 5, 6, 7, 8, 11, 10)
	mapped[1], mapped[3], mapped[5], mapped[7] = 1, 10, 2, 32
	tall := tga(10, 24, 0, 0x81, 1, 2, 3)
	tall[12], tall[14] = 1, 2
	for name, c := range map[string][2][]byte{
		"from the right":         {tga(3, 8, 0x10, 1, 2), {2, 2, 2, 255, 1, 1, 1, 255}},
		"grey and alpha":         {tga(3, 16, 8, 1, 2, 3, 4), {1, 1, 1, 2, 3, 3, 3, 4}},
		"16 bits":                {tga(2, 16, 0, 0x00, 0x7c, 0x1f, 0x80), {255, 0, 0, 255, 0, 0, 255, 255}},
		"16 bits with alpha":     {tga(2, 16, 1, 0x00, 0x7c, 0x1f, 0x80), {255, 0, 0, 0, 0, 0, 255, 255}},
		"padding":                {tga(2, 32, 0, 1, 2, 3, 0, 4, 5, 6, 0), {3, 2, 1, 255, 6, 5, 4, 255}},
		"alpha, not declared":    {tga(2, 32, 0, 1, 2, 3, 0, 4, 5, 6, 9), {3, 2, 1, 0, 6, 5, 4, 9}},
		"wholly transparent":     {tga(2, 32, 8, 1, 2, 3, 0, 4, 5, 6, 0), {3, 2, 1, 0, 6, 5, 4, 0}},
		"premultiplied":          {attributes(4, tga(2, 32, 8, 10, 20, 51, 51, 0, 0, 0, 0)), {255, 100, 50, 51, 0, 0, 0, 0}},
		"alpha to be ignored":    {attributes(1, tga(2, 32, 8, 1, 2, 3, 7, 4, 5, 6, 7)), {3, 2, 1, 255, 6, 5, 4, 255}},
		"a map from 10":          {mapped, {7, 6, 5, 8, 3, 2, 1, 4}},
		"a run across two rows":  {tall, {3, 2, 1, 255, 3, 2, 1, 255}},
		"a run past the picture": {tga(11, 8, 0, 0xff, 9), {9, 9, 9, 255, 9, 9, 9, 255}},
	} {
		t.Run(name, func(t *testing.T) { wantPix(t, mustDecode(t, c[0], "").Layers[0][0].Pix, c[1], 0) })
	}
	mapped[len(mapped)-1] = 12
	wantError(t, mapped, "", "outside the colour map")
}

func TestBMPWhoseFourthByteIsPaddingIsOpaque(t *testing.T) {
	for _, headerSize := range []byte{40, 108, 124} {
		file := append(make([]byte, 14+headerSize), 1, 2, 3, 0, 4, 5, 6, 0)
		copy(file, "BM")
		file[10], file[14], file[18], file[26], file[28] = 14+headerSize, headerSize, 1, 1, 32
		copy(file[22:], "\xfe\xff\xff\xff") // two rows, top first
		wantPix(t, mustDecode(t, file, "").Layers[0][0].Pix, []byte{3, 2, 1, 255, 6, 5, 4, 255}, 0)
	}
}

func TestAJPEGWithARareChromaRatioSaysWhatToExport(t *testing.T) {
	var file bytes.Buffer
	if err := jpeg.Encode(&file, image.NewRGBA(image.Rect(0, 0, 24, 8)), nil); err != nil {
		t.Fatal(err)
	}
	const lumaFactors = 11 // from the start of the frame's header
	file.Bytes()[bytes.Index(file.Bytes(), []byte("\xff\xc0"))+lumaFactors] = 0x31
	wantError(t, file.Bytes(), "", "subsampling ratio; export it as PNG")
}
