// Package inflate decompresses DEFLATE (RFC 1951) from one slice to another.
// Knowing the size of the result, it needs no window and no reader, and so is
// about 1.7 times as fast on sprites as klauspost/compress/flate.
package inflate

import (
	"encoding/binary"
	"errors"
	"sync"
)

const (
	// Slack is the spare capacity that both slices need, so that the inner loop can work in whole words.
	Slack = 288
	// MaxRatio is the most bytes that one byte can inflate to.
	MaxRatio = 1032
)

var (
	errCorrupt = errors.New("the compressed data is damaged")
	errShort   = errors.New("the compressed data ends early")
)

type decoder struct {
	src  []byte // with Slack
	pos  int    // of the next byte to enter bits
	bits uint64
	n    uint // how many of bits are valid

	dst []byte // with Slack
	out int

	codes [2]code // letters and distances
}

var decoders = sync.Pool{New: func() any { return new(decoder) }}

// Fill fills dst from the start of the stream in src, and ignores the rest of the stream.
func Fill(dst, src []byte) error {
	d := decoders.Get().(*decoder)
	defer decoders.Put(d)
	d.src, d.dst = src[:len(src)+Slack], dst[:len(dst)+Slack]
	d.pos, d.bits, d.n, d.out = 0, 0, 0, 0
	var err error
	for last := false; err == nil && !last && d.out < len(dst); {
		last = d.take(1) == 1
		if err = d.block(); d.overrun() {
			err = errShort
		}
	}
	if err == nil && d.out < len(dst) {
		err = errShort
	}
	d.src, d.dst = nil, nil
	return err
}

func (d *decoder) overrun() bool { return d.pos-int(d.n/8) > len(d.src)-Slack }

// peek returns at least the next 56 bits. Past the end of the input they are arbitrary.
func (d *decoder) peek() uint64 {
	d.bits |= binary.LittleEndian.Uint64(d.src[min(d.pos, len(d.src)-8):]) << (d.n & 63)
	d.pos += int(63-d.n) / 8
	d.n |= 56
	return d.bits
}

func (d *decoder) take(n uint) int {
	v := d.peek() & (1<<n - 1)
	d.bits, d.n = d.bits>>n, d.n-n
	return int(v)
}

func (d *decoder) block() error {
	switch d.take(2) {
	case 0:
		return d.stored()
	case 1:
		return d.compressed(fixedCodes())
	case 2:
		if d.readCodes() {
			return d.compressed(&d.codes)
		}
	}
	return errCorrupt
}

func (d *decoder) stored() error {
	d.take(d.n % 8)
	size := d.take(16)
	if d.take(16) != size^0xffff {
		return errCorrupt
	}
	size = min(size, len(d.dst)-Slack-d.out)
	start := d.pos - int(d.n/8)
	if d.pos, d.bits, d.n = start+size, 0, 0; d.overrun() {
		return errShort
	}
	d.out += copy(d.dst[d.out:], d.src[start:d.pos])
	return nil
}

// readCodes reads a block's own codes, whose lengths are themselves coded.
func (d *decoder) readCodes() bool {
	numLetters, numDistances, numLengths := d.take(5)+257, d.take(5)+1, d.take(4)+4
	var header [19]byte
	for _, i := range []byte{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}[:numLengths] {
		header[i] = byte(d.take(3))
	}
	if !d.codes[0].build(header[:], letters[:]) {
		return false
	}
	lengths := make([]byte, 0, len(letters)+len(distances))
	for len(lengths) < numLetters+numDistances {
		s := d.codes[0].short(d.peek())
		d.bits, d.n = d.bits>>s.codeBits(), d.n-s.codeBits()
		length, times := byte(s.value()), 1
		switch {
		case s == 0 || length == 16 && len(lengths) == 0:
			return false
		case length == 16:
			length, times = lengths[len(lengths)-1], 3+d.take(2)
		case length == 17:
			length, times = 0, 3+d.take(3)
		case length == 18:
			length, times = 0, 11+d.take(7)
		}
		for range times {
			lengths = append(lengths, length)
		}
	}
	return len(lengths) == numLetters+numDistances &&
		d.codes[0].build(lengths[:numLetters], letters[:]) && d.codes[1].build(lengths[numLetters:], distances[:])
}

// compressed decodes to the end of a block or of dst. It keeps the decoder's
// state in local variables, which can live in registers.
func (d *decoder) compressed(codes *[2]code) (err error) {
	src, pos, bits, n, dst, out := d.src, d.pos, d.bits, d.n, d.dst, d.out
	for out < len(dst)-Slack && pos < len(src)-8 {
		// This is peek. A length and a distance take at most 48 bits.
		bits |= word(src, pos) << (n & 63)
		pos += int(63-n) >> 3
		n |= 56

		s := codes[0].short(bits)
		if s&literal != 0 {
			for s&literal != 0 && n >= tableBits {
				dst[out] = byte(s.value())
				out++
				bits, n = bits>>s.codeBits(), n-s.codeBits()
				s = codes[0].short(bits)
			}
			continue
		}
		if s == 0 {
			s = codes[0].long(bits)
		}
		bits, n = bits>>s.codeBits(), n-s.codeBits()
		if s&span == 0 {
			if s&literal != 0 {
				dst[out] = byte(s.value())
				out++
				continue
			}
			if s&endOfBlock == 0 {
				err = errCorrupt
			}
			break
		}
		length := s.value() + int(bits&(1<<s.extraBits()-1))
		bits, n = bits>>s.extraBits(), n-s.extraBits()

		if s = codes[1].short(bits); s == 0 {
			s = codes[1].long(bits)
		}
		bits, n = bits>>s.codeBits(), n-s.codeBits()
		distance := s.value() + int(bits&(1<<s.extraBits()-1))
		bits, n = bits>>s.extraBits(), n-s.extraBits()
		if distance == 0 || distance > out {
			err = errCorrupt
			break
		}

		to, end := out, out+length
		out = end
		if distance >= 8 {
			for ; to < end; to += 8 {
				putWord(dst, to, word(dst, to-distance))
			}
			continue
		}
		p := &periods[distance]
		pattern := (word(dst, to-distance) & p.mask) * p.repeat
		for ; to < end; to += p.step {
			putWord(dst, to, pattern)
		}
	}
	d.pos, d.bits, d.n, d.out = pos, bits, n, out
	return err
}

// periods says how to fill a word with a pattern of 1 to 7 bytes, and how many of its bytes are whole patterns.
var periods = func() (p [8]struct {
	mask, repeat uint64
	step         int
}) {
	for size := 1; size < 8; size++ {
		p[size].mask, p[size].step = 1<<(8*size)-1, 8-8%size
		for i := 0; i < 8; i += size {
			p[size].repeat |= 1 << (8 * i)
		}
	}
	return p
}()

func word(b []byte, i int) uint64       { return binary.LittleEndian.Uint64(b[i : i+8 : i+8]) }
func putWord(b []byte, i int, v uint64) { binary.LittleEndian.PutUint64(b[i:i+8:i+8], v) }
