package mesh

// Binding says how nodes move a mesh.
type Binding struct {
	Node    int      // that holds the mesh, and has the weights of Targets
	Source  Mesh     // before any node has moved it
	Targets []Target // morph targets

	// With a Skin the mesh follows its joints, and not Node. Each vertex has
	// as many Joints, which count into the Skin's, and Weights, which add up to 1.
	Skin    *Skin
	Joints  []uint16
	Weights []float32
}

// Target is a morph target: what to add to each vertex. Either slice may be empty.
type Target struct{ Positions, Normals [][3]float32 }

// Skin is a skeleton that meshes can be bound to.
type Skin struct {
	Joints       []int    // nodes
	InverseBinds []Matrix // from the mesh's space to each joint's
}

// Size returns the bytes of memory that the binding holds.
func (b *Binding) Size() int64 {
	size := b.Source.Size() + 2*int64(len(b.Joints)) + 4*int64(len(b.Weights))
	for _, t := range b.Targets {
		size += 48 + 12*int64(len(t.Positions)+len(t.Normals))
	}
	if b.Skin != nil {
		size += 56 * int64(len(b.Skin.Joints))
	}
	return size
}

// Deform sets m to the mesh as nodes place it, given their [AppendWorld]
// transforms. It reuses m's memory, but shares the UVs and colours of Source.
func (b *Binding) Deform(m *Mesh, nodes []Node, world []Matrix) {
	s := &b.Source
	*m = Mesh{
		Positions: append(m.Positions[:0], s.Positions...), Normals: append(m.Normals[:0], s.Normals...),
		Tangents: append(m.Tangents[:0], s.Tangents...), Indices: append(m.Indices[:0], s.Indices...),
		UVs: s.UVs, Colors: s.Colors,
	}
	weights := nodes[b.Node].Weights
	for i, t := range b.Targets[:min(len(b.Targets), len(weights))] {
		if weights[i] != 0 {
			morph(m.Positions, t.Positions, weights[i])
			morph(m.Normals, t.Normals, weights[i])
		}
	}
	var mirrored bool
	if b.Skin == nil {
		mirrored = m.transform(0, len(m.Positions), &world[b.Node])
	} else {
		mirrored = b.skin(m, world)
	}
	if mirrored {
		m.ReverseWinding()
	}
}

func morph(values, offsets [][3]float32, weight float32) {
	for i := range offsets {
		values[i] = widen(&values[i]).add(widen(&offsets[i]).scale(float64(weight))).narrow()
	}
}

// skin moves each vertex by a blend of its joints, and reports whether most are mirrored.
func (b *Binding) skin(m *Mesh, world []Matrix) bool {
	joints := make([]Matrix, len(b.Skin.Joints))
	for i, node := range b.Skin.Joints {
		joints[i] = world[node].Mul(&b.Skin.InverseBinds[i])
	}
	mirrored, each := 0, len(b.Joints)/max(len(m.Positions), 1)
	for i := range m.Positions {
		var blend Matrix
		for k := i * each; k < (i+1)*each; k++ {
			if weight := b.Weights[k]; weight != 0 {
				for r := range blend {
					for c, v := range &joints[b.Joints[k]][r] {
						blend[r][c] += float32(weight * v)
					}
				}
			}
		}
		if m.transform(i, i+1, &blend) {
			mirrored++
		}
	}
	return 2*mirrored > len(m.Positions)
}

// transform moves a range of vertices, and reports whether that mirrors them.
func (m *Mesh) transform(from, to int, by *Matrix) bool {
	forNormals, mirrored := by.ForNormals(), by.Mirrors()
	for i := from; i < to; i++ {
		m.Positions[i] = by.Apply(m.Positions[i])
		if i < len(m.Normals) {
			m.Normals[i] = forNormals.turn(widen(&m.Normals[i])).unit(anyNormal).narrow()
		}
		if i < len(m.Tangents) {
			along := (*[3]float32)(m.Tangents[i][:3])
			if *along = by.turn(widen(along)).unit(vec{x: 1}).narrow(); mirrored {
				m.Tangents[i][3] = -m.Tangents[i][3]
			}
		}
	}
	return mirrored
}
