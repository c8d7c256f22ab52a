package sound

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/satchel/satchel/formats"
)

// applyFlags sets the gain, and loop points that override the file's.
func (i *Info) applyFlags(flags formats.Flags) error {
	if value, ok := flags.Value("gain"); ok {
		number, decibels := strings.CutSuffix(strings.ToLower(value), "db")
		gain, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		if decibels {
			gain = math.Pow(10, gain/20)
		}
		if valid := gain >= 0 && gain <= 1000; err != nil || !valid {
			return fmt.Errorf("the flag gain=%s must be a factor from 0 to 1000, or decibels such as -6dB", value)
		}
		i.Gain = float32(gain)
	}
	if err := i.setLoop(func(name string) (string, bool) { return flags.Value("loop" + name) }); err != nil {
		return fmt.Errorf("the flag %w", err)
	}
	return i.settleLoop()
}

// setLoop takes the loop points that find has under "Start", "End" and "Length".
func (i *Info) setLoop(find func(name string) (string, bool)) error {
	for _, name := range []string{"Start", "End", "Length"} {
		value, ok := find(name)
		if !ok {
			continue
		}
		frames, ok := parsePosition(value, i.Rate)
		switch {
		case !ok:
			return fmt.Errorf("loop%s=%s must be a number of frames, or a time such as 1.5s or 1:02.5", name, value)
		case name == "Start":
			if i.LoopStart = frames; i.LoopEnd <= frames {
				i.LoopEnd = 0 // it belonged to another start
			}
		case name == "End":
			i.LoopEnd = frames
		case frames > 0:
			i.LoopEnd = i.LoopStart + frames
		}
	}
	return nil
}

// settleLoop ends the loop with the sound, if it has no end or a later one.
func (i *Info) settleLoop() error {
	if i.LoopEnd == 0 || i.LoopEnd > i.Frames {
		i.LoopEnd = i.Frames
	}
	if i.LoopStart < 0 {
		return errors.New("the file's loop points are not numbers")
	}
	if i.LoopStart > 0 && i.LoopStart >= i.LoopEnd {
		return fmt.Errorf("the loop starts at frame %d, but must end by frame %d", i.LoopStart, i.LoopEnd)
	}
	return nil
}

// parsePosition reads a whole number as frames, and anything else as [[hours:]minutes:]seconds.
func parsePosition(text string, rate int) (frames int64, ok bool) {
	text = strings.TrimSpace(text)
	if n, err := strconv.ParseUint(text, 10, 48); err == nil {
		return int64(n), true
	}
	var seconds float64
	for part := range strings.SplitSeq(strings.TrimSuffix(text, "s"), ":") {
		n, err := strconv.ParseFloat(part, 64)
		if err != nil || n < 0 {
			return 0, false
		}
		seconds = 60*seconds + n
	}
	return int64(math.Round(seconds * float64(rate))), seconds <= maxSeconds
}

// readComments takes loop points from the Vorbis comments of an Ogg or FLAC
// file. Those that make no sense leave a negative LoopStart.
func (i *Info) readComments(data []byte) {
	cut := func() []byte {
		if len(data) < 4 || int64(le.Uint32(data)) > int64(len(data)-4) {
			data = nil
			return nil
		}
		field := data[4:][:le.Uint32(data)]
		data = data[4+len(field):]
		return field
	}
	cut()                           // the encoder's name
	data = data[min(4, len(data)):] // the number of comments
	values := map[string]string{}
	for len(data) > 0 {
		if comment := cut(); len(comment) < 64 {
			name, value, _ := strings.Cut(strings.ToUpper(string(comment)), "=")
			if name, ok := strings.CutPrefix(name, "LOOP"); ok {
				values[strings.Trim(name, "_- ")] = strings.ToLower(value)
			}
		}
	}
	err := i.setLoop(func(name string) (string, bool) {
		value := values[strings.ToUpper(name)]
		return value, value != ""
	})
	if err != nil {
		i.LoopStart = -1
	}
}
