package doctree

import "sync"

// builder holds a tree's nodes in slabs that the next tree can use again:
// allocating them takes longer than parsing does.
type builder struct {
	open  []Node // the children of the nodes that are still being read
	spare []Node // the rest of the latest slab
	slabs [][]Node
	used  int
}

var builders = sync.Pool{New: func() any { return new(builder) }}

// close removes and returns the nodes added since there were start. The result is never nil.
func (b *builder) close(start int) []Node {
	n := len(b.open) - start
	if n >= len(b.spare) {
		if b.used == len(b.slabs) {
			b.slabs = append(b.slabs, nil)
		}
		if n >= len(b.slabs[b.used]) {
			b.slabs[b.used] = make([]Node, max(n+1, 255))
		}
		b.spare, b.used = b.slabs[b.used], b.used+1
	}
	children := b.spare[:n:n]
	copy(children, b.open[start:])
	b.open, b.spare = b.open[:start], b.spare[n:]
	return children
}

// Release lets another Doc use d's memory. Its nodes are not valid afterwards; their strings are.
func (d *Doc) Release() {
	d.builder.spare, d.builder.used = nil, 0
	builders.Put(d.builder)
	d.Root, d.builder = nil, nil
}
