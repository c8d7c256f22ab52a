package bind

import (
	"reflect"

	"github.com/satchel/satchel/formats"
)

// Links gathers a file's links in a first pass over it, so that they load
// together, and hands them out in a second.
type Links struct {
	Linker formats.Linker

	all    []formats.Link
	index  map[linkKey]int
	loaded bool
}

type linkKey struct {
	key string
	as  reflect.Type
}

// Is reports whether t takes a key.
func (l *Links) Is(t reflect.Type) bool {
	return l.Linker.Is != nil && t.Kind() == reflect.Pointer && l.Linker.Is(t)
}

// Inline reports whether t, which takes a key, also takes a value.
func (l *Links) Inline(t reflect.Type) bool { return l.Linker.Inline != nil && l.Linker.Inline(t) }

// Set notes a link, or after Load sets v to its value. The empty key is nil.
func (l *Links) Set(v reflect.Value, key string, where func() string) {
	i, known := l.index[linkKey{key, v.Type()}]
	switch {
	case key == "":
		v.SetZero()
	case known && l.loaded:
		v.Set(reflect.ValueOf(l.all[i].Value))
	case !known:
		if l.index == nil {
			l.index = map[linkKey]int{}
		}
		l.index[linkKey{key, v.Type()}] = len(l.all)
		l.all = append(l.all, formats.Link{Key: key, Type: v.Type(), Where: where()})
	}
}

// Load ends the first pass.
func (l *Links) Load() error {
	if l.loaded = true; len(l.all) == 0 {
		return nil
	}
	return l.Linker.Load(l.all)
}
