package scene

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Tree is a whole scene or prefab. It is read-only: where a prefab is used
// unchanged, its nodes are shared, within this tree and with others.
type Tree struct {
	Root *Node
	Size Size  // of a clone of Root, at most
	Own  int64 // estimated bytes that Root does not share with its prefabs
}

// Size is how large a tree is, with every use of a prefab counted in full.
type Size struct {
	Nodes, Depth int
	Bytes        int64
}

// Link builds the tree, given what f.Prefabs and f.Assets name, in their
// order. One that would be over the limits is refused before any of it is built.
func (f *File) Link(prefabs []*Tree, assets []Ref) (*Tree, error) {
	l := linker{File: f, prefabs: prefabs, assets: assets}
	if err := l.measure(f.root, 1); err != nil {
		return nil, fmt.Errorf("with its prefabs in place, %w", err)
	}
	var err error
	if l.tree.Root, err = l.build(f.root); err != nil {
		return nil, err
	}
	return new(l.tree), nil
}

type linker struct {
	*File
	prefabs []*Tree
	assets  []Ref
	tree    Tree
}

func (l *linker) measure(e *edit, depth int) error {
	const nodeBytes, slotBytes = 256, 128
	total, own := &l.tree.Size, nodeBytes+e.properties.Size()+slotBytes*int64(len(e.assets))
	base := Size{Nodes: 1, Depth: 1}
	if e.prefab != none {
		base = l.prefabs[e.prefab].Size
	} else if e.path != "" {
		base.Nodes, depth = 0, depth+strings.Count(e.path, "/")
	}
	l.tree.Own += own
	total.Nodes, total.Bytes, total.Depth = total.Nodes+base.Nodes, total.Bytes+base.Bytes+own, max(total.Depth, depth-1+base.Depth)
	if err := cmp.Or(l.limits.CheckNodes(total.Nodes), l.limits.CheckNesting(total.Depth), l.limits.CheckBytes(total.Bytes)); err != nil {
		return err
	}
	for _, inner := range slices.Concat(e.overrides, e.children) {
		if err := l.measure(inner, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (l *linker) build(e *edit) (*Node, error) {
	n := &Node{Transform: Transform{Scale: unscaled}}
	if e.prefab != none {
		*n = *l.prefabs[e.prefab].Root
		if err := l.override(n, e.overrides); err != nil {
			return nil, fmt.Errorf("overriding %q: %w", l.Prefabs[e.prefab], err)
		}
	}
	return n, l.apply(n, e)
}

// apply changes n, but nothing that it shares.
func (l *linker) apply(n *Node, e *edit) error {
	if e.name != nil {
		n.Name = *e.name
	}
	if e.class != nil {
		n.Class = *e.class
	}
	e.position.copyTo(&n.Position)
	e.rotation.copyTo(&n.Rotation)
	e.scale.copyTo(&n.Scale)
	n.Properties = n.Properties.With(e.properties)
	if len(e.assets) > 0 {
		assets := make(map[string]Ref, len(n.Assets)+len(e.assets))
		maps.Copy(assets, n.Assets)
		for _, s := range e.assets {
			if delete(assets, s.name); s.asset != none {
				assets[s.name] = l.assets[s.asset]
			}
		}
		n.Assets = assets
	}
	n.Children = slices.Grow(slices.Clip(n.Children), len(e.children))
	for _, inner := range e.children {
		child, err := l.build(inner)
		if err != nil {
			return err
		}
		n.Children = append(n.Children, child)
	}
	return nil
}

func (v vector) copyTo(dst *[3]float64) { copy(dst[v.from:v.to], v.v[v.from:v.to]) }

// override changes descendants of root, copying the nodes on the way to each.
// Paths are those of the prefab, whatever other overrides rename or remove.
func (l *linker) override(root *Node, overrides []*edit) error {
	if len(overrides) == 0 {
		return nil
	}
	copies, targets := copier{}, make([]*Node, len(overrides))
	for i, e := range overrides {
		targets[i] = root
		for name := range strings.SplitSeq(e.path, "/") {
			if targets[i] = copies.child(targets[i], name); targets[i] == nil {
				return fmt.Errorf("it has no node %q", e.path)
			}
		}
	}
	removed := map[*Node]bool{}
	for i, e := range overrides {
		if err := l.apply(targets[i], e); err != nil {
			return err
		}
		removed[targets[i]] = e.remove
	}
	for parent := range copies {
		parent.Children = slices.DeleteFunc(parent.Children, func(child *Node) bool { return removed[child] })
	}
	return nil
}

// copier knows, for each node that has its own list of children, where each name is in it.
type copier map[*Node]map[string]place

type place struct {
	index  int
	copied bool
}

// child replaces the named child of parent with a copy, once, and returns that.
func (c copier) child(parent *Node, name string) *Node {
	if c[parent] == nil {
		parent.Children, c[parent] = slices.Clone(parent.Children), map[string]place{}
		for i, child := range slices.Backward(parent.Children) {
			c[parent][child.Name] = place{index: i}
		}
	}
	p, ok := c[parent][name]
	if !ok {
		return nil
	}
	if !p.copied {
		parent.Children[p.index], c[parent][name] = new(*parent.Children[p.index]), place{p.index, true}
	}
	return parent.Children[p.index]
}
