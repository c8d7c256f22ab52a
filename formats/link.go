package formats

import "reflect"

// Linker lets a data file fill Go pointers by naming other files. The zero Linker links nothing.
type Linker struct {
	// Is reports whether a pointer type takes a key in the file.
	Is func(pointer reflect.Type) bool
	// Inline reports whether the file may also spell such a value out in place. It may be nil.
	Inline func(pointer reflect.Type) bool
	// Load sets the Value of each link. It gets each key and type once.
	Load func(links []Link) error
}

// Link is a key in a data file, where a pointer is wanted.
type Link struct {
	Key   string
	Type  reflect.Type
	Where string // the field or cell, for messages
	Value any
}
