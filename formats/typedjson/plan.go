package typedjson

import (
	"bytes"
	"encoding"
	"encoding/json"
	"reflect"
	"time"

	"github.com/satchel/satchel/internal/bind"
)

// plan is what the decoder has worked out about one Go type.
type plan struct {
	link   bool // takes a key
	custom bool // decodes itself
	// scouted says that the first pass has to look inside: there may be a link,
	// or an Unmarshaler that could tell packed white space from the file's.
	scouted bool

	elem   *plan
	fields []member
	byName map[string]*member
}

type member struct {
	*bind.Field
	name []byte
	plan *plan
}

func implements[I any](t reflect.Type) bool {
	// encoding/json takes a value's address only if its type has a name.
	if t.Kind() != reflect.Pointer && t.Name() != "" {
		t = reflect.PointerTo(t)
	}
	return t.Kind() == reflect.Pointer && t.Implements(reflect.TypeFor[I]())
}

func seesWhiteSpace(t reflect.Type) bool {
	return t != reflect.TypeFor[time.Time]() && implements[json.Unmarshaler](t)
}

func (d *decoder) planFor(t reflect.Type) *plan {
	if p := d.plans[t]; p != nil {
		return p
	}
	p := &plan{
		link:    d.links.Is(t),
		custom:  implements[json.Unmarshaler](t) || implements[encoding.TextUnmarshaler](t) || t == reflect.TypeFor[json.Number](),
		scouted: bind.Reaches(t, d.links.Is) || bind.Reaches(t, seesWhiteSpace),
	}
	d.plans[t] = p
	return p
}

// elemOf is worked out on first use, since types may be recursive.
func (d *decoder) elemOf(p *plan, v reflect.Value) *plan {
	if p.elem == nil {
		p.elem = d.planFor(v.Type().Elem())
	}
	return p.elem
}

// member returns the field of a struct that a name means, or nil.
func (d *decoder) member(p *plan, v reflect.Value, name []byte) *member {
	if p.byName == nil {
		fields := bind.Fields(v.Type(), "json")
		p.fields, p.byName = make([]member, len(fields)), make(map[string]*member, len(fields))
		for i := range fields {
			p.fields[i] = member{&fields[i], []byte(fields[i].Name), d.planFor(fields[i].Type)}
			p.byName[fields[i].Name] = &p.fields[i]
		}
	}
	m, known := p.byName[string(name)]
	if !known {
		for i := 0; i < len(p.fields) && m == nil; i++ {
			if bytes.EqualFold(p.fields[i].name, name) {
				m = &p.fields[i]
			}
		}
		p.byName[string(name)] = m
	}
	return m
}
