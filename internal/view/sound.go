package view

import (
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"sync/atomic"
	"time"

	"github.com/satchel/satchel/asset"
)

const (
	frameBytes = 8 // two float32 samples
	peakCount  = 2048
)

// peaks are the lowest and highest sample of each channel, in each of up to peakCount equal spans.
type peaks struct {
	spans [][2]struct{ low, high float32 }
	err   error
}

// waveform draws a sound, and plays it.
type waveform struct {
	sound  *asset.Sound
	peaks  *task[peaks]
	closed atomic.Bool

	wanted   bool    // play as soon as the device is open
	position float64 // from 0 to 1, while nothing plays
	playing  *playback
	err      error
}

func soundPreview(sound *asset.Sound) preview {
	info, w := sound.Info(), &waveform{sound: sound}
	w.peaks = start(w.measure)
	facts := []string{
		fmt.Sprintf("%s, %d Hz, %s", info.Format, info.Rate, count(info.Channels, "channel")),
		sound.Duration().Round(time.Millisecond).String(),
	}
	if info.LoopStart != 0 || info.LoopEnd != info.Frames {
		facts = append(facts, fmt.Sprintf("loops from frame %d to %d", info.LoopStart, info.LoopEnd))
	}
	return preview{facts: facts, sound: w, draw: w.draw}
}

func (w *waveform) frames() int64 {
	return max(int64(math.Round(w.sound.Duration().Seconds()*float64(w.sound.SampleRate()))), 1)
}

func (w *waveform) measure() (p peaks) {
	stream, err := w.sound.Stream()
	if err != nil {
		return peaks{err: err}
	}
	defer stream.(io.Closer).Close()
	frames := w.frames()
	spans := min(frames, peakCount)
	p.spans = make([][2]struct{ low, high float32 }, spans)
	buf := make([]byte, 4096*frameBytes)
	for frame := int64(0); err == nil && !w.closed.Load(); {
		var n int
		n, err = io.ReadFull(stream, buf)
		for i := 0; i+frameBytes <= n; i, frame = i+frameBytes, frame+1 {
			span := &p.spans[min(frame*spans/frames, spans-1)]
			for c := range span {
				sample := math.Float32frombits(binary.LittleEndian.Uint32(buf[i+4*c:]))
				span[c].low, span[c].high = min(span[c].low, sample), max(span[c].high, sample)
			}
		}
	}
	if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		p.err = err
	}
	return p
}

func (w *waveform) toggle() {
	wanted := !w.wanted && w.playing == nil
	w.stop()
	w.wanted = wanted
}

func (w *waveform) playFrom(position float64) {
	w.stop()
	w.wanted, w.position = true, position
}

func (w *waveform) stop() {
	if w.playing != nil {
		w.err, w.playing = w.playing.stop(), nil
	}
	w.wanted = false
}

func (w *waveform) close() {
	w.stop()
	w.closed.Store(true)
}

// update starts what is wanted, and follows what plays.
func (w *waveform) update() {
	if w.wanted && speaker().done() {
		w.wanted = false
		w.playing, w.err = speaker().value.play(w.sound, int64(w.position*float64(w.frames())))
	}
	if w.playing != nil {
		if w.position = float64(w.playing.frame()) / float64(w.frames()); !w.playing.player.IsPlaying() {
			w.stop()
			w.position = 0
		}
	}
}

func (w *waveform) draw(s *stage) {
	area := s.area.Inset(2 * s.cell.Y)
	area.Min.X, area.Max.X = s.area.Min.X, s.area.Max.X
	x := func(position float64) int { return area.Min.X + int(position*float64(area.Dx())) }
	if info := w.sound.Info(); info.LoopStart != 0 || info.LoopEnd != info.Frames {
		fill(s.dst, image.Rect(x(float64(info.LoopStart)/float64(info.Frames)), area.Min.Y, x(float64(info.LoopEnd)/float64(info.Frames)), area.Max.Y), panel)
	}
	err := w.err
	if w.peaks.done() {
		w.peaks.value.draw(s, area)
		err = errors.Join(err, w.peaks.value.err)
	}
	fill(s.dst, image.Rect(x(w.position), area.Min.Y, x(w.position)+2, area.Max.Y), gold)
	s.caption(fmt.Sprintf("%.2f s   Enter plays and pauses; a click plays from there", w.position*w.sound.Duration().Seconds()))
	if err != nil {
		s.say(err.Error(), red)
	}
}

// draw puts the left channel above the right.
func (p peaks) draw(s *stage, area image.Rectangle) {
	if len(p.spans) == 0 {
		return
	}
	reach := area.Dy() / 4
	for x := range area.Dx() {
		from := x * len(p.spans) / area.Dx()
		for c := range 2 {
			var low, high float32
			for _, span := range p.spans[from:max((x+1)*len(p.spans)/area.Dx(), from+1)] {
				low, high = min(low, span[c].low), max(high, span[c].high)
			}
			column := image.Rect(x, -int(min(high, 1)*float32(reach)), x+1, 1-int(max(low, -1)*float32(reach)))
			fill(s.dst, column.Add(area.Min).Add(image.Pt(0, (2*c+1)*reach)), blue)
		}
	}
}
