package gltf

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// The component types, which have OpenGL's numbers.
const (
	signedByte    = 5120
	unsignedByte  = 5121
	signedShort   = 5122
	unsignedShort = 5123
	unsignedInt   = 5125
	float         = 5126
)

var (
	componentSizes = map[integer]integer{signedByte: 1, unsignedByte: 1, signedShort: 2, unsignedShort: 2, unsignedInt: 4, float: 4}
	// fullScale is the value that stands for 1 in a normalized accessor.
	fullScale = map[integer]float32{signedByte: 127, unsignedByte: 255, signedShort: 32767, unsignedShort: 65535}
	widths    = map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
)

type number interface{ float32 | uint32 }

// width returns how many numbers each of an accessor's elements has, which must be one of those allowed.
func (f *File) width(i integer, allowed ...int) (int, error) {
	a, err := item(f.doc.Accessors, i, "accessor")
	if err != nil {
		return 0, err
	}
	if !slices.Contains(allowed, widths[a.Type]) {
		return 0, fmt.Errorf("accessor %d has the wrong type, %q", i, a.Type)
	}
	return widths[a.Type], nil
}

// numbers decodes an accessor whose elements have the given width.
func numbers[T number](f *File, i integer, width int) ([]T, error) {
	if _, err := f.width(i, width); err != nil {
		return nil, err
	}
	a := &f.doc.Accessors[i]
	values, err := decodeAccessor[T](f, a, width)
	if err != nil {
		return nil, fmt.Errorf("accessor %d: %w", i, err)
	}
	if floats, ok := any(values).([]float32); ok && a.Normalized && fullScale[a.ComponentType] != 0 {
		scale := fullScale[a.ComponentType]
		for k, v := range floats {
			floats[k] = max(v/scale, -1)
		}
	}
	return values, nil
}

// asVectors returns the same memory, grouped.
func asVectors[V [2]float32 | [3]float32 | [4]float32 | [16]float32](values []float32) []V {
	var v V
	return unsafe.Slice((*V)(unsafe.Pointer(unsafe.SliceData(values))), len(values)/len(v))
}

func decodeAccessor[T number](f *File, a *accessor, width int) ([]T, error) {
	values, err := decodeSpan[T](f, a.span, a.Count, width)
	if err != nil || a.Sparse == nil {
		return values, err
	}
	places, err := decodeSpan[uint32](f, a.Sparse.Indices, a.Sparse.Count, 1)
	if err != nil {
		return nil, err
	}
	changed := a.Sparse.Values
	changed.ComponentType = a.ComponentType
	changes, err := decodeSpan[T](f, changed, a.Sparse.Count, width)
	if err != nil {
		return nil, err
	}
	for k, place := range places {
		if integer(place) >= a.Count {
			return nil, fmt.Errorf("sparse index %d is past its %d elements", place, a.Count)
		}
		copy(values[int(place)*width:], changes[k*width:][:width])
	}
	return values, nil
}

// decodeSpan reads count elements, which are zeros if there is no buffer view.
func decodeSpan[T number](f *File, s span, count integer, width int) ([]T, error) {
	size := componentSizes[s.ComponentType] * integer(width)
	if size == 0 {
		return nil, fmt.Errorf("%d is not a component type", s.ComponentType)
	}
	if err := f.spend(4 * int64(count) * int64(width)); err != nil {
		return nil, err
	}
	if s.BufferView == nil || count == 0 {
		return make([]T, int(count)*width), nil
	}
	data, stride, err := f.view(*s.BufferView)
	if err != nil {
		return nil, err
	}
	if stride == 0 {
		stride = size
	}
	if stride < size || s.ByteOffset+(count-1)*stride+size > integer(len(data)) {
		return nil, fmt.Errorf("%d elements do not fit in buffer view %d", count, *s.BufferView)
	}
	values := make([]T, int(count)*width)
	data = data[s.ByteOffset:]
	if stride == size {
		convert(values, data, s.ComponentType)
		return values, nil
	}
	for i := range int(count) {
		convert(values[i*width:][:width], data[i*int(stride):], s.ComponentType)
	}
	return values, nil
}

func convert[T number](values []T, data []byte, componentType integer) {
	le := binary.LittleEndian
	_, isFloat := any(T(0)).(float32)
	if (isFloat && componentType == float || !isFloat && componentType == unsignedInt) && !cpu.IsBigEndian {
		copy(unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), 4*len(values)), data)
		return
	}
	for k := range values {
		switch componentType {
		case float:
			values[k] = T(math.Float32frombits(le.Uint32(data[4*k:])))
		case unsignedInt:
			values[k] = T(le.Uint32(data[4*k:]))
		case unsignedShort:
			values[k] = T(le.Uint16(data[2*k:]))
		case signedShort:
			values[k] = T(int16(le.Uint16(data[2*k:])))
		case unsignedByte:
			values[k] = T(data[k])
		case signedByte:
			values[k] = T(int8(data[k]))
		}
	}
}

var errNotFinite = errors.New("a value is not a finite number")

func finite(values ...float32) bool {
	for _, v := range values {
		if v*0 != 0 {
			return false
		}
	}
	return true
}
