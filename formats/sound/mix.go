package sound

import (
	"math"
	"slices"
)

// A layout has a letter for each channel: L and R are the front pair, l and r
// any other on that side, C any in the middle, and a dot the subwoofer.
const maskSpeakers = "LRC.lrLRClrClCrlCr" // in the order of a WAV file's channel mask

// The layouts of files that give only a number of channels.
var (
	waveLayouts   = []string{3: "LRC", "LRlr", "LRClr", "LRC.lr", "LRC.Clr", "LRC.lrlr"} // FLAC's too
	vorbisLayouts = []string{3: "LCR", "LRlr", "LCRlr", "LCRlr.", "LCRlrC.", "LCRlrlr."}
)

// mixer brings any number of channels to two. It has each channel's share of the left and the right.
type mixer [][2]float32

// newMixer scales the shares so that the mix cannot clip. A mask of 0 means the usual layout.
func newMixer(channels int, layouts []string, mask uint32) mixer {
	var layout []byte
	for bit := range len(maskSpeakers) {
		if mask>>bit&1 != 0 {
			layout = append(layout, maskSpeakers[bit])
		}
	}
	if len(layout) < channels && channels < len(layouts) {
		layout = []byte(layouts[channels])
	}
	const halfPower = math.Sqrt2 / 2
	shares := map[byte][2]float32{'L': {1, 0}, 'R': {0, 1}, 'l': {halfPower, 0}, 'r': {0, halfPower}, 'C': {halfPower, halfPower}}
	m := make(mixer, channels)
	var left, right float32
	for c := range m {
		if m[c] = shares["LR"[c%2]]; len(layout) >= channels {
			m[c] = shares[layout[c]]
		}
		left, right = left+m[c][0], right+m[c][1]
	}
	for c := range m {
		m[c][0], m[c][1] = m[c][0]/max(left, right, 1), m[c][1]/max(left, right, 1)
	}
	return m
}

// append adds interleaved samples to dst as stereo.
func (m mixer) append(dst, samples []float32) []float32 {
	if len(m) == 2 {
		return append(dst, samples...)
	}
	frames := len(samples) / len(m)
	dst, out := extend(dst, 2*frames)
	if len(m) == 1 {
		for i, s := range samples {
			out[2*i], out[2*i+1] = s, s
		}
	} else {
		for i := range frames {
			var left, right float32
			for c, s := range samples[i*len(m):][:len(m)] {
				left, right = left+s*m[c][0], right+s*m[c][1]
			}
			out[2*i], out[2*i+1] = left, right
		}
	}
	return dst
}

// clip keeps samples within full scale, and silences those that are not numbers.
func clip(samples []float32) {
	const one, infinity, sign = 0x3f800000, 0x7f800000, 1 << 31
	for i, s := range samples {
		if bits := math.Float32bits(s); bits&^sign > infinity {
			samples[i] = 0
		} else if bits&^sign > one {
			samples[i] = math.Float32frombits(bits&sign | one)
		}
	}
}

// resize returns n elements of any value, in s's memory if that is large enough.
func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// extend lengthens s by n samples of any value, and returns those too.
func extend(s []float32, n int) (all, added []float32) {
	all = slices.Grow(s, n)[:len(s)+n]
	return all, all[len(s):]
}
