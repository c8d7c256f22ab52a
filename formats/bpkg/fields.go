package bpkg

import (
	"encoding/binary"
	"math"
)

// fields reads the index's numbers and strings. After a fault it is bad, and gives zeros.
type fields struct {
	data []byte
	at   int
	bad  bool
}

func (f *fields) left() int64 { return int64(len(f.data) - f.at) }

// done reports whether everything was read, without fault.
func (f *fields) done() bool { return !f.bad && f.left() == 0 }

func (f *fields) fail() { f.at, f.bad = len(f.data), true }

// number reads a varint of at most limit.
func (f *fields) number(limit int64) int64 {
	v, n := binary.Uvarint(f.data[f.at:])
	if n <= 0 || v > math.MaxInt64 || int64(v) > limit {
		f.fail()
		return 0
	}
	f.at += n
	return int64(v)
}

// near reads a number from 0 to limit that is stored as its distance from base.
func (f *fields) near(base, limit int64) int64 {
	v, n := binary.Varint(f.data[f.at:])
	if n <= 0 || v < -base || v > limit-base {
		f.fail()
		return 0
	}
	f.at += n
	return base + v
}

func (f *fields) take(n int64) []byte {
	if n > f.left() {
		f.fail()
		return nil
	}
	f.at += int(n)
	return f.data[f.at-int(n) : f.at]
}

func (f *fields) bytes() []byte { return f.take(f.number(f.left())) }

func (f *fields) hash() uint64 {
	if b := f.take(8); b != nil {
		return le.Uint64(b)
	}
	return 0
}

func appendNumber[N ~int | ~int64 | ~uint8 | ~uint32](to []byte, n N) []byte {
	return binary.AppendUvarint(to, uint64(n))
}

func appendBytes[S string | []byte](to []byte, s S) []byte {
	return append(appendNumber(to, len(s)), s...)
}

func appendStrings(to []byte, list []string) []byte {
	to = appendNumber(to, len(list))
	for _, s := range list {
		to = appendBytes(to, s)
	}
	return to
}
