package typedjson

import (
	"math"
	"reflect"
	"unsafe"
)

type integer interface {
	int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64
}

// copiers fill a slice of each kind from a packed array that is at least as
// long. They report false unless that gives just what parsing the text would.
var copiers = [...]func(to reflect.Value, from value) bool{
	reflect.Int: copyIntegers[int], reflect.Int8: copyIntegers[int8], reflect.Int16: copyIntegers[int16],
	reflect.Int32: copyIntegers[int32], reflect.Int64: copyIntegers[int64],
	reflect.Uint: copyIntegers[uint], reflect.Uint8: copyIntegers[uint8], reflect.Uint16: copyIntegers[uint16],
	reflect.Uint32: copyIntegers[uint32], reflect.Uint64: copyIntegers[uint64],
	reflect.Float32: copyFloats[float32], reflect.Float64: copyFloats[float64],
}

// elements views a slice whose element type, named or not, has T's kind.
func elements[T any](slice reflect.Value) []T {
	return unsafe.Slice((*T)(slice.UnsafePointer()), slice.Len())
}

func copyIntegers[T integer](to reflect.Value, from value) bool {
	if from.tag == tagFloat64 {
		return false
	}
	out := elements[T](to)
	for i := range out {
		n := from.integer(i)
		if out[i] = T(n); int64(T(n)) != n || T(n) > 0 && n < 0 {
			return false
		}
	}
	return true
}

func copyFloats[T float32 | float64](to reflect.Value, from value) bool {
	out := elements[T](to)
	if from.tag != tagFloat64 {
		for i := range out {
			out[i] = T(from.integer(i))
		}
		return true
	}
	narrow := unsafe.Sizeof(T(0)) == 4
	for i := range out {
		f := from.float(i)
		if out[i] = T(f); narrow && !narrowsSafely(f) && !from.spellsExactly(i) || f-f != 0 {
			return false
		}
	}
	return true
}

// narrowsSafely reports whether float32(f) is also the nearest float32 to any
// text that rounds to f. Rounding twice goes wrong halfway between two of them.
func narrowsSafely(f float64) bool {
	const dropped, smallestNormal = 52 - 23, 0x1p-126
	size := math.Abs(f)
	return math.Float64bits(f)&(1<<dropped-1) != 1<<(dropped-1) && (size >= smallestNormal && size <= math.MaxFloat32 || f == 0)
}

// spellsExactly reports whether the i'th float's text has no digit that the float64 lacks.
func (v *value) spellsExactly(i int) bool {
	scaled := math.Ldexp(v.float(i), int(v.spelling[i])) // each halving adds one decimal
	return v.spelling[i] != spelledOut && scaled == math.Trunc(scaled) && math.Abs(v.float(i)) <= 1<<53
}
