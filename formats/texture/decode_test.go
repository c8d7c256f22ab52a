package texture_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"image"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/texture"
)

func readFile(t testing.TB, name ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(name...))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func mustDecode(t testing.TB, data []byte, flags formats.Flags) *texture.Image {
	t.Helper()
	img, err := texture.Decode(data, flags, formats.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return img
}

func wantPix(t testing.TB, got, want []byte, tolerance byte) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b byte) bool { return max(a, b)-min(a, b) <= tolerance }) {
		t.Errorf("got pixels\n%v, want\n%v", got[:min(len(got), 96)], want[:min(len(want), 96)])
	}
}

func wantError(t testing.TB, data []byte, flags formats.Flags, words string, kinds ...error) {
	t.Helper()
	_, err := texture.Decode(data, flags, formats.Limits{})
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("%q: got the error %v, want one with %q", flags, err, words)
	}
	for _, kind := range kinds {
		if !errors.Is(err, kind) {
			t.Errorf("%v does not wrap %q", err, kind)
		}
	}
}

// samples returns small files of every format, by name.
func samples(t testing.TB) map[string][]byte {
	files := map[string][]byte{"a.qoi": qoiSample, "source.png": readFile(t, "testdata/magick/source.png")}
	answers, _ := filepath.Glob("testdata/magick/*.rgba")
	for _, answer := range answers {
		name := strings.TrimSuffix(answer, ".rgba")
		files[filepath.Base(name)] = readFile(t, name)
	}
	return files
}

func TestFilesDecodeAsImageMagickDecodesThem(t *testing.T) {
	for name, data := range samples(t) {
		if name == "a.qoi" || name == "source.png" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			got, want := mustDecode(t, data, "").Layers[0][0].Pix, readFile(t, "testdata/magick", name+".rgba")
			for i := 0; name == "clear.gif" && i < len(want); i += 4 {
				if want[i+3] == 0 {
					clear(want[i : i+3])
				}
			}
			// Decoders may round differently where a format is lossy.
			wantPix(t, got, want, map[string]byte{".jpg": 3, ".webp": 1, ".dds": 1, ".bmp": 1}[filepath.Ext(name)])
		})
	}
}

func TestFilesThatOtherLoadersMisread(t *testing.T) {
	cases, _ := filepath.Glob("testdata/cases/*")
	if len(cases) == 0 {
		t.Fatal("there are no cases")
	}
	for _, dir := range cases {
		var want struct {
			Assets []struct {
				Key           string
				Width, Height int
				Pixels        [][6]int
				Tolerance     byte
			}
		}
		if err := json.Unmarshal(readFile(t, dir, "case.expected.json"), &want); err != nil {
			t.Fatal(err)
		}
		for _, a := range want.Assets {
			t.Run(a.Key, func(t *testing.T) {
				p := mustDecode(t, readFile(t, dir, "assets", a.Key), "").Layers[0][0]
				if p.Rect != image.Rect(0, 0, a.Width, a.Height) {
					t.Fatalf("bounds %v, want %dx%d", p.Rect, a.Width, a.Height)
				}
				for _, v := range a.Pixels {
					wantPix(t, p.Pix[p.PixOffset(v[0], v[1]):][:4], []byte{byte(v[2]), byte(v[3]), byte(v[4]), byte(v[5])}, a.Tolerance)
				}
			})
		}
	}
}

func TestAFileCutShortIsAnErrorUnlessEveryPixelIsThere(t *testing.T) {
	for name, data := range samples(t) {
		want := mustDecode(t, data, "").Layers[0][0].Pix
		for size := range data {
			if got, err := texture.Decode(data[:size], "", formats.Limits{}); err == nil && !bytes.Equal(got.Layers[0][0].Pix, want) {
				t.Errorf("%s, cut to %d of %d bytes, loaded wrongly", name, size, len(data))
				break
			}
		}
	}
}

func TestReusedMemoryDoesNotShow(t *testing.T) {
	for name, data := range samples(t) {
		first := mustDecode(t, data, "padPowerOf2;mipmap")
		want := texture.EncodeRaw(first)
		for _, p := range first.Layers[0] {
			copy(p.Pix, bytes.Repeat([]byte{0x55}, len(p.Pix)))
		}
		first.Release()
		if !bytes.Equal(texture.EncodeRaw(mustDecode(t, data, "padPowerOf2;mipmap")), want) {
			t.Errorf("%s differs the second time", name)
		}
	}
}

// claiming returns the samples with their headers changed to claim a square of another size.
func claiming(t *testing.T, side uint16) map[string][]byte {
	s, le, be := samples(t), binary.LittleEndian, binary.BigEndian
	patch := func(name string, at int, field []byte) []byte {
		data := slices.Clone(s[name])
		copy(data[at:], slices.Repeat(field, 2))
		return data
	}
	png := patch("source.png", 16, be.AppendUint32(nil, uint32(side)))
	be.PutUint32(png[29:], crc32.ChecksumIEEE(png[12:29]))
	return map[string][]byte{
		"PNG":  png,
		"JPEG": patch("baseline.jpg", bytes.Index(s["baseline.jpg"], []byte{0xff, 0xc0})+5, be.AppendUint16(nil, side)),
		"GIF":  patch("clear.gif", 6, le.AppendUint16(nil, side)),
		"BMP":  patch("24bit.bmp", 18, le.AppendUint32(nil, uint32(side))),
		"WebP": patch("lossy-alpha.webp", 24, le.AppendUint32(nil, uint32(side))[:3]),
		"QOI":  patch("a.qoi", 4, be.AppendUint32(nil, uint32(side))),
		"TGA":  patch("rle24.tga", 12, le.AppendUint16(nil, side)),
		"DDS":  patch("32bit.dds", 12, le.AppendUint32(nil, uint32(side))),
	}
}

func TestAHeaderThatClaimsTooMuchIsRefusedBeforeAllocating(t *testing.T) {
	overLimit, overFile := claiming(t, 20000), claiming(t, 16000)
	delete(overFile, "GIF") // a few bytes of these can fill any size
	delete(overFile, "WebP")
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for name, data := range overLimit {
		wantError(t, data, "", name, formats.ErrLimit)
	}
	for name, data := range overFile {
		wantError(t, data, "", name)
	}
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 1<<20 {
		t.Errorf("allocated %d bytes", after.TotalAlloc-before.TotalAlloc)
	}
}

func TestAFormatWithNoDecoderIsNamedAndPackedAsItIs(t *testing.T) {
	for name, data := range map[string]string{
		"PSD": "8BPS\x00\x01", "TIFF": "II*\x00\x08", "OpenEXR": "\x76\x2f\x31\x01", "SVG": `<?xml version="1.0"?><svg/>`,
		"AVIF": "\x00\x00\x00\x1cftypavif", "animated WebP": "RIFF\x00\x00\x00\x00WEBPANIM\x02\x00\x00\x00ab",
		"BC7": string(dx10(4, 4, 98, 0, 1, make([]byte, 16))),
	} {
		wantError(t, []byte(data), "", name, formats.ErrUnsupported)
		if e, _, err := formats.Cook(formats.Entry{Path: "a.png", Type: formats.Texture}, []byte(data), formats.Limits{}); err != nil || e.Cooked {
			t.Errorf("%s: cooked %v, %v", name, e.Cooked, err)
		}
	}
	wantError(t, []byte("BMW parts list, second edition"), "", "not an image")
}

func TestAFileWithNoExtensionIsToldByItsContent(t *testing.T) {
	for name, data := range samples(t) {
		want := formats.Texture
		if filepath.Ext(name) == ".tga" { // which has no signature
			want = formats.Data
		}
		if got := formats.Detect(&formats.Entry{Path: "file"}, data); got != want {
			t.Errorf("%s is taken for %v", name, got)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, data := range samples(f) {
		f.Add(data, "")
	}
	f.Add(dx10(4, 4, 84, 4, 1, make([]byte, 6*16)), "mirrorY;padPowerOf2;mipmap;frames=2x2")
	f.Add(withEXIF(readFile(f, "testdata/magick/grey.jpg"), binary.BigEndian, 6), "layers=1x13;normalsDX;sRgbToLinear;mipmap=2")
	f.Add(qoiSample, "cubemap;depth=2")
	f.Fuzz(func(t *testing.T, data []byte, flags string) {
		img, err := texture.Decode(data, formats.Flags(flags), formats.Limits{Bytes: 1 << 18})
		if err != nil {
			return
		}
		// The cooked form checks every promise that Image makes of its layers.
		if again, err := texture.Decode(texture.EncodeRaw(img), "", formats.Limits{}); err != nil || !sameLayers(again, img) {
			t.Fatalf("the image is malformed: %v", err)
		}
		img.Release()
	})
}
