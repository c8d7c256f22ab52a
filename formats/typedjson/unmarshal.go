package typedjson

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/bind"
)

// Unmarshal decodes JSON, as text or packed, into the value that v points to,
// by the rules of [formats.UnmarshalJSON]. Besides, a string fills a pointer
// that the linker claims, at any depth; "" and null make it nil. It keeps no part of data.
func Unmarshal(data []byte, v any, linker formats.Linker, limits formats.Limits) error {
	target := reflect.ValueOf(v)
	if target.Kind() != reflect.Pointer || target.IsNil() {
		return &json.InvalidUnmarshalError{Type: reflect.TypeOf(v)}
	}
	t := target.Type().Elem()
	d := decoder{links: bind.Links{Linker: linker}, plans: map[reflect.Type]*plan{}}
	// A type that decodes itself also fills its own links.
	linked := bind.Reaches(t, d.links.Is) && !implements[json.Unmarshaler](target.Type())
	if !IsPacked(data) {
		if !linked {
			return formats.UnmarshalJSON(data, v)
		}
		var err error
		if data, err = Pack(data); err != nil {
			return err
		}
	}
	root, _, err := open(data)
	if err != nil {
		return err
	}
	p := *d.planFor(t)
	p.custom = p.custom || implements[json.Unmarshaler](target.Type())
	d.scouting = true
	if err := d.decode(root, reflect.New(t).Elem(), &p); err != nil {
		return err
	}
	if d.needsText && !linked {
		if data, err = Unpack(data, limits); err != nil {
			return err
		}
		return formats.UnmarshalJSON(data, v)
	}
	if err := d.links.Load(); err != nil {
		return err
	}
	d.scouting = false
	return d.decode(root, target.Elem(), &p)
}

// decoder fills Go values from packed ones. It handles the common cases itself,
// and hands encoding/json the text of any other value, mistakes included.
type decoder struct {
	links bind.Links
	plans map[reflect.Type]*plan
	trail []step

	// The first pass fills a scratch value, to find the links and set needsText.
	scouting  bool
	needsText bool
}

// step is a member's name, or if that is nil an element's index.
type step struct {
	name  []byte
	index int
}

// where names the value being decoded: "enemies[2].sprite".
func (d *decoder) where() string {
	var path strings.Builder
	for _, s := range d.trail {
		if s.name == nil {
			fmt.Fprintf(&path, "[%d]", s.index)
		} else {
			fmt.Fprintf(&path, ".%s", s.name)
		}
	}
	return strings.TrimPrefix(path.String(), ".")
}

func (d *decoder) fault(err error) error {
	if err == nil || len(d.trail) == 0 {
		return err
	}
	return fmt.Errorf("field %s: %w", d.where(), err)
}

// inside decodes a member or an element.
func (d *decoder) inside(s step, from value, to reflect.Value, p *plan) error {
	d.trail = append(d.trail, s)
	err := d.decode(from, to, p)
	d.trail = d.trail[:len(d.trail)-1]
	return err
}

func (d *decoder) decode(from value, to reflect.Value, p *plan) error {
	switch kind := to.Kind(); {
	case d.scouting && !p.scouted:
		return nil
	case p.link && from.tag == tagString:
		key, err := from.unquoted()
		d.links.Set(to, string(key), d.where)
		return d.fault(err)
	case p.link && !from.isNull() && !d.links.Inline(to.Type()):
		return d.fault(fmt.Errorf("a %v takes a key, in quotes", to.Type()))
	case p.custom && to.CanInterface():
		d.needsText = d.needsText || !from.isScalar()
	case from.isNull():
		if to.CanSet() && (kind == reflect.Pointer || kind == reflect.Map || kind == reflect.Slice) {
			to.SetZero()
		}
		if kind != reflect.Interface {
			return nil
		}
	case kind == reflect.Pointer:
		if to.IsNil() {
			to.Set(reflect.New(to.Type().Elem()))
		}
		return d.decode(from, to.Elem(), d.elemOf(p, to))
	case kind == reflect.Interface && to.NumMethod() == 0 && to.IsNil():
		if v, ok := from.generic(); ok {
			to.Set(reflect.ValueOf(v))
			return nil
		}
	case kind == reflect.Struct:
		return d.fillStruct(from, to, p)
	case kind == reflect.Map && from.tag == tagObject && len(from.body) > 0:
		return d.fillMap(from, to, p)
	case (kind == reflect.Slice || kind == reflect.Array) && from.tag != tagObject && !from.isScalar():
		return d.fillArray(from, to, p)
	case setScalar(from, to):
		return nil
	}
	return d.fromText(from, to)
}

func (d *decoder) fromText(from value, to reflect.Value) error {
	if d.scouting {
		return nil
	}
	return d.fault(json.Unmarshal(from.compact(), to.Addr().Interface()))
}

func (d *decoder) fillStruct(from value, to reflect.Value, p *plan) error {
	if from.tag != tagObject {
		return d.fault(fmt.Errorf("a %v needs an object, not %.40s", to.Type(), from.compact()))
	}
	return from.eachMember(func(name []byte, inner value) error {
		m := d.member(p, to, name)
		if m == nil {
			return nil
		}
		field, err := m.In(to)
		if err == nil && !m.Quoted {
			return d.inside(step{name: name}, inner, field, m.plan)
		}
		if err == nil && !d.scouting {
			err = setQuoted(inner, field)
		}
		if err != nil {
			d.trail = append(d.trail, step{name: name})
		}
		return d.fault(err)
	})
}

// setQuoted decodes a field that has the "string" option.
func setQuoted(from value, to reflect.Value) error {
	holder := reflect.New(reflect.StructOf([]reflect.StructField{{Name: "V", Type: to.Type(), Tag: `json:",string"`}}))
	holder.Elem().Field(0).Set(to)
	err := json.Unmarshal(fmt.Appendf(nil, `{"V":%s}`, from.compact()), holder.Interface())
	to.Set(holder.Elem().Field(0))
	return err
}

func (d *decoder) fillMap(from value, to reflect.Value, p *plan) error {
	t := to.Type()
	if to.IsNil() {
		to.Set(reflect.MakeMap(t))
	}
	key, elem, keyPlan := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem(), d.planFor(t.Key())
	return from.eachRawMember(func(spelled, inner value) error {
		name, err := spelled.unquoted()
		if err != nil {
			return d.fault(err)
		}
		elem.SetZero()
		if err := d.inside(step{name: name}, inner, elem, d.elemOf(p, to)); err != nil || d.scouting {
			return err
		}
		if keyPlan.custom || !setKey(name, key) {
			lone := reflect.New(reflect.MapOf(t.Key(), reflect.TypeFor[bool]()))
			if err := json.Unmarshal(fmt.Appendf(nil, "{%s:true}", spelled.compact()), lone.Interface()); err != nil {
				return d.fault(err)
			}
			key.Set(lone.Elem().MapKeys()[0])
		}
		to.SetMapIndex(key, elem)
		return nil
	})
}

func setKey(name []byte, to reflect.Value) bool {
	if to.Kind() == reflect.String {
		to.SetString(string(name))
		return true
	}
	return setInteger(name, to)
}

func (d *decoder) fillArray(from value, to reflect.Value, p *plan) error {
	n, elem := from.length(), d.elemOf(p, to)
	var copier func(reflect.Value, value) bool
	if kind := to.Type().Elem().Kind(); int(kind) < len(copiers) && !elem.custom {
		copier = copiers[kind]
	}
	if from.tag == tagNumbers && copier == nil {
		return d.fromText(from, to)
	}
	// Like encoding/json, this decodes into the elements that are there already.
	switch {
	case to.Kind() == reflect.Array:
		n = min(n, to.Len())
		if n < to.Len() {
			to.Slice(n, to.Len()).Clear()
		}
	case n == 0 || n >= fewestInPlanes && to.Cap() == 0: // unlike Grow, this leaves fresh pages for every core to fault in
		to.Set(reflect.MakeSlice(to.Type(), n, n))
	default:
		to.Grow(max(n-to.Len(), 0))
		to.SetLen(n)
	}
	if from.tag == tagNumbers {
		if copier(to.Slice(0, n), from) {
			return nil
		}
		return d.fromText(from, to)
	}
	for i, rest := 0, from.body; i < n; i++ {
		var inner value
		inner, rest = cut(rest)
		if err := d.inside(step{index: i}, inner, to.Index(i), elem); err != nil {
			return err
		}
	}
	return nil
}

// setScalar reports false, leaving to alone, for anything but a plain match.
func setScalar(from value, to reflect.Value) bool {
	switch kind := to.Kind(); {
	case from.tag == tagString && kind == reflect.String:
		text, err := from.unquoted()
		if err == nil {
			to.SetString(string(text))
		}
		return err == nil
	case from.tag != tagLiteral:
		return false
	case kind == reflect.Bool && (string(from.body) == "true" || string(from.body) == "false"):
		to.SetBool(from.body[0] == 't')
		return true
	case to.CanFloat():
		f, err := strconv.ParseFloat(string(from.body), to.Type().Bits())
		if err == nil {
			to.SetFloat(f)
		}
		return err == nil
	}
	return setInteger(from.body, to)
}

func setInteger(text []byte, to reflect.Value) bool {
	switch n, ok := parseInt(text); {
	case ok && to.CanInt() && !to.OverflowInt(n):
		to.SetInt(n)
	case ok && to.CanUint() && text[0] != '-' && !to.OverflowUint(uint64(n)):
		to.SetUint(uint64(n))
	default:
		return false
	}
	return true
}
