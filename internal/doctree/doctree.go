// Package doctree reads JSON and XML into one kind of tree, in the file's
// order, so that a format with both spellings needs one reader, and its errors
// can give the line.
package doctree

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Kind is what a [Node] is.
type Kind uint8

// The kinds of node. An XML attribute is a String.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
	Element
)

// Node is a JSON value, or an XML element or attribute. Its strings share the
// memory of the whole file. Its methods take a nil Node as one that is absent.
type Node struct {
	Name string
	// Text is a scalar's value, an element's character data, or what lies between an array's brackets.
	Text string
	Kind Kind

	offset   uint32
	children []Node
}

// Children returns an object's members, an array's items, or an element's attributes and then its elements.
func (n *Node) Children() []Node {
	if n == nil {
		return nil
	}
	if n.Kind == Array && n.children == nil {
		return n.flatItems()
	}
	return n.children
}

// Get returns the first child with the given name that is not null, or nil.
func (n *Node) Get(name string) *Node {
	if n == nil {
		return nil
	}
	for i := range n.children {
		if child := &n.children[i]; child.Name == name && child.Kind != Null {
			return child
		}
	}
	return nil
}

// Is reports whether n is there and of the given kind.
func (n *Node) Is(k Kind) bool { return n != nil && n.Kind == k }

// Doc is a parsed file. Its methods convert values, and remember the first that did not fit.
type Doc struct {
	Root *Node
	Err  error

	text    string
	builder *builder
}

// Fail sets Err, unless it is set, to an error with n's line.
func (d *Doc) Fail(n *Node, format string, args ...any) {
	if d.Err != nil {
		return
	}
	if d.Err = fmt.Errorf(format, args...); n != nil {
		d.Err = atOffset(d.text, int(n.offset), d.Err)
	}
}

func atOffset(text string, offset int, err error) error {
	return fmt.Errorf("line %d: %w", 1+strings.Count(text[:offset], "\n"), err)
}

// Want fails, saying what n should have been.
func (d *Doc) Want(n *Node, what string) {
	name := "the value"
	if n.Name != "" {
		name = strconv.Quote(n.Name)
	}
	if n.Kind >= Array {
		d.Fail(n, "%s must be %s", name, what)
	} else {
		d.Fail(n, "%s must be %s, not %.40q", name, what, n.Text)
	}
}

// String returns a copy of a scalar's text, or "" for nil.
func (d *Doc) String(n *Node) string {
	if n == nil {
		return ""
	}
	if n.Kind == Array || n.Kind == Object {
		d.Want(n, "a string")
		return ""
	}
	return strings.Clone(n.Text)
}

// Float returns a finite number, which may be in quotes, or absent for nil.
func (d *Doc) Float(n *Node, absent float64) float64 {
	if n == nil {
		return absent
	}
	if whole, err := strconv.Atoi(n.Text); err == nil && n.Kind < Array {
		return float64(whole)
	}
	v, err := strconv.ParseFloat(strings.TrimSpace(n.Text), 64)
	if err != nil || n.Kind >= Array || math.IsNaN(v) || math.IsInf(v, 0) {
		d.Want(n, "a number")
		return absent
	}
	return v
}

// Int returns a whole number, or 0 for nil. Two of them can be added without overflow.
func (d *Doc) Int(n *Node) int {
	v := d.Float(n, 0)
	if v != math.Trunc(v) || math.Abs(v) >= 1<<30 {
		d.Want(n, "a whole number of at most 30 bits")
		return 0
	}
	return int(v)
}

// Bool takes true, false, 1 and 0, and returns absent for nil.
func (d *Doc) Bool(n *Node, absent bool) bool {
	if n == nil {
		return absent
	}
	v, err := strconv.ParseBool(n.Text)
	if err != nil {
		d.Want(n, "true or false")
	}
	return v
}

// Members returns the children of n, which must be nil or of kind Array or Object as given.
func (d *Doc) Members(n *Node, k Kind) []Node {
	if n != nil && n.Kind != k {
		d.Want(n, map[Kind]string{Array: "an array", Object: "an object"}[k])
		return nil
	}
	return n.Children()
}
