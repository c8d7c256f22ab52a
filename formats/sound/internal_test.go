package sound

import (
	"bytes"
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/satchel/satchel/formats"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

func TestDotEqualsItsReference(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for n := 32; n <= 320; n += 32 {
		// Small whole numbers, so that the order of the additions makes no difference.
		samples, weights := make([]float32, n), make([]float32, n)
		for i := range samples {
			samples[i], weights[i] = float32(random.IntN(200)-100), float32(random.IntN(200)-100)
			weights[i] = weights[i&^1]
		}
		left, right := dot(samples, weights)
		if wantLeft, wantRight := dotGeneric(samples, weights); left != wantLeft || right != wantRight {
			t.Errorf("%d samples: got %v and %v, want %v and %v", n, left, right, wantLeft, wantRight)
		}
	}
}

// repage returns an Ogg file with its sound in pages of so many segments,
// which split packets, and with its clock moved.
func repage(t *testing.T, data []byte, segments int, shift, lastShift int64) []byte {
	f := &file{size: int64(len(data)), window: data}
	c, err := openVorbis(f, 0, new(Info))
	if err != nil {
		t.Fatal(err)
	}
	v := c.(*oggVorbis)
	v.seek(0)
	_ = v.decoder.ReadHeader(v.setup)
	v.samples = make([]float32, v.decoder.BufferSize())
	out := bytes.Clone(data[:v.offset])
	var table, body []byte
	flags, granule := byte(0), int64(-1)
	flush := func() {
		page := le.AppendUint32(le.AppendUint64(append([]byte("OggS\x00"), flags), uint64(granule)), v.serial)
		page = slices.Concat(page, make([]byte, 8), []byte{byte(len(table))}, table, body)
		le.PutUint32(page[22:], oggCRC().update(0, page))
		if flags = 0; table[len(table)-1] == 255 {
			flags = oggContinued
		}
		out, table, body, granule = append(out, page...), nil, nil, -1
	}
	var p oggPage
	for !v.ended {
		p, _ = v.nextPage(func(packet []byte) error {
			_ = v.decode(packet)
			for n := 255; n == 255; packet = packet[n:] {
				if len(table) >= segments && len(out)+len(body) > int(v.first.offset)+2000 {
					flush()
				}
				n = min(len(packet), 255)
				table, body = append(table, byte(n)), append(body, packet[:n]...)
			}
			granule = int64(len(v.run)/2) + shift
			return nil
		})
	}
	flags, granule = flags|oggLast, p.granule+lastShift
	flush()
	return out
}

func TestOggWithSplitPacketsOrAnotherClock(t *testing.T) {
	data, _ := os.ReadFile("testdata/busy.ogg")
	whole, _ := Decode(data, "", 16000, formats.Limits{})
	for _, c := range []struct {
		segments       int
		shift, skipped int64
	}{{1, 0, 0}, {3, 0, 0}, {200, 0, 0}, {20, 1 << 32, 0}, {20, -100, 100}} {
		d, err := NewDecoder(bytes.NewReader(repage(t, data, c.segments, c.shift, c.shift)), "")
		want := whole[2*c.skipped:]
		if err != nil || d.Frames != want.Len() {
			t.Fatalf("%+v: %+v, %v", c, d, err)
		}
		got := make([]float32, 2*500)
		for end := d.Frames; end > 0; end -= 1499 {
			from := max(0, end-1499)
			if got = resize(got, 2*int(end-from)); d.ReadFrames(got, from) != nil || !slices.Equal(got, want[2*from:2*end]) {
				t.Errorf("%+v: wrong from frame %d", c, from)
			}
		}
	}
}

func TestOggWhosePagesOverstateTheirPositionsStillLoopsExactly(t *testing.T) {
	data, _ := os.ReadFile("testdata/busy.ogg")
	want, _ := Decode(data, "", 16000, formats.Limits{})
	d, _ := NewDecoder(bytes.NewReader(repage(t, data, 20, 128, 0)), "")
	for _, from := range []int64{0, 20000} {
		got := make([]float32, 2*(d.Frames-from))
		if err := d.ReadFrames(got, from); err != nil || !slices.Equal(got, want[2*from:]) {
			t.Errorf("wrong from frame %d: %v", from, err)
		}
	}
}

func TestAVorbisCodebookBombIsRefused(t *testing.T) {
	// One book of 65,535 dimensions and 16 million entries.
	if err := checkCodebooks([]byte("\x00BCV\xff\xff\xff\xff\xff\x01")); err == nil || !strings.Contains(err.Error(), "claim") {
		t.Errorf("got %v", err)
	}
}

// A changed Ogg page fails its checksum, so FuzzDecoder never gets this far.
func FuzzVorbisHeaders(f *testing.F) {
	f.Add([]byte("\x00BCV\x01\x00\x02\x00\x00\x00\x00\x00"))
	f.Add([]byte("\x00\x00\x00\x00\x01\x00\x00\x00\x0f\x00\x00\x00LOOPSTART=1:2.5"))
	f.Fuzz(func(t *testing.T, header []byte) {
		_ = checkCodebooks(header)
		info := Info{Rate: maxRate}
		if info.readComments(header); info.LoopStart < -1 || info.LoopEnd < 0 || info.LoopEnd > math.MaxInt64/FrameSize {
			t.Errorf("%+v", info)
		}
	})
}
