package tiled

import (
	"image/color"
	"math"
	"strconv"
	"strings"

	"github.com/satchel/satchel/internal/doctree"
)

// properties reads the custom properties of owner, and counts their memory.
func (r *reader) properties(owner *doctree.Node) Properties {
	p := r.members(owner)
	const tableBytes, entryBytes = 320, 64
	if p != nil {
		r.charge(owner, tableBytes+entryBytes*int64(len(p)))
	}
	return p
}

func (r *reader) members(owner *doctree.Node) Properties {
	holder := owner.Get("properties")
	switch {
	case holder == nil:
		return nil
	case holder.Kind == doctree.Object:
		return r.propertyObject(holder, owner.Get("propertytypes"))
	case holder.Kind != doctree.Element:
		holder = owner
	}
	p := Properties{}
	for _, n := range r.list(holder, "properties", "property") {
		p[r.String(n.Get("name"))] = r.property(n)
	}
	return p
}

// propertyObject reads JSON from before Tiled 1.2, which has values in one object and types in another.
func (r *reader) propertyObject(values, types *doctree.Node) Properties {
	typeOf := map[string]string{}
	for _, t := range types.Children() {
		typeOf[t.Name] = t.Text
	}
	p := Properties{}
	for _, n := range r.Members(values, doctree.Object) {
		p[strings.Clone(n.Name)] = r.value(typeOf[n.Name], &n)
	}
	return p
}

// property reads a property, or an item of a list.
func (r *reader) property(n *doctree.Node) any {
	kind, value := r.String(n.Get("type")), n.Get("value")
	switch {
	case kind == "list":
		list := []any{}
		for _, item := range r.list(n, "value", "item") {
			list = append(list, r.property(item))
		}
		return list
	case n.Kind == doctree.Element && kind == "class":
		return Properties{}.With(r.members(n))
	case n.Kind == doctree.Element && value == nil && n.Text != "": // text of several lines
		value = new(*n)
		value.Kind = doctree.String
	}
	return r.value(kind, value)
}

func (r *reader) value(kind string, n *doctree.Node) any {
	switch kind {
	case "int", "object":
		return r.whole(n)
	case "float":
		return r.Float(n, 0)
	case "bool":
		return r.Bool(n, false)
	case "color":
		return r.color(n, color.NRGBA{})
	case "file":
		return r.key(r.String(n))
	}
	if n == nil {
		return ""
	}
	return doctree.Value[Properties](r.Doc, n) // JSON gives no types for the members of a class
}

func (r *reader) whole(n *doctree.Node) int {
	if n == nil {
		return 0
	}
	if v, err := strconv.Atoi(n.Text); err == nil {
		return v
	}
	v := r.Float(n, 0)
	if v != math.Trunc(v) || math.Abs(v) > math.MaxInt32 {
		r.Want(n, "a whole number")
	}
	return int(v)
}
