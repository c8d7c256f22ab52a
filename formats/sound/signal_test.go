package sound_test

import (
	"bytes"
	"io"
	"math"
	"slices"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"github.com/satchel/satchel/formats/sound"
)

func decibels(distance float64) float64 { return 20 * math.Log10(distance/0.5) }

func TestResampledTonesAreTheTonesAtTheNewRate(t *testing.T) {
	for _, rates := range [][2]int{{44100, 48000}, {48000, 44100}, {8000, 48000}, {11025, 48000}, {96000, 48000}, {192000, 44100}, {22254, 48000}, {96001, 8000}} {
		from, to := rates[0], rates[1]
		high := 0.4 * float64(min(from, to))
		got, want := all(t, sound.Resample(tones(from/5, from, 440, high), from, to)), tones(from/5*to/from, to, 440, high)
		const edge = 2 * 200 // where the filter reaches into the silence
		if off := decibels(distance(got[edge:len(got)-edge], want[edge:len(want)-edge])); off > -85 {
			t.Errorf("%d to %d Hz: off by %.1f dB", from, to, off)
		}
	}
}

func TestWhatTheNewRateCannotHoldIsRemoved(t *testing.T) {
	got := all(t, sound.Resample(tones(9600, 96000, 26000, 40000), 96000, 48000))[200:9000]
	if left := decibels(distance(got, make([]float32, len(got)))); left > -85 {
		t.Errorf("%.1f dB is left", left)
	}
}

func TestResamplingInPiecesGivesTheSame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rate := rapid.SampledFrom([]int{1000, 22050, 44100, 44101, 96000})
		from, to := rate.Draw(t, "from"), rate.Draw(t, "to")
		s := sound.Resample(tones(rapid.IntRange(0, from/20).Draw(t, "frames"), from, 100, 300), from, to)
		want := make([]float32, 2*s.Len())
		_ = s.ReadFrames(want, 0)
		for range 5 {
			start := rapid.Int64Range(0, s.Len()).Draw(t, "start")
			got := make([]float32, 2*rapid.Int64Range(0, s.Len()-start).Draw(t, "length"))
			if err := s.ReadFrames(got, start); err != nil || !slices.Equal(got, want[2*start:][:len(got)]) {
				t.Fatalf("the piece differs: %v", err)
			}
		}
	})
}

func TestLoopRepeatsItsBodyAfterTheIntro(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		source := make(sound.Samples, 2*20)
		for i := range source {
			source[i] = float32(i)
		}
		start := rapid.Int64Range(0, 19).Draw(t, "start")
		end := rapid.Int64Range(start+1, 20).Draw(t, "end")
		want := slices.Concat(source[:2*start], slices.Repeat(source[2*start:2*end], 100))
		loop := sound.Loop(source, sound.Info{Rate: 8000, LoopStart: start, LoopEnd: end})
		for range 5 {
			from, got := rapid.Int64Range(0, 50).Draw(t, "from"), make([]float32, 2*rapid.IntRange(0, 50).Draw(t, "frames"))
			if err := loop.ReadFrames(got, from); err != nil || !slices.Equal(got, want[2*from:][:len(got)]) {
				t.Fatalf("got %v, %v", got, err)
			}
		}
	})
}

func TestAResampledLoopHasNoSeam(t *testing.T) {
	// One cycle of 100 frames is no whole number of frames at the new rate.
	loop := sound.Resample(sound.Loop(tones(100, 44100, 441, 882), sound.Info{Rate: 44100, LoopEnd: 100}), 44100, 48000)
	got := make([]float32, 2*4800)
	const aYear = 365 * 24 * 3600 * 48000
	if err := loop.ReadFrames(got, aYear); err != nil || decibels(distance(got, tones(4800, 48000, 441, 882))) > -85 {
		t.Errorf("the tone is broken: %v", err)
	}
}

func TestReaderIsAnOrdinaryReadSeeker(t *testing.T) {
	samples := tones(2500, 8000, 440, 660)
	want := pack(samples...)
	if err := iotest.TestReader(sound.NewReader(samples), want); err != nil {
		t.Errorf("%.200v", err)
	}
	r := sound.NewReader(samples)
	_, _ = r.Seek(3, io.SeekStart)
	if got, err := io.ReadAll(r); !bytes.Equal(got, want[3:]) {
		t.Errorf("from the middle of a sample: %v", err)
	}
}
