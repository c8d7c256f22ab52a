package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/mesh"
	"github.com/satchel/satchel/internal/parallel"
)

// Model is a file's default scene.
type Model struct {
	Parts []Part
	Nodes []mesh.Node // all of the file's; a parent comes before its children
	Size  int64       // about how many bytes of memory it holds
}

// Part is one primitive of one node's mesh.
type Part struct {
	Name      string
	mesh.Mesh           // at rest, with node transforms applied
	Material  *Material // shared between parts; nil if the primitive has none
	Binding   *mesh.Binding
}

// builder makes a Model. What several nodes use is decoded once.
type builder struct {
	*File
	tree  *tree
	flags formats.Flags

	parts      []Part
	passedOver bool // some points or lines
	primitives map[*primitive]*mesh.Binding
	skins      map[integer]*mesh.Skin
	materials  map[integer]*Material
	images     map[integer]*Image
}

// Model decodes the default scene, with import flags applied. Points and lines are left out.
func (f *File) Model(flags formats.Flags) (*Model, error) {
	// A file that is only a library of meshes shows them all.
	if len(f.doc.Nodes) == 0 {
		f.doc.Scenes = nil
		for i := range f.doc.Meshes {
			f.doc.Nodes = append(f.doc.Nodes, node{Mesh: new(integer(i))})
		}
	}
	t, err := f.tree()
	if err != nil {
		return nil, err
	}
	shown, err := t.shown(&f.doc)
	if err != nil {
		return nil, err
	}
	b := &builder{
		File: f, tree: t, flags: flags, primitives: map[*primitive]*mesh.Binding{},
		skins: map[integer]*mesh.Skin{}, materials: map[integer]*Material{}, images: map[integer]*Image{},
	}
	for place, i := range t.source {
		if n := &f.doc.Nodes[i]; shown[place] && n.Mesh != nil {
			if err := b.addNode(n, place); err != nil {
				return nil, fmt.Errorf("node %d %q: %w", i, n.Name, err)
			}
		}
	}
	if len(b.parts) == 0 && b.passedOver {
		return nil, errors.New("the scene has no triangles, only points or lines")
	}
	return b.finish(), nil
}

func (b *builder) addNode(n *node, place int) error {
	m, err := item(b.doc.Meshes, *n.Mesh, "mesh")
	if err != nil {
		return err
	}
	targets := 0
	for i := range m.Primitives {
		p := &m.Primitives[i]
		// A part costs this much even if it is empty, which bounds a small file's copies of copies.
		const partSize = 512
		if err := cmp.Or(b.spend(partSize), b.limits.CheckNodes(len(b.parts)+1)); err != nil {
			return err
		}
		if _, ok := p.Attributes["POSITION"]; !ok || or(p.Mode, triangleList) < triangleList {
			b.passedOver = true
			continue
		}
		part, err := b.part(p, n.Skin)
		if err != nil {
			return fmt.Errorf("mesh %d, primitive %d: %w", *n.Mesh, i, err)
		}
		part.Name, part.Binding.Node = cmp.Or(n.Name, m.Name), place
		b.parts, targets = append(b.parts, part), max(targets, len(p.Targets))
	}
	if targets > 0 {
		weights := make([]float32, targets)
		copy(weights, m.Weights)
		copy(weights, n.Weights)
		b.tree.nodes[place].Weights = weights
	}
	return nil
}

// once returns what decode gave for key, calling it if need be.
func once[K comparable, V any](done map[K]V, key K, decode func() (V, error)) (v V, err error) {
	v, ok := done[key]
	if !ok {
		if v, err = decode(); err == nil {
			done[key] = v
		}
	}
	return v, err
}

func (b *builder) part(p *primitive, skin *integer) (part Part, err error) {
	if p.Material != nil {
		if part.Material, err = once(b.materials, *p.Material, func() (*Material, error) { return b.material(*p.Material) }); err != nil {
			return part, err
		}
	}
	shared, err := once(b.primitives, p, func() (*mesh.Binding, error) { return b.primitive(p, b.flags) })
	if err != nil {
		return part, err
	}
	part.Binding = new(*shared)
	if skin != nil && len(shared.Joints) > 0 {
		if part.Binding.Skin, err = once(b.skins, *skin, func() (*mesh.Skin, error) { return b.skin(*skin, b.tree) }); err != nil {
			return part, err
		}
		if most, has := int(slices.Max(shared.Joints)), len(part.Binding.Skin.Joints); most >= has {
			return part, fmt.Errorf("a vertex follows joint %d, but skin %d has %d", most, *skin, has)
		}
	}
	return part, b.spend(part.Binding.Size())
}

// finish puts each part where its nodes rest.
func (b *builder) finish() *Model {
	m := &Model{Parts: b.parts, Nodes: b.tree.nodes, Size: 128 * int64(len(b.tree.nodes))}
	for _, shared := range b.primitives {
		m.Size += shared.Size()
	}
	world := mesh.AppendWorld(nil, m.Nodes)
	var moved []*Part
	for i := range m.Parts {
		p := &m.Parts[i]
		if bound := p.Binding; bound.Skin == nil && len(bound.Targets) == 0 && world[bound.Node] == mesh.Identity() {
			p.Mesh = bound.Source
		} else {
			moved, m.Size = append(moved, p), m.Size+bound.Source.Size()
		}
	}
	_ = parallel.For(len(moved), func(i int) error {
		moved[i].Binding.Deform(&moved[i].Mesh, m.Nodes, world)
		return nil
	})
	return m
}
