package doctree

import (
	"strconv"
	"strings"
)

// Value returns a JSON value as nil, a bool, int, float64 or string, a []any, or for an object an M.
func Value[M ~map[string]any](d *Doc, n *Node) any {
	switch n.Kind {
	case Null:
		return nil
	case Bool:
		return n.Text == "true"
	case Number:
		if whole, err := strconv.Atoi(n.Text); err == nil {
			return whole
		}
		return d.Float(n, 0)
	case Array:
		items := n.Children()
		list := make([]any, len(items))
		for i := range items {
			list[i] = Value[M](d, &items[i])
		}
		return list
	case Object:
		members := make(M, len(n.children))
		for i := range n.children {
			members[strings.Clone(n.children[i].Name)] = Value[M](d, &n.children[i])
		}
		return members
	}
	return d.String(n)
}
