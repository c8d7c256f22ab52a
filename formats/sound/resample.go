package sound

import (
	"math"

	lru "github.com/hashicorp/golang-lru/v2"
)

// The filter is a sinc under a Kaiser window. From 44.1 kHz it is flat to
// 19 kHz, with errors about 90 dB down.
const (
	filterTaps = 48 // times the ratio, where the rate goes down
	kaiserBeta = 9
	// maxPhases covers every pair of usual rates exactly. Others interpolate between phases.
	maxPhases = 640
)

// Resample converts a Signal from one rate to another. Both must be positive.
func Resample(s Signal, from, to int) Signal {
	if from == to {
		return s
	}
	divisor := from
	for rest := to; rest != 0; {
		divisor, rest = rest, divisor%rest
	}
	ratio := ratio{from / divisor, to / divisor}
	f, ok := filters.Get(ratio)
	if !ok {
		f = newFilter(ratio)
		filters.Add(ratio, f)
	}
	return &resampler{source: s, filter: f}
}

// ratio says that every down frames of input give up frames of output.
type ratio struct{ down, up int }

type filter struct {
	ratio
	taps, phases int
	// weights has a row for each phase and one more. A row has each tap twice, for left and right.
	weights []float32
}

var filters, _ = lru.New[ratio, *filter](16) // fails only for a size below 1

func newFilter(r ratio) *filter {
	stretch := max(1, float64(r.down)/float64(r.up))
	f := &filter{ratio: r, taps: 16 * int(math.Ceil(filterTaps*stretch/16)), phases: min(r.up, 1+int(maxPhases/stretch))}
	// Going down, the band that would fold back has to be gone by the new limit.
	cutoff := 1 / stretch
	if stretch > 1.1 {
		cutoff *= 0.95
	}
	f.weights = make([]float32, 0, 2*f.taps*(f.phases+1))
	half, scale := float64(f.taps/2), cutoff/bessel(kaiserBeta)
	for phase := range f.phases + 1 {
		for tap := range f.taps {
			distance := float64(tap) + 1 - half - float64(phase)/float64(f.phases)
			weight := scale * bessel(kaiserBeta*math.Sqrt(max(0, 1-distance*distance/(half*half))))
			if x := math.Pi * cutoff * distance; x != 0 {
				weight *= math.Sin(x) / x
			}
			f.weights = append(f.weights, float32(weight), float32(weight))
		}
	}
	return f
}

// bessel is the modified Bessel function of the first kind and order 0.
func bessel(x float64) float64 {
	sum := 1.0
	for k, term := 1.0, 1.0; term > 1e-9*sum; k++ {
		term *= x * x / (4 * k * k)
		sum += term
	}
	return sum
}

type resampler struct {
	*filter
	source Signal
	window []float32 // the input last read
	first  int64     // the number of its first frame
}

func (r *resampler) Len() int64 { return scale(r.source.Len(), int64(r.up), int64(r.down)) }

func (r *resampler) ReadFrames(dst []float32, from int64) error {
	up, down := int64(r.up), int64(r.down)
	step := int(max(1, min(2048, 2048*up/down))) // keeps the window in the processor's cache
	for len(dst) > 0 {
		n := min(len(dst)/2, step)
		phase := from % up * down % up
		first := scale(from, down, up) + 1 - int64(r.taps/2)
		if err := r.slide(first, int((phase+int64(n-1)*down)/up)+r.taps); err != nil {
			return err
		}
		r.apply(dst[:2*n], r.window, int(phase))
		dst, from = dst[2*n:], from+int64(n)
	}
	return nil
}

// slide makes the window hold n frames or more from first on, with silence
// beyond the source's ends. It reads nothing twice, so a decoder need not seek.
func (r *resampler) slide(first int64, n int) error {
	kept := 0
	if ahead := 2 * (first - r.first); ahead >= 0 && ahead < int64(len(r.window)) {
		kept = copy(r.window, r.window[ahead:])
	}
	window, added := extend(r.window[:kept], max(0, 2*n-kept))
	r.first, r.window = first, window
	clear(added)
	from := first + int64(kept/2)
	start, end := max(from, 0), min(from+int64(len(added)/2), r.source.Len())
	if start >= end {
		return nil
	}
	err := r.source.ReadFrames(added[2*(start-from):2*(end-from)], start)
	if err != nil {
		r.window = nil
	}
	return err
}

// apply fills dst from src. The first frame lies phase/up of a frame after the filter's middle.
func (f *filter) apply(dst, src []float32, phase int) {
	width, whole, part := 2*f.taps, f.down/f.up, f.down%f.up
	for i, at := 0, 0; i < len(dst); i += 2 {
		in := src[2*at:][:width]
		if f.phases == f.up {
			dst[i], dst[i+1] = dot(in, f.weights[phase*width:][:width])
		} else {
			row, between := math.Modf(float64(phase) * float64(f.phases) / float64(f.up))
			rows, t := f.weights[int(row)*width:][:2*width], float32(between)
			left0, right0 := dot(in, rows[:width])
			left1, right1 := dot(in, rows[width:])
			dst[i], dst[i+1] = left0+t*(left1-left0), right0+t*(right1-right0)
		}
		if at, phase = at+whole, phase+part; phase >= f.up {
			at, phase = at+1, phase-f.up
		}
	}
}

// dotGeneric returns the weighted sums of the left and the right samples. The length is a multiple of 32.
func dotGeneric(samples, weights []float32) (left, right float32) {
	var left2, right2 float32 // two sums a side, so that the additions overlap
	weights = weights[:len(samples)]
	for i := 0; i+8 <= len(samples); i += 8 {
		s, w := samples[i:i+8:i+8], weights[i:i+8:i+8]
		left += s[0]*w[0] + s[2]*w[2]
		right += s[1]*w[0] + s[3]*w[2]
		left2 += s[4]*w[4] + s[6]*w[6]
		right2 += s[5]*w[4] + s[7]*w[6]
	}
	return left + left2, right + right2
}
