package bind

import (
	"reflect"
	"unsafe"
)

// samples is how many elements stand for a longer slice or map.
const samples = 32

// Size estimates the memory that the pointer v holds, leaving out what it
// reaches through pointers for which skip is true.
func Size(v any, skip func(reflect.Type) bool) int64 {
	s := sizer{skip: skip, seen: map[unsafe.Pointer]bool{}}
	root := reflect.ValueOf(v).Elem()
	return int64(root.Type().Size()) + s.beyond(root)
}

type sizer struct {
	skip func(reflect.Type) bool
	seen map[unsafe.Pointer]bool // an Unmarshaler may have built cycles
}

func (s *sizer) isNew(v reflect.Value) bool {
	if v.IsNil() || s.seen[v.UnsafePointer()] {
		return false
	}
	s.seen[v.UnsafePointer()] = true
	return true
}

// beyond counts what v points to, and not v itself.
func (s *sizer) beyond(v reflect.Value) (bytes int64) {
	switch v.Kind() {
	case reflect.String:
		return int64(v.Len())
	case reflect.Interface, reflect.Pointer:
		if v.IsNil() || v.Kind() == reflect.Pointer && (s.skip(v.Type()) || !s.isNew(v)) {
			return 0
		}
		return int64(v.Elem().Type().Size()) + s.beyond(v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			bytes += s.beyond(v.Field(i))
		}
	case reflect.Array:
		return s.elements(v)
	case reflect.Slice:
		if s.isNew(v) {
			return int64(v.Cap())*int64(v.Type().Elem().Size()) + s.elements(v)
		}
	case reflect.Map:
		if s.isNew(v) {
			return s.entries(v)
		}
	}
	return bytes
}

func (s *sizer) elements(v reflect.Value) (bytes int64) {
	n := min(v.Len(), samples)
	if n == 0 || v.Type().Elem().Kind() <= reflect.Complex128 {
		return 0
	}
	for i := range n {
		bytes += s.beyond(v.Index(i * (v.Len() / n)))
	}
	return bytes * int64(v.Len()) / int64(n)
}

func (s *sizer) entries(v reflect.Value) (bytes int64) {
	n := int64(0)
	for entry := v.MapRange(); n < samples && entry.Next(); n++ {
		bytes += s.beyond(entry.Key()) + s.beyond(entry.Value())
	}
	const header, fewestSlots = 48, 8
	slots := max(int64(v.Len())*3/2, fewestSlots) // tables are about two thirds full
	return header + slots*int64(v.Type().Key().Size()+v.Type().Elem().Size()+1) + bytes*int64(v.Len())/max(n, 1)
}
