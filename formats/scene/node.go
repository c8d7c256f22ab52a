// Package scene reads and writes the trees of nodes in .scene and .prefab files.
package scene

import (
	"iter"
	"maps"
	"slices"
	"strings"
)

// Node is one thing in a scene or prefab.
type Node struct {
	Name  string
	Class string // what kind of thing it is, for the game to interpret
	Transform
	Properties Properties
	Assets     map[string]Ref // by slot
	Children   []*Node
}

// Transform places a node within its parent: it scales, rotates and then moves.
type Transform struct {
	Position [3]float64
	Rotation [3]float64 // degrees about X, Y and Z; with Y down, a positive Z is clockwise
	Scale    [3]float64
}

// Ref is an asset that a node names.
type Ref struct {
	Key   string // from the root of the mounts
	Value any    // the loaded asset, which copies of the node share
}

var unscaled = [3]float64{1, 1, 1}

// NewNode returns a node at the origin with a scale of 1, and maps that are ready to use.
func NewNode(name string) *Node {
	return &Node{Name: name, Transform: Transform{Scale: unscaled}, Properties: Properties{}, Assets: map[string]Ref{}}
}

// Find returns the descendant at a path of names such as "arm/sword", or nil.
// Of children with one name, it takes the first. n may be nil.
func (n *Node) Find(path string) *Node {
	for name := range strings.SplitSeq(path, "/") {
		if n == nil {
			break
		}
		i := slices.IndexFunc(n.Children, func(child *Node) bool { return child.Name == name })
		if i < 0 {
			return nil
		}
		n = n.Children[i]
	}
	return n
}

// All yields n and its descendants, each before its children.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	return yield(n) && !slices.ContainsFunc(n.Children, func(child *Node) bool { return !child.walk(yield) })
}

// Clone returns a copy of the tree that shares only its assets with n. The
// copy's Properties and Assets are never nil.
func (n *Node) Clone() *Node {
	c := *n
	c.Properties, c.Assets = n.Properties.Clone(), make(map[string]Ref, len(n.Assets))
	maps.Copy(c.Assets, n.Assets)
	c.Children = slices.Clone(n.Children)
	for i, child := range c.Children {
		c.Children[i] = child.Clone()
	}
	return &c
}
