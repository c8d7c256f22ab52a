package typedjson

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strconv"
)

// unquoted returns a string's text, which is not nil and may be part of v.
func (v value) unquoted() ([]byte, error) {
	if bytes.IndexByte(v.body, '\\') < 0 {
		return v.body, nil
	}
	var text string
	err := json.Unmarshal(v.compact(), &text)
	return []byte(text), err
}

// eachRawMember calls do with an object's names and values, until it fails.
func (v value) eachRawMember(do func(name, inner value) error) error {
	for rest := v.body; len(rest) > 0; {
		var name, inner value
		name, rest = cut(rest)
		inner, rest = cut(rest)
		if err := do(name, inner); err != nil {
			return err
		}
	}
	return nil
}

// eachMember is eachRawMember with the names unquoted.
func (v value) eachMember(do func(name []byte, inner value) error) error {
	return v.eachRawMember(func(spelled, inner value) error {
		name, err := spelled.unquoted()
		if err != nil {
			return err
		}
		return do(name, inner)
	})
}

// generic returns v as encoding/json fills an empty interface, or false where that fails.
func (v value) generic() (result any, ok bool) {
	switch v.tag {
	case tagString:
		text, err := v.unquoted()
		return string(text), err == nil
	case tagLiteral:
		switch string(v.body) {
		case "null":
			return nil, true
		case "true", "false":
			return v.body[0] == 't', true
		}
		f, err := strconv.ParseFloat(string(v.body), 64)
		return f, err == nil
	case tagObject:
		members := map[string]any{}
		return members, nil == v.eachMember(func(name []byte, inner value) error {
			if members[string(name)], ok = inner.generic(); !ok {
				return errDamaged
			}
			return nil
		})
	}
	list := make([]any, v.length())
	if v.tag != tagArray {
		floats := make([]float64, len(list))
		ok = copyNumbers[float64](reflect.ValueOf(floats), v)
		for i, f := range floats {
			list[i] = f
		}
		return list, ok
	}
	for i, rest := 0, v.body; i < len(list); i++ {
		var inner value
		inner, rest = cut(rest)
		if list[i], ok = inner.generic(); !ok {
			return nil, false
		}
	}
	return list, true
}
