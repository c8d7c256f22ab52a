package typedjson

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/satchel/satchel/formats"
)

var dependencyFields sync.Map // from a type name to its []string

// Register says which fields name other files in JSON of one type. A field is
// a path such as "enemies.sprite", in any letter case. It goes through arrays
// by itself, and through every member of an object by "*".
func Register(typeName string, fields ...string) {
	dependencyFields.Store(typeName, slices.Clone(fields))
}

// References returns the strings in the fields registered for a file's type. The file may be packed.
func References(data []byte, _ formats.Limits) (refs []string, err error) {
	registered, _ := dependencyFields.Load(TypeName(data))
	fields, _ := registered.([]string)
	if len(fields) == 0 {
		return nil, nil
	}
	if !IsPacked(data) {
		if data, err = Pack(data); err != nil {
			return nil, err
		}
	}
	root, _, err := open(data)
	for i := 0; i < len(fields) && err == nil; i++ {
		err = root.collect(strings.Split(fields[i], "."), &refs)
	}
	return refs, err
}

func (v value) collect(path []string, refs *[]string) (err error) {
	switch {
	case v.tag == tagString && len(path) == 0 && len(v.body) > 0:
		ref, err := v.unquoted()
		*refs = append(*refs, string(ref))
		return err
	case v.tag == tagObject && len(path) > 0:
		return v.eachMember(func(name []byte, inner value) error {
			if path[0] != "*" && !bytes.EqualFold(name, []byte(path[0])) {
				return nil
			}
			return inner.collect(path[1:], refs)
		})
	case v.tag == tagArray:
		for rest := v.body; len(rest) > 0 && err == nil; {
			var inner value
			inner, rest = cut(rest)
			err = inner.collect(path, refs)
		}
	}
	return err
}
