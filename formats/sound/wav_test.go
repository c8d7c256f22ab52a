package sound_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/sound"
)

func pack[T uint16 | int16 | uint32 | int32 | float32](values ...T) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	return data
}

func chunk(id string, body []byte) []byte {
	return slices.Concat([]byte(id), pack(uint32(len(body))), body, make([]byte, len(body)%2))
}

func format(tag, channels uint16, rate uint32, blockSize, bits uint16) []byte {
	return chunk("fmt ", slices.Concat(pack(tag, channels), pack(rate, rate*uint32(blockSize)), pack(blockSize, bits)))
}

func wave(chunks ...[]byte) []byte {
	return chunk("RIFF", append([]byte("WAVE"), bytes.Join(chunks, nil)...))
}

func TestWAVAsCarelessProgramsWriteIt(t *testing.T) {
	mono16, samples := format(1, 1, 8000, 2, 16), pack[int16](1<<14, -1<<13)
	data := chunk("data", samples)
	sized := func(size uint32) []byte { return slices.Concat([]byte("data"), pack(size), samples) }
	for name, file := range map[string][]byte{
		"an odd chunk first":       wave(mono16, chunk("LIST", []byte("abc")), data),
		"no padding after it":      wave(mono16, chunk("LIST", []byte("abc"))[:11], data),
		"the format last":          wave(data, mono16),
		"a tag after the samples":  wave(mono16, data, chunk("id3 ", make([]byte, 30))),
		"no size":                  wave(mono16, sized(0)),
		"the greatest size":        wave(mono16, sized(math.MaxUint32)),
		"the file's size":          wave(mono16, sized(48)),
		"no RIFF size":             slices.Concat([]byte("RIFF\x00\x00\x00\x00WAVE"), mono16, data),
		"the wrong block size":     wave(format(1, 1, 8000, 4, 16), data),
		"12 bits":                  wave(format(1, 1, 8000, 2, 12), data),
		"24 bits in 32":            wave(format(1, 1, 8000, 4, 24), chunk("data", pack[int32](1<<30, -1<<29))),
		"half a frame at the end":  wave(mono16, chunk("data", append(samples[:4:4], 9))),
		"RF64, with a chunk after": slices.Concat([]byte("RF64\xff\xff\xff\xffWAVE"), chunk("ds64", pack[uint32](0, 0, 4, 0, 2, 0, 0)), mono16, sized(math.MaxUint32), chunk("bext", nil)),
	} {
		if got, err := tryDecode(file); !slices.Equal(got, sound.Samples{0.5, 0.5, -0.25, -0.25}) {
			t.Errorf("%s: %v, %v", name, got, err)
		}
	}
}

func TestMP3InsideWAV(t *testing.T) {
	mp3 := fixture(t, "untagged.mp3")
	if got, err := tryDecode(wave(format(0x55, 2, 44100, 1, 0), chunk("data", mp3))); !slices.Equal(got, all(t, open(t, mp3, ""))) {
		t.Errorf("the samples differ: %v", err)
	}
}

func TestFloatsStayWithinFullScale(t *testing.T) {
	got, err := tryDecode(wave(format(3, 2, 8000, 8, 32), chunk("data", pack(2, float32(math.NaN()), float32(math.Inf(-1)), 0.5))))
	if !slices.Equal(got, sound.Samples{1, 0, -1, 0.5}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func looped(start, last uint32) []byte {
	sampler := pack[uint32](0, 0, 0, 60, 0, 0, 0, 1, 0 /* the loop: */, 0, 0, start, last, 0, 0)
	return wave(format(1, 1, 1000, 1, 8), chunk("data", make([]byte, 100)), chunk("smpl", sampler))
}

func TestLoopPointsComeFromTheFileOrFlags(t *testing.T) {
	for i, c := range []struct {
		file       []byte
		flags      formats.Flags
		start, end int64
	}{
		{fixture(t, "s16.wav"), "", 0, 882},
		{fixture(t, "loop.flac"), "", 1000, 3000},
		{fixture(t, "loop.ogg"), "", 1000, 2205},
		{looped(10, 49), "", 10, 50},
		{looped(10, 100), "", 10, 100},
		{looped(10, 49), "loopStart=20", 20, 50},
		{looped(10, 49), "loopStart=60", 60, 100},
		{looped(10, 49), "loopLength=5;loopStart=0.07s", 70, 75},
		{looped(10, 49), "loopEnd=0:00.03", 10, 30},
	} {
		if d := open(t, c.file, c.flags); d.LoopStart != c.start || d.LoopEnd != c.end || d.Warning != nil {
			t.Errorf("case %d: %d to %d, %v", i, d.LoopStart, d.LoopEnd, d.Warning)
		}
	}
	if d := open(t, looped(200, 300), ""); d.LoopStart != 0 || d.LoopEnd != 100 || d.Warning == nil {
		t.Errorf("a loop beyond the end gave %d to %d, %v", d.LoopStart, d.LoopEnd, d.Warning)
	}
}

func TestGainIsAFactorOrDecibels(t *testing.T) {
	for flags, want := range map[formats.Flags]float32{"gain=0.25": -0.25, "gain=-20 dB": -0.1, "gain=0": 0} {
		if got := all(t, open(t, looped(0, 9), flags))[0]; got != want {
			t.Errorf("%s gave %v", flags, got)
		}
	}
}

func TestSenselessFlagsAreNamed(t *testing.T) {
	for _, flags := range []string{"gain", "gain=loud", "gain=NaN", "gain=-1", "loopStart=-5", "loopEnd=NaN", "loopStart=100"} {
		if _, err := sound.NewDecoder(bytes.NewReader(looped(0, 99)), formats.Flags(flags)); err == nil || !strings.Contains(err.Error(), flags[:4]) {
			t.Errorf("%s gave %v", flags, err)
		}
	}
}
