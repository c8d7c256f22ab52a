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
	// tagSpelling holds a byte for each float: its count of decimals, or
	// spelledOut. Then comes the text of each that is spelled out, and a comma.
	tagSpelling = 's'
	tagLayout   = 'w' // what lies between the tokens; see layout.go

	spelledOut = 255
)

var (
	le         = binary.LittleEndian
	errDamaged = errors.New("the packed JSON is damaged")
)

// IsPacked reports whether data starts as the packed form does.
func IsPacked(data []byte) bool { return bytes.HasPrefix(data, []byte(magic)) }

// value is a packed JSON value. Its tag is 0 if it was damaged.
type value struct {
	tag      byte
	body     []byte
	spelling []byte // of floats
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
	if v, rest = cutSized(data); v.tag == tagFloat64 {
		var spelling value
		if spelling, rest = cutSized(rest); spelling.tag != tagSpelling || len(spelling.body) < len(v.body)/8 {
			return value{}, nil
		}
		v.spelling = spelling.body
	}
	return v, rest
}

// width is the size of each element of a packed array of numbers, and 0 for any other value.
func (v value) width() int {
	switch v.tag {
	case tagInt32:
		return 4
	case tagInt64, tagFloat64:
		return 8
	}
	return 0
}

func (v value) isScalar() bool { return v.tag == tagLiteral || v.tag == tagString }
func (v value) isNull() bool   { return v.tag == tagLiteral && string(v.body) == "null" }

// length counts an array's elements.
func (v value) length() (n int) {
	if width := v.width(); width > 0 {
		return len(v.body) / width
	}
	for rest := v.body; len(rest) > 0; n++ {
		_, rest = cut(rest)
	}
	return n
}

// sound checks the structure of v and all inside it, so that other code can rely on that.
func (v value) sound(depth int) bool {
	if width := v.width(); width > 0 {
		return len(v.body)%width == 0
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
