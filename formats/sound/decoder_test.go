package sound_test

import (
	"bytes"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/mewkiz/flac"
	"pgregory.net/rapid"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/sound"
)

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func open(t testing.TB, file []byte, flags formats.Flags) *sound.Decoder {
	t.Helper()
	d, err := sound.NewDecoder(bytes.NewReader(file), flags)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func all(t testing.TB, s sound.Signal) sound.Samples {
	t.Helper()
	samples := make(sound.Samples, 2*s.Len())
	if err := s.ReadFrames(samples, 0); err != nil {
		t.Fatal(err)
	}
	return samples
}

func tryDecode(file []byte) (sound.Samples, error) {
	d, err := sound.NewDecoder(bytes.NewReader(file), "")
	if err != nil {
		return nil, err
	}
	return sound.Decode(file, "", d.Rate, formats.Limits{})
}

// tones is half of full scale, at one pitch on the left and another on the right.
func tones(frames, rate int, left, right float64) sound.Samples {
	s := make(sound.Samples, 2*frames)
	for i := range s {
		s[i] = float32(0.5 * math.Sin(2*math.Pi*[]float64{left, right}[i%2]*float64(i/2)/float64(rate)))
	}
	return s
}

// distance is the greatest difference between two samples.
func distance(a, b []float32) (most float64) {
	if len(a) != len(b) {
		return math.Inf(1)
	}
	for i := range a {
		most = max(most, math.Abs(float64(a[i]-b[i])))
	}
	return most
}

// otherFLAC decodes with another library than the one under test.
func otherFLAC(t *testing.T, file []byte) (samples sound.Samples) {
	t.Helper()
	stream, err := flac.New(bytes.NewReader(file))
	for err == nil {
		frame, failure := stream.ParseNext()
		for i := 0; failure == nil && i < int(frame.BlockSize); i++ {
			for _, channel := range []int{0, len(frame.Subframes) - 1} {
				samples = append(samples, float32(frame.Subframes[channel].Samples[i])/(1<<15))
			}
		}
		err = failure
	}
	if !errors.Is(err, io.EOF) {
		t.Fatal(err)
	}
	return samples
}

func TestLosslessFilesGiveTheirTone(t *testing.T) {
	for name, c := range map[string]struct{ rate, frames, bits int }{
		"u8.wav": {44100, 882, 8}, "s16.wav": {44100, 882, 16}, "s24.wav": {44100, 882, 24}, "s32.wav": {44100, 882, 24},
		"f32.wav": {44100, 882, 24}, "f64.wav": {44100, 882, 24}, "rifx.wav": {44100, 882, 16}, "mono.wav": {11025, 220, 16},
		"s8.flac": {24000, 2400, 8}, "s16.flac": {24000, 2400, 16}, "s24.flac": {24000, 2400, 24}, "s32.flac": {24000, 2400, 24},
		"loop.flac": {44100, 4410, 16}, "piped.flac": {44100, 4410, 16}, "wasted.flac": {44100, 4410, 16}, "verbatim.flac": {44100, 882, 16},
	} {
		t.Run(name, func(t *testing.T) {
			d := open(t, fixture(t, name), "")
			want := tones(c.frames, c.rate, 440, map[int]float64{1: 440, 2: 660}[d.Channels])
			if off := distance(all(t, d), want); d.Rate != c.rate || off > math.Ldexp(1, 1-c.bits) {
				t.Errorf("%+v is off by %g", d.Info, off)
			}
		})
	}
}

func TestLossyFilesGiveWhatTheirReferenceDecodersGive(t *testing.T) {
	for name, steps := range map[string]float64{
		"a-law.wav": 0, "mu-law.wav": 0, "ima-adpcm.wav": 0, "ms-adpcm.wav": 0,
		"busy.ogg": 1, "vbr.mp3": 3, "crc.mp3": 3, "mpeg2.mp3": 3, "mpeg2.5.mp3": 3,
	} {
		t.Run(name, func(t *testing.T) {
			got, want := all(t, open(t, fixture(t, name), "")), otherFLAC(t, fixture(t, name+".want.flac"))
			if off := distance(got, want) * (1 << 15); off > steps {
				t.Errorf("%d frames, for %d, are off by %g steps of 16 bits", got.Len(), want.Len(), off)
			}
		})
	}
}

func TestFLACAgreesWithAnotherLibrary(t *testing.T) {
	file := fixture(t, "busy.ogg.want.flac")
	if !slices.Equal(all(t, open(t, file, "")), otherFLAC(t, file)) {
		t.Error("the samples differ")
	}
}

func TestSurroundIsMixedToTheRightSide(t *testing.T) {
	// One of a side's three speakers, and at half power.
	share := float32(math.Sqrt2 / 2 / (1 + math.Sqrt2))
	want := tones(2205, 22050, 440, 0)
	for i := range want {
		want[i] *= share
	}
	for _, name := range []string{"rear-left.wav", "rear-left.flac", "rear-left.ogg"} {
		if off := distance(all(t, open(t, fixture(t, name), "")), want); off > 0.03 {
			t.Errorf("%s is off by %g", name, off)
		}
	}
}

func TestReadingFromAnywhereGivesWhatReadingThroughGives(t *testing.T) {
	for _, name := range []string{"s24.wav", "ms-adpcm.wav", "busy.ogg", "loop.ogg", "vbr.mp3", "crc.mp3", "mpeg2.mp3", "mpeg2.5.mp3", "untagged.mp3", "busy.ogg.want.flac"} {
		t.Run(name, func(t *testing.T) {
			want, d := all(t, open(t, fixture(t, name), "")), open(t, fixture(t, name), "")
			rapid.Check(t, func(t *rapid.T) {
				from := rapid.Int64Range(0, d.Len()).Draw(t, "from")
				got := make([]float32, 2*rapid.Int64Range(0, min(1500, d.Len()-from)).Draw(t, "frames"))
				if err := d.ReadFrames(got, from); err != nil || !slices.Equal(got, want[2*from:][:len(got)]) {
					t.Fatalf("off by %g: %v", distance(got, want[2*from:][:len(got)]), err)
				}
			})
		})
	}
}

func TestDecodingOnEveryCoreGivesWhatStreamingGives(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	for _, name := range []string{"busy.ogg", "vbr.mp3", "mpeg2.mp3", "mpeg2.5.mp3", "busy.ogg.want.flac"} {
		d := open(t, fixture(t, name), "gain=0.5")
		got, err := sound.Decode(fixture(t, name), "gain=0.5", 48000, formats.Limits{})
		if !slices.Equal(got, all(t, sound.Resample(d, d.Rate, 48000))) {
			t.Errorf("%s differs: %v", name, err)
		}
	}
	if _, err := sound.Decode(fixture(t, "busy.ogg"), "", 48000, formats.Limits{Bytes: 900_000}); !errors.Is(err, formats.ErrLimit) {
		t.Errorf("960,000 bytes of samples gave %v", err)
	}
}

func TestTagsAroundAFileChangeNothing(t *testing.T) {
	// The picture is made of what look like MP3 headers.
	id3v2 := slices.Concat([]byte("ID3\x03\x00\x00\x00\x00\x08\x00"), bytes.Repeat([]byte("\xff\xfb\x90\x00"), 256))
	id3v1 := append([]byte("TAG"), make([]byte, 125)...)
	for _, name := range []string{"s16.wav", "loop.ogg", "vbr.mp3", "untagged.mp3", "loop.flac", "piped.flac"} {
		file := fixture(t, name)
		got, err := tryDecode(slices.Concat(id3v2, id3v2, file, id3v1))
		if !slices.Equal(got, all(t, open(t, file, ""))) {
			t.Errorf("%s differs: %v", name, err)
		}
	}
}

func TestAnMP3ThatWasCutOrJoinedHasTheLengthOfItsPackets(t *testing.T) {
	// At 64 kbit/s, a second is 8000 bytes.
	plain, tagged := fixture(t, "untagged.mp3"), fixture(t, "crc.mp3")
	for name, file := range map[string][]byte{
		"whole": plain, "without its start": plain[1000:], "joined": slices.Concat(plain, make([]byte, 77), plain),
		"cut": tagged[:2500], "joined, with summaries": slices.Concat(tagged, tagged),
	} {
		d := open(t, file, "")
		if got, want := float64(all(t, d).Len())/float64(d.Rate), float64(len(file))/8000; math.Abs(got-want) > 0.11 {
			t.Errorf("%s: %.3f s, want %.3f", name, got, want)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	cut := func(name string) []byte { file := fixture(t, name); return file[:len(file)*3/4] }
	flip := func(name string) []byte { file := fixture(t, name); file[len(file)/2] ^= 4; return file }
	for want, files := range map[string][][]byte{
		"cut short":       {cut("s16.wav"), cut("busy.ogg"), cut("loop.flac"), fixture(t, "busy.ogg")[:200]},
		"checksum":        {flip("busy.ogg"), flip("verbatim.flac")},
		"not a WAV, Ogg":  {nil, []byte("version https://git-lfs.github.com/spec/v1\n")},
		"several Ogg":     {slices.Concat(fixture(t, "loop.ogg"), fixture(t, "loop.ogg")), slices.Concat(fixture(t, "busy.ogg"), fixture(t, "loop.ogg"))},
		"Opus has no":     {[]byte("OggS\x00\x02" + strings.Repeat("\x00", 22) + "OpusHead")},
		"AIFF has no":     {[]byte("FORM\x00\x00\x00\x04AIFF")},
		"encoding 0x31":   {wave(format(0x31, 1, 8000, 65, 0), chunk("data", nil))},
		"0 channels":      {wave(format(1, 0, 8000, 2, 16), chunk("data", nil))},
		`no "data" chunk`: {wave(format(1, 1, 8000, 2, 16))},
	} {
		for i, file := range files {
			if _, err := tryDecode(file); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("file %d gave %v, want %q", i, err, want)
			}
		}
	}
}

// flaky fails one read, and counts the bytes of the others.
type flaky struct {
	io.ReadSeeker
	reads, failAt, bytes int
}

var errDisk = errors.New("bad sector")

func (f *flaky) Read(p []byte) (int, error) {
	if f.reads++; f.reads == f.failAt {
		return 0, errDisk
	}
	n, err := f.ReadSeeker.Read(p[:min(len(p), 8192)])
	f.bytes += n
	return n, err
}

func TestEachFailedReadIsReportedAndTheNextAttemptWorks(t *testing.T) {
	for name, file := range map[string][]byte{
		"WAV": wave(format(1, 1, 8000, 2, 16), chunk("data", bytes.Repeat([]byte("abc"), 30000))),
		"Ogg": fixture(t, "busy.ogg"), "FLAC": fixture(t, "busy.ogg.want.flac"), "MP3": bytes.Repeat(fixture(t, "untagged.mp3"), 9),
	} {
		want := all(t, open(t, file, ""))
		for failAt := 1; ; failAt += 1 + failAt/8 {
			r, got := &flaky{ReadSeeker: bytes.NewReader(file), failAt: failAt}, make([]float32, len(want))
			d, err := sound.NewDecoder(r, "")
			if err == nil {
				if err = d.ReadFrames(got, 0); err == nil && r.reads < failAt {
					break
				}
				if again := d.ReadFrames(got, 0); again != nil || !slices.Equal(got, want) {
					t.Errorf("%s after read %d failed: wrong samples, or %v", name, failAt, again)
				}
			}
			if !errors.Is(err, errDisk) {
				t.Errorf("%s: failing read %d gave %v", name, failAt, err)
			}
		}
	}
}

func TestFormatsAreToldByContent(t *testing.T) {
	for name, want := range map[string]string{"s16.wav": "WAV", "loop.ogg": "Ogg Vorbis", "vbr.mp3": "MP3", "s8.flac": "FLAC"} {
		if f := formats.Identify(&formats.Entry{Path: "blob"}, fixture(t, name)); f == nil || f.Name != want {
			t.Errorf("%s is taken for %+v", name, f)
		}
	}
	if f := formats.Identify(&formats.Entry{Path: "blob"}, bytes.Repeat([]byte("\xff\xfb\x90\x00"), 999)); f != nil {
		t.Errorf("chance bytes are taken for %s", f.Name)
	}
}

func FuzzDecoder(f *testing.F) {
	for _, name := range []string{"mono.wav", "s24.wav", "ima-adpcm.wav", "ms-adpcm.wav", "loop.ogg", "crc.mp3", "mpeg2.5.mp3", "s8.flac", "s16.flac"} {
		f.Add(fixture(f, name))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		d, err := sound.NewDecoder(bytes.NewReader(file), "")
		if err == nil {
			if d.LoopStart < 0 || d.LoopStart > d.LoopEnd || d.LoopEnd > d.Frames {
				t.Fatalf("%+v", d.Info)
			}
			some := make([]float32, 2*min(d.Frames/2, 3000))
			err = errors.Join(d.ReadFrames(some, d.Frames/2), d.ReadFrames(some, 0))
		}
		// Only the Vorbis and MP3 libraries have panics to be caught.
		if err != nil && strings.Contains(err.Error(), "runtime error") && !strings.Contains(err.Error(), "Vorbis") && !strings.Contains(err.Error(), "MP3") {
			t.Fatal(err)
		}
	})
}
