package texture_test

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/satchel/satchel/formats/texture"
)

// Offsets in a DDS file.
const ddsDepth, ddsLevels, ddsFormatFlags, ddsBits, ddsCaps2, ddsDimension, ddsAlphaMode = 24, 28, 80, 88, 112, 132, 144

func put(file []byte, at int, values ...uint32) []byte {
	_, _ = binary.Encode(file[at:], binary.LittleEndian, values)
	return file
}

func dds(width, height uint32, fourCC string, body []byte) []byte {
	file := append(make([]byte, 128), body...)
	copy(file, "DDS ")
	copy(file[84:], fourCC)
	return put(put(file, 4, 124, 0x1007, height, width), 76, 32, 4)
}

func dx10(width, height, format, misc, arraySize uint32, body []byte) []byte {
	return put(dds(width, height, "DX10", append(make([]byte, 20), body...)), 128, format, 3, misc, arraySize)
}

func TestDDSEncodings(t *testing.T) {
	// In the first row of each block, the indices are 0, 1, 2, 3 for colours, and 1, 2, 6, 7 for single channels.
	redToBlue, blueToRed := []byte{0, 0xf8, 0x1f, 0, 0xe4, 0, 0, 0}, []byte{0x1f, 0, 0, 0xf8, 0xe4, 0, 0, 0}
	channel := func(from, to byte) []byte { return []byte{from, to, 0x91, 0x0f, 0, 0, 0, 0} }
	masked := func(flags, bits, r, g, b, a uint32, body ...byte) []byte {
		return put(put(dds(1, 1, "", body), ddsFormatFlags, flags), ddsBits, bits, r, g, b, a)
	}
	for name, c := range map[string][2][]byte{
		"BC1":                 {dds(4, 1, "DXT1", redToBlue), {255, 0, 0, 255, 0, 0, 255, 255, 170, 0, 85, 255, 85, 0, 170, 255}},
		"BC1 with a hole":     {dx10(4, 1, 72, 0, 1, blueToRed), {0, 0, 255, 255, 255, 0, 0, 255, 128, 0, 128, 255, 0, 0, 0, 0}},
		"BC2":                 {dds(4, 1, "DXT3", slices.Concat([]byte{0x10, 0xf8, 0, 0, 0, 0, 0, 0}, blueToRed)), {0, 0, 255, 0, 255, 0, 0, 17, 85, 0, 170, 136, 170, 0, 85, 255}},
		"BC3":                 {dds(4, 1, "DXT5", slices.Concat(channel(70, 0), blueToRed)), {0, 0, 255, 0, 255, 0, 0, 60, 85, 0, 170, 20, 170, 0, 85, 10}},
		"BC4":                 {dds(4, 1, "ATI1", channel(10, 60)), {60, 60, 60, 255, 20, 20, 20, 255, 0, 0, 0, 255, 255, 255, 255, 255}},
		"BC5":                 {dds(3, 1, "ATI2", slices.Concat(channel(70, 0), channel(10, 60))), {0, 60, 0, 255, 60, 20, 0, 255, 20, 0, 0, 255}},
		"BC5, signed":         {dx10(2, 1, 84, 0, 1, slices.Concat(channel(127, 0x80), channel(0x81, 127))), {0, 255, 0, 255, 219, 51, 0, 255}},
		"RGBA8":               {dx10(1, 1, 29, 0, 1, []byte{1, 2, 3, 4}), {1, 2, 3, 4}},
		"BGRX8":               {dx10(1, 1, 88, 0, 1, []byte{1, 2, 3, 4}), {3, 2, 1, 255}},
		"premultiplied":       {put(dx10(1, 1, 28, 0, 1, []byte{10, 20, 51, 51}), ddsAlphaMode, 2), {50, 100, 255, 51}},
		"10 bits":             {dx10(1, 1, 24, 0, 1, []byte{0xff, 0x03, 0x08, 0x40}), {255, 128, 0, 85}},
		"half floats":         {dds(1, 1, "\x71", []byte{0, 0x34, 0, 0xbc, 0, 0x44, 0, 0x3c}), {64, 0, 255, 255}},
		"a float":             {dx10(1, 1, 41, 0, 1, []byte{0, 0, 0x80, 0x3e}), {64, 64, 64, 255}},
		"4444":                {masked(0x41, 16, 0xf00, 0xf0, 0xf, 0xf000, 0x21, 0x43), {51, 34, 17, 68}},
		"luminance and alpha": {masked(0x20001, 16, 0xff, 0, 0, 0xff00, 7, 9), {7, 7, 7, 9}},
		"alpha alone":         {masked(0x2, 8, 0, 0, 0, 0xff, 9), {0, 0, 0, 9}},
	} {
		t.Run(name, func(t *testing.T) { wantPix(t, mustDecode(t, c[0], "").Layers[0][0].Pix, c[1], 0) })
	}
}

// greyLayers is 2x2 layers of one grey each, 10, 20 and so on, followed if asked by a 1x1 level that is one more.
func greyLayers(n byte, withLevel bool) (body []byte) {
	for i := range n {
		if body = append(body, bytes.Repeat([]byte{10 + 10*i}, 4)...); withLevel {
			body = append(body, 11+10*i)
		}
	}
	return body
}

func TestDDSLayersAndLevels(t *testing.T) {
	const r8, cube = 61, 4
	old := func(caps2 uint32, body []byte) []byte {
		return put(put(put(dds(2, 2, "", body), ddsFormatFlags, 0x20000), ddsBits, 8, 0xff), ddsCaps2, caps2)
	}
	for name, c := range map[string]struct {
		file           []byte
		kind           texture.Kind
		layers, levels int
	}{
		"levels":      {put(old(0, greyLayers(1, true)), ddsLevels, 2), texture.Flat, 1, 2},
		"array":       {put(dx10(2, 2, r8, 0, 3, greyLayers(3, true)), ddsLevels, 2), texture.Array, 3, 2},
		"cube":        {put(old(0xfe00, greyLayers(6, true)), ddsLevels, 2), texture.Cube, 6, 2},
		"cube array":  {dx10(2, 2, r8, cube, 2, greyLayers(12, false)), texture.Cube, 12, 1},
		"volume":      {put(old(0x200000, append(greyLayers(4, false), 1, 2, 3)), ddsDepth, 4, 3), texture.Volume, 4, 1},
		"DX10 volume": {put(put(dx10(2, 2, r8, 0, 1, greyLayers(2, false)), ddsDepth, 2), ddsDimension, 4), texture.Volume, 2, 1},
	} {
		// The flag reaches each layer and level, and a folder's strip flag leaves a file's own layers alone.
		img := mustDecode(t, c.file, "normalsDX")
		if c.kind != texture.Flat {
			img = mustDecode(t, c.file, "normalsDX;layers=2")
		}
		if img.Kind != c.kind || len(img.Layers) != c.layers || len(img.Layers[0]) != c.levels {
			t.Fatalf("%s: %v with %d layers of %d levels", name, img.Kind, len(img.Layers), len(img.Layers[0]))
		}
		for i, levels := range img.Layers {
			for j, p := range levels {
				grey := byte(10 + 10*i + j)
				wantPix(t, p.Pix, bytes.Repeat([]byte{grey, 255 - grey, grey, 255}, 4>>(2*j)), 0)
			}
		}
	}
	wantError(t, old(0x0600, greyLayers(1, false)), "", "six faces")
	wantError(t, put(old(0, greyLayers(9, true)), ddsLevels, 3), "", "mip levels")
	wantError(t, dx10(2, 2, r8, cube, 1<<31, nil), "", "over the limit")
}
