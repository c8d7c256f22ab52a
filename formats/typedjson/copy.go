package typedjson

import (
	"bytes"
	"math"
	"reflect"
	"unsafe"

	"github.com/satchel/satchel/internal/parallel"
)

type number interface {
	int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64 | float32 | float64
}

// copiers fill a slice of each kind from a packed array that is at least as
// long. They report false unless that gives just what parsing the text would.
var copiers = [...]func(to reflect.Value, from value) bool{
	reflect.Int: copyNumbers[int], reflect.Int8: copyNumbers[int8], reflect.Int16: copyNumbers[int16],
	reflect.Int32: copyNumbers[int32], reflect.Int64: copyNumbers[int64],
	reflect.Uint: copyNumbers[uint], reflect.Uint8: copyNumbers[uint8], reflect.Uint16: copyNumbers[uint16],
	reflect.Uint32: copyNumbers[uint32], reflect.Uint64: copyNumbers[uint64],
	reflect.Float32: copyNumbers[float32], reflect.Float64: copyNumbers[float64],
}

// elements views a slice whose element type, named or not, has T's kind.
func elements[T any](slice reflect.Value) []T {
	return unsafe.Slice((*T)(slice.UnsafePointer()), slice.Len())
}

// copyNumbers uses every core for a long array.
func copyNumbers[T number](to reflect.Value, array value) bool {
	const share = 1 << 16
	from := array.numbers()
	all := elements[T](to)
	if len(all) <= share {
		return copyRange(all, &from, 0)
	}
	shared := from // so that a short array's does not escape
	return nil == parallel.For((len(all)+share-1)/share, func(i int) error {
		if !copyRange(all[i*share:min((i+1)*share, len(all))], &shared, i*share) {
			return errDamaged
		}
		return nil
	})
}

// copyRange fills out with from's numbers from the first'th on.
func copyRange[T number](out []T, from *numbers, first int) (ok bool) {
	var run [128]uint64
	var zero T
	toFloat, signed := T(1)/2 != 0, zero-1 < 0
	// Where words need neither converting nor checking, they are made in place.
	inPlace := unsafe.Sizeof(zero) == 8 && signed && (from.isScaled() && toFloat || from.tag != tagFloat64 && !toFloat)
	for ok = true; ok && len(out) > 0; {
		words := run[:min(len(run), len(out))]
		if inPlace {
			words = unsafe.Slice((*uint64)(unsafe.Pointer(&out[0])), len(words))
		}
		from.words(words, first)
		switch {
		case inPlace:
		case from.tag == tagFloat64:
			ok = toFloat && fromFloats(out, words, from.spelling[first:])
		case toFloat:
			for i, w := range words {
				out[i] = T(int64(w))
			}
		default:
			ok = fromIntegers(out, words)
		}
		out, first = out[len(words):], first+len(words)
	}
	return ok
}

func fromIntegers[T number](out []T, words []uint64) bool {
	var lost, signs uint64
	out = out[:len(words)]
	for i, w := range words {
		out[i] = T(w)
		lost, signs = lost|(uint64(T(w))^w), signs|w
	}
	var zero T
	return lost == 0 && (zero-1 < 0 || int64(signs) >= 0)
}

func fromFloats[T number](out []T, words []uint64, spelling []byte) bool {
	narrow := unsafe.Sizeof(T(0)) == 4
	out = out[:len(words)]
	for i, w := range words {
		f := math.Float64frombits(w)
		if out[i] = T(f); narrow && !narrowsSafely(f) && !spellsExactly(f, spelling[i]) || f-f != 0 {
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

// spellsExactly reports whether a float's text has no digit that the float64 lacks.
func spellsExactly(f float64, spelling byte) bool {
	if spelling == spelledOut || math.Abs(f) > 1<<53 {
		return false
	}
	_, fraction, _ := bytes.Cut(appendFloat(nil, f, spelling), []byte("."))
	scaled := math.Ldexp(f, len(fraction)) // each halving adds one decimal
	return scaled == math.Trunc(scaled)
}
