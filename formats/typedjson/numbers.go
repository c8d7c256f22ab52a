package typedjson

import (
	"cmp"
	"math"
	"math/bits"
)

// A long array of numbers is stored as planes: the lowest byte of every number,
// then the next, for only as many as differ. That is less to read, and inflates
// several times as fast as whole numbers do.
const (
	fewestInPlanes = 1 << 14
	planesHeader   = 3 + 8 // the plain form's tag, the count of planes, a scale, and the base

	// A float is a whole number of 10^-scale, shifted left over its sign, or if unscaled its bits.
	// Up to these bounds, one division gives the nearest float64, as parsing does.
	largestScale  = 22
	largestScaled = 1 << 53
	unscaled      = 255
)

// numbers is an array of numbers.
type numbers struct {
	tag      byte // tagInt32, tagInt64 or tagFloat64
	length   int
	body     []byte
	spelling []byte // of floats

	planes int // 0 for the plain form
	scale  byte
	base   uint64 // is added to each number
}

// numbers opens a tagNumbers value.
func (v value) numbers() (n numbers) {
	n.cut(v.body)
	return n
}

// cut reads the array that data starts with.
func (n *numbers) cut(data []byte) (rest []byte, ok bool) {
	v, rest := cutSized(data)
	n.tag, n.body = v.tag, v.body
	if v.tag == tagPlanes && len(v.body) >= planesHeader {
		n.tag, n.planes, n.scale, n.base, n.body = v.body[0], int(v.body[1]), v.body[2], le.Uint64(v.body[3:]), v.body[planesHeader:]
		if n.planes < 1 || n.planes > 8 || n.scale > largestScale && n.scale != unscaled {
			return nil, false
		}
	}
	width := cmp.Or(n.planes, plainWidth(n.tag))
	if plainWidth(n.tag) == 0 || len(n.body)%width != 0 {
		return nil, false
	}
	if n.length = len(n.body) / width; n.tag != tagFloat64 {
		return rest, true
	}
	v, rest = cutSized(rest)
	n.spelling = v.body
	return rest, v.tag == tagSpelling && len(v.body) >= n.length
}

// isScaled reports whether n holds floats as whole numbers, which are all finite.
func (n *numbers) isScaled() bool { return n.planes > 0 && n.tag == tagFloat64 && n.scale != unscaled }

func plainWidth(tag byte) int {
	switch tag {
	case tagInt32:
		return 4
	case tagInt64, tagFloat64:
		return 8
	}
	return 0
}

// appendPlanes appends the body of a tagPlanes value that stands for the plain array v, whose memory it may overwrite.
func appendPlanes(to []byte, v numbers) []byte {
	words := make([]uint64, v.length)
	v.words(words, 0)
	tag, scale := byte(tagInt64), byte(unscaled)
	if v.tag == tagFloat64 {
		tag, scale = tagFloat64, rescale(words)
	}
	least, most := int64(math.MaxInt64), int64(math.MinInt64)
	for _, w := range words {
		least, most = min(least, int64(w)), max(most, int64(w))
	}
	count := max(1, (bits.Len64(uint64(most-least))+7)/8)
	to = le.AppendUint64(append(to, tag, byte(count), scale), uint64(least))
	for plane := range count {
		for _, w := range words {
			to = append(to, byte((w-uint64(least))>>(8*plane)))
		}
	}
	return to
}

// rescale turns floats' bits into scaled numbers, if one scale gives them all back.
func rescale(words []uint64) (scale byte) {
	scaled := func(w uint64) (n uint64, ok bool) {
		whole := math.Round(math.Abs(math.Float64frombits(w)) * math.Pow10(int(scale)))
		n = uint64(min(whole, largestScaled))<<1 | w>>63
		return n, whole < largestScaled && unscale(n, math.Pow10(int(scale))) == w
	}
	// A larger scale can spoil a number that passed, so this goes round until all have passed at one.
	for i, passed := 0, 0; passed < len(words); {
		if _, ok := scaled(words[i]); ok {
			i, passed = (i+1)%len(words), passed+1
		} else if scale, passed = scale+1, 0; scale > largestScale {
			return unscaled
		}
	}
	for i, w := range words {
		words[i], _ = scaled(w)
	}
	return scale
}

func unscale(n uint64, divisor float64) uint64 {
	return math.Float64bits(float64(int64(n>>1))/divisor) | n<<63
}

// words fills out with n's numbers from the first'th on: each an int64, or a float64's bits.
func (n *numbers) words(out []uint64, first int) {
	switch {
	case n.planes > 0:
		n.joinPlanes(out, first)
	case n.tag == tagInt32:
		for i := range out {
			out[i] = uint64(int32(le.Uint32(n.body[4*(first+i):])))
		}
	default:
		for i := range out {
			out[i] = le.Uint64(n.body[8*(first+i):])
		}
	}
}

func (n *numbers) joinPlanes(out []uint64, first int) {
	base := n.base
	plane := func(i int) []byte { return n.body[i*n.length+first:] }
	// The first pass takes up to three planes, and each later one two.
	done := min(n.planes, 2+n.planes%2)
	switch low, middle, high := plane(0)[:len(out)], plane(done / 2)[:len(out)], plane(done - 1)[:len(out)]; done {
	case 1:
		for i := range out {
			out[i] = base + uint64(low[i])
		}
	case 2:
		for i := range out {
			out[i] = base + uint64(low[i]) + uint64(high[i])<<8
		}
	default:
		for i := range out {
			out[i] = base + uint64(low[i]) + uint64(middle[i])<<8 + uint64(high[i])<<16
		}
	}
	for ; done < n.planes; done += 2 {
		low, high, shift := plane(done)[:len(out)], plane(done + 1)[:len(out)], uint(8*done)&63
		for i := range out {
			out[i] += (uint64(low[i]) | uint64(high[i])<<8) << shift
		}
	}
	if n.isScaled() {
		divisor := math.Pow10(int(n.scale))
		for i, w := range out {
			out[i] = unscale(w, divisor)
		}
	}
}
