// Package typedjson packs JSON files whose first field is "type" into a binary
// form in which arrays of numbers need no parsing. Nothing is lost: the packed
// form decodes as the text does, and unpacks to the same bytes. The layout is
// in docs/assetdb.md.
package typedjson

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
)

const (
	magic   = "\x89STJ"
	version = 1
	// maxDepth is the nesting that encoding/json allows.
	maxDepth = 10000
)

// A value is a tag, then a size and that many bytes.
const (
	tagLiteral = '=' // uvarint size; a number, true, false or null as spelled
	tagString  = '"' // uvarint size; what is between the quotes
	tagArray   = '[' // u64 size, as are all below; values
	tagObject  = '{' // a string and a value for each member
	tagInt32   = 'i'
	tagInt64   = 'l'
	tagFloat64 = 'd' // followed by a tagSpelling
	tagPlanes  = 'p' // stands for a long tagInt64 or tagFloat64; see numbers.go
	// tagSpelling holds a byte for each float: its count of decimals, shortest
	// or spelledOut. Then comes the text of each that is spelled out, and a comma.
	tagSpelling = 's'
	tagLayout   = 'w' // what lies between the tokens; see layout.go
	// tagNumbers is not in files. It is what cut calls any array of numbers, with all its bytes as the body.
	tagNumbers = '#'

	shortest   = 254 // as few decimals as tell it from other floats
	spelledOut = 255
)

var (
	le         = binary.LittleEndian
	errDamaged = errors.New("the packed JSON is damaged")
)

// IsPacked reports whether data starts as the packed form does.
func IsPacked(data []byte) bool { return bytes.HasPrefix(data, []byte(magic)) }

// value is a packed JSON value. Its tag is 0 if it was damaged. It is small enough to stay in registers.
type value struct {
	tag  byte
	body []byte
}

// cutSized splits off a tag and its bytes.
func cutSized(data []byte) (v value, rest []byte) {
	var size uint64
	n := 0
	switch {
	case len(data) < 2:
	case data[0] == tagLiteral || data[0] == tagString:
		size, n = binary.Uvarint(data[1:])
	case len(data) > 8:
		size, n = le.Uint64(data[1:]), 8
	}
	if n <= 0 || size > uint64(len(data)-1-n) {
		return value{}, nil
	}
	return value{tag: data[0], body: data[1+n:][:size]}, data[1+n:][size:]
}

// cut splits off the first value.
func cut(data []byte) (v value, rest []byte) {
	if len(data) < 2 {
		return value{}, nil
	}
	switch tag, size := data[0], int(data[1]); tag {
	case tagLiteral, tagString:
		if size < 0x80 && size <= len(data)-2 { // most values
			return value{tag, data[2 : 2+size]}, data[2+size:]
		}
	case tagInt32, tagInt64, tagFloat64, tagPlanes, tagNumbers:
		var n numbers
		if rest, ok := n.cut(data); ok {
			return value{tagNumbers, data[:len(data)-len(rest)]}, rest
		}
		return value{}, nil
	}
	return cutSized(data)
}

func (v value) isScalar() bool { return v.tag == tagLiteral || v.tag == tagString }
func (v value) isNull() bool   { return v.tag == tagLiteral && string(v.body) == "null" }

// length counts an array's elements.
func (v value) length() (n int) {
	if v.tag == tagNumbers {
		return v.numbers().length
	}
	for rest := v.body; len(rest) > 0; n++ {
		_, rest = cut(rest)
	}
	return n
}

// sound checks the structure of v and all inside it, so that other code can rely on that.
func (v value) sound(depth int) bool {
	if v.tag == tagNumbers {
		return true
	}
	if v.tag != tagArray && v.tag != tagObject || depth > maxDepth {
		return v.isScalar() && (len(v.body) > 0 || v.tag == tagString)
	}
	wantsName := v.tag == tagObject
	for rest := v.body; len(rest) > 0; {
		var inner value
		if inner, rest = cut(rest); !inner.sound(depth+1) || wantsName && (inner.tag != tagString || len(rest) == 0) {
			return false
		}
		wantsName = v.tag == tagObject && !wantsName
	}
	return true
}

// split finds the parts of a packed file, without looking inside them.
func split(packed []byte) (root value, layout []byte, err error) {
	if len(packed) <= len(magic) || !IsPacked(packed) {
		return value{}, nil, errDamaged
	}
	if got := packed[len(magic)]; got != version {
		return value{}, nil, fmt.Errorf("the packed JSON has version %d, and this Satchel reads %d; update Satchel", got, version)
	}
	root, rest := cut(packed[len(magic)+1:])
	gaps, rest := cut(rest)
	if gaps.tag != tagLayout || len(rest) > 0 {
		return value{}, nil, errDamaged
	}
	return root, gaps.body, nil
}

// open is split for a caller that reads it all.
func open(packed []byte) (root value, layout []byte, err error) {
	if root, layout, err = split(packed); err == nil && !root.sound(1) {
		err = errDamaged
	}
	return root, layout, err
}
