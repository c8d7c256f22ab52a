package gltf

import (
	"errors"
	"fmt"
	"slices"

	"github.com/satchel/satchel/formats/mesh"
)

// tree is the file's nodes, sorted so that parents come before their children.
type tree struct {
	nodes  []mesh.Node
	source []integer // for each of nodes, its index in the file
	place  []int     // the reverse
}

func (f *File) tree() (*tree, error) {
	all := f.doc.Nodes
	if err := f.limits.CheckNodes(len(all)); err != nil {
		return nil, err
	}
	isChild := make([]bool, len(all))
	for _, n := range all {
		for _, child := range n.Children {
			taken, err := item(isChild, child, "node")
			if err != nil {
				return nil, err
			}
			if *taken {
				return nil, fmt.Errorf("node %d has more than one parent", child)
			}
			*taken = true
		}
	}
	t := &tree{place: make([]int, len(all))}
	for i := range all {
		if !isChild[i] {
			if err := t.add(f, integer(i), -1, 1); err != nil {
				return nil, err
			}
		}
	}
	if len(t.nodes) < len(all) {
		return nil, errors.New("the nodes form a cycle: one is its own ancestor")
	}
	return t, nil
}

func (t *tree) add(f *File, i integer, parent, depth int) error {
	if err := f.limits.CheckNesting(depth); err != nil {
		return err
	}
	n := &f.doc.Nodes[i]
	t.place[i] = len(t.nodes)
	t.nodes, t.source = append(t.nodes, mesh.Node{Name: n.Name, Parent: parent, Transform: n.transform()}), append(t.source, i)
	for _, child := range n.Children {
		if err := t.add(f, child, t.place[i], depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (n *node) transform() mesh.Transform {
	if n.Matrix != nil {
		if m := affine(n.Matrix); m != mesh.Identity() {
			return m.Decompose()
		}
	}
	return mesh.Transform{
		Translation: or(n.Translation, [3]float32{}), Rotation: or(n.Rotation, [4]float32{3: 1}), Scale: or(n.Scale, [3]float32{1, 1, 1}),
	}
}

// affine takes a matrix that is stored column by column.
func affine(columns *[16]float32) (m mesh.Matrix) {
	for r := range m {
		m[r] = [4]float32{columns[r], columns[4+r], columns[8+r], columns[12+r]}
	}
	return m
}

// shown says which nodes are in the file's default scene: all, if it has none.
func (t *tree) shown(doc *document) ([]bool, error) {
	shown := slices.Repeat([]bool{len(doc.Scenes) == 0}, len(t.nodes))
	if len(doc.Scenes) == 0 {
		return shown, nil
	}
	scene, err := item(doc.Scenes, doc.Scene, "scene")
	if err != nil {
		return nil, err
	}
	for _, root := range scene.Nodes {
		place, err := item(t.place, root, "node")
		if err != nil {
			return nil, err
		}
		shown[*place] = true
	}
	for i, n := range t.nodes {
		shown[i] = shown[i] || n.Parent >= 0 && shown[n.Parent]
	}
	return shown, nil
}

func (f *File) skin(i integer, t *tree) (*mesh.Skin, error) {
	s, err := item(f.doc.Skins, i, "skin")
	if err != nil {
		return nil, err
	}
	skin := &mesh.Skin{InverseBinds: slices.Repeat([]mesh.Matrix{mesh.Identity()}, len(s.Joints))}
	for _, joint := range s.Joints {
		place, err := item(t.place, joint, "node")
		if err != nil {
			return nil, fmt.Errorf("skin %d: %w", i, err)
		}
		skin.Joints = append(skin.Joints, *place)
	}
	if s.InverseBindMatrices == nil {
		return skin, nil
	}
	values, err := numbers[float32](f, *s.InverseBindMatrices, 16)
	if err != nil {
		return nil, fmt.Errorf("skin %d: %w", i, err)
	}
	matrices := asVectors[[16]float32](values)
	if len(matrices) < len(s.Joints) {
		return nil, fmt.Errorf("skin %d has %d matrices for %d joints", i, len(matrices), len(s.Joints))
	}
	for k := range skin.InverseBinds {
		skin.InverseBinds[k] = affine(&matrices[k])
	}
	return skin, nil
}
