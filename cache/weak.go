package cache

import (
	"reflect"
	"unsafe"
	"weak"
)

// Weak is [weak.Pointer] for a pointer that is held in an interface.
type Weak struct {
	target reflect.Type
	to     weak.Pointer[byte]
}

// MakeWeak returns a weak pointer to what pointer points to.
func MakeWeak(pointer any) Weak {
	v := reflect.ValueOf(pointer)
	return Weak{v.Type().Elem(), weak.Make((*byte)(v.UnsafePointer()))}
}

// Value returns the original pointer, or nil once its target has been collected.
func (w Weak) Value() any {
	if p := w.to.Value(); p != nil {
		return reflect.NewAt(w.target, unsafe.Pointer(p)).Interface()
	}
	return nil
}
