package obj

// indexer gives equal corners one vertex. Few vertices share a position, and
// neighbouring faces have nearby positions, so a short list for each position
// is much faster than a hash table.
type indexer struct {
	latest   []uint32 // for each position, its latest vertex plus 1
	earlier  []uint32 // for each vertex, the one before it at its position, plus 1
	vertices []corner
	crowded  map[corner]uint32 // the vertices that no list had room for
}

// longestList keeps a position that very many faces share from taking quadratic time.
const longestList = 12

func newIndexer(positions int) *indexer {
	return &indexer{latest: make([]uint32, positions), earlier: make([]uint32, 0, positions), vertices: make([]corner, 0, positions)}
}

// index returns each corner's vertex, and those vertices in the order of their
// first use. The vertices are valid until the next call.
func (x *indexer) index(runs []run) ([]uint32, []corner) {
	for _, k := range x.vertices {
		x.latest[k.position] = 0
	}
	x.earlier, x.vertices, x.crowded = x.earlier[:0], x.vertices[:0], nil
	count := 0
	for _, r := range runs {
		count += len(r.corners)
	}
	indices := make([]uint32, count)
	rest := indices
	for _, r := range runs {
		for i, k := range r.corners {
			if v := x.latest[k.position]; v != 0 && x.vertices[v-1] == k {
				rest[i] = v - 1
			} else {
				rest[i] = x.find(k)
			}
		}
		rest = rest[len(r.corners):]
	}
	return indices, x.vertices
}

// find returns k's vertex, which it adds if need be.
func (x *indexer) find(k corner) uint32 {
	length, head := 0, x.latest[k.position]
	for v := head; v != 0; v, length = x.earlier[v-1], length+1 {
		if x.vertices[v-1] == k {
			return v - 1
		}
	}
	added := uint32(len(x.vertices))
	if length < longestList {
		x.latest[k.position] = added + 1
	} else if v, ok := x.crowded[k]; ok {
		return v
	} else {
		if x.crowded == nil {
			x.crowded = map[corner]uint32{}
		}
		x.crowded[k] = added
	}
	x.vertices, x.earlier = append(x.vertices, k), append(x.earlier, head)
	return added
}
