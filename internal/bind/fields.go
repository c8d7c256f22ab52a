// Package bind holds the reflection that decoders of data files share: which
// field a name means, which pointers are links, and how much memory a value holds.
package bind

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/satchel/satchel/internal/sorting"
)

// Field is a struct's field, or one promoted from an embedded struct.
type Field struct {
	Name   string
	Type   reflect.Type
	Tag    reflect.StructTag
	Quoted bool // has the "string" option

	index  []int
	tagged bool
}

// In returns the field of the struct v, allocating embedded pointers on the way.
func (f *Field) In(v reflect.Value) (reflect.Value, error) {
	for i, at := range f.index {
		v = v.Field(at)
		if v.Kind() != reflect.Pointer || !v.IsNil() {
			if i < len(f.index)-1 {
				v = reflect.Indirect(v)
			}
			continue
		}
		if !v.CanSet() {
			return v, fmt.Errorf("cannot set the embedded pointer to unexported %v", v.Type().Elem())
		}
		if i < len(f.index)-1 {
			v.Set(reflect.New(v.Type().Elem()))
			v = v.Elem()
		}
	}
	return v, nil
}

type fieldsKey struct {
	owner reflect.Type
	tag   string
}

var fieldsCache, reachableCache sync.Map

// Fields lists a struct's fields in order, named and hidden by the rules of
// encoding/json. A tag with the given key counts before a "json" tag. The slice is shared.
func Fields(t reflect.Type, tag string) []Field {
	if fields, ok := fieldsCache.Load(fieldsKey{t, tag}); ok {
		return fields.([]Field)
	}
	all := candidates(t, tag)
	rank := func(f Field) int {
		if f.tagged {
			return 2 * len(f.index)
		}
		return 2*len(f.index) + 1
	}
	sorting.Stable(all, func(a, b Field) int { return cmp.Or(strings.Compare(a.Name, b.Name), rank(a)-rank(b)) })
	var fields []Field
	for i, f := range all {
		hidden := i > 0 && all[i-1].Name == f.Name
		tied := i+1 < len(all) && all[i+1].Name == f.Name && rank(all[i+1]) == rank(f)
		if !hidden && !tied {
			fields = append(fields, f)
		}
	}
	sorting.Sort(fields, func(a, b Field) int { return slices.Compare(a.index, b.index) })
	fieldsCache.Store(fieldsKey{t, tag}, fields)
	return fields
}

// candidates lists fields breadth first. Those of a struct that is embedded
// twice at one depth are listed twice, so that they tie.
func candidates(t reflect.Type, tagKey string) []Field {
	var all []Field
	depthOf := map[reflect.Type]int{}
	for queue := []Field{{Type: t}}; len(queue) > 0; queue = queue[1:] {
		owner := queue[0]
		depth, repeated := depthOf[owner.Type]
		if repeated && depth < len(owner.index) {
			continue
		}
		depthOf[owner.Type] = len(owner.index)
		for sf := range owner.Type.Fields() {
			tag := cmp.Or(sf.Tag.Get(tagKey), sf.Tag.Get("json"))
			name, options, _ := strings.Cut(tag, ",")
			if sf.Tag.Get("json") == tag && strings.ContainsFunc(name, forbiddenInTag) {
				name = ""
			}
			target := sf.Type
			if target.Kind() == reflect.Pointer && target.Name() == "" {
				target = target.Elem()
			}
			embedded := sf.Anonymous && target.Kind() == reflect.Struct
			index := slices.Concat(owner.index, sf.Index)
			switch {
			case tag == "-" || !sf.IsExported() && !embedded:
			case name != "" || !embedded:
				all = append(all, Field{
					Name: cmp.Or(name, sf.Name), Type: sf.Type, Tag: sf.Tag, index: index, tagged: name != "",
					Quoted: slices.Contains(strings.Split(options, ","), "string") && (target.Kind() <= reflect.Float64 || target.Kind() == reflect.String),
				})
			case !repeated:
				queue = append(queue, Field{Type: target, index: index})
			}
		}
	}
	return all
}

func forbiddenInTag(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && (r < ' ' || r > '~' || strings.ContainsRune("\"'\\`", r))
}

// Reaches reports whether is holds for t, or for any type that a file can fill inside it.
func Reaches(t reflect.Type, is func(reflect.Type) bool) bool {
	if types, ok := reachableCache.Load(t); ok {
		return slices.ContainsFunc(types.([]reflect.Type), is)
	}
	types := []reflect.Type{t}
	add := func(inner reflect.Type) {
		if !slices.Contains(types, inner) {
			types = append(types, inner)
		}
	}
	for i := 0; i < len(types); i++ {
		switch outer := types[i]; outer.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
			add(outer.Elem())
		case reflect.Struct:
			for f := range outer.Fields() {
				if f.IsExported() || f.Anonymous {
					add(f.Type)
				}
			}
		}
	}
	reachableCache.Store(t, types)
	return slices.ContainsFunc(types, is)
}
