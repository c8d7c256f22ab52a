//go:build !satchel_lite

package asset

import (
	"iter"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/scene"
	"github.com/satchel/satchel/internal/parallel"
)

// Node is one thing in a [Prefab] or [Scene]: a transform, properties, assets and children.
type Node = scene.Node

// Prefab is a tree of nodes to make copies of.
type Prefab struct {
	// Root has nested prefabs in place and overrides applied. It is read-only,
	// and shares nodes with other prefabs.
	Root *Node

	size scene.Size
}

// Instantiate returns a copy of the tree that the game may change. Only the
// assets that it names are shared.
func (p *Prefab) Instantiate() *Node { return p.Root.Clone() }

// Slot returns the asset in one of n's slots, or nil if that is empty or holds no T. n may be nil.
func Slot[T any](n *Node, name string) *T {
	if n == nil {
		return nil
	}
	v, _ := n.Assets[name].Value.(*T)
	return v
}

// Placed yields root and its descendants, each before its children, with the
// 2D matrix that takes a node's own coordinates to those around root.
func Placed(root *Node) iter.Seq2[*Node, ebiten.GeoM] {
	return func(yield func(*Node, ebiten.GeoM) bool) { placeNode(root, ebiten.GeoM{}, yield) }
}

func placeNode(n *Node, parent ebiten.GeoM, yield func(*Node, ebiten.GeoM) bool) bool {
	var g ebiten.GeoM
	g.Scale(n.Scale[0], n.Scale[1])
	g.Rotate(n.Rotation[2] * math.Pi / 180)
	g.Translate(n.Position[0], n.Position[1])
	g.Concat(parent)
	more := yield(n, g)
	for i := 0; more && i < len(n.Children); i++ {
		more = placeNode(n.Children[i], g, yield)
	}
	return more
}

func init() {
	Register(Decoder[Prefab]{Type: formats.Prefab, Decode: decodePrefab})
}

func decodePrefab(data []byte, c *Context) (*Prefab, error) {
	file, err := scene.Parse(data, c.Limits)
	if err != nil {
		return nil, err
	}
	nested, assets := make([]*scene.Tree, len(file.Prefabs)), make([]scene.Ref, len(file.Assets))
	if err := parallel.For(len(assets)+len(nested), func(i int) (err error) {
		if i < len(assets) {
			if assets[i].Value, err = c.Load(file.Assets[i]); err == nil {
				assets[i].Key, err = c.Resolve(file.Assets[i])
			}
			return err
		}
		i -= len(assets)
		p, err := Need[Prefab](c, file.Prefabs[i])
		if err == nil {
			nested[i] = &scene.Tree{Root: p.Root, Size: p.size}
		}
		return err
	}); err != nil {
		return nil, err
	}
	tree, err := file.Link(nested, assets)
	if err != nil {
		return nil, err
	}
	c.Charge(tree.Own)
	return &Prefab{Root: tree.Root, size: tree.Size}, nil
}
