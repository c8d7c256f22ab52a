package mesh

import "slices"

// Property is what a [Channel] changes in a node.
type Property uint8

// The properties.
const (
	Translation Property = iota
	Rotation
	Scale
	Weights
)

// Interpolation is how a [Channel] gets from one key to the next.
type Interpolation uint8

// The interpolations.
const (
	Linear Interpolation = iota
	Step
	Cubic // each key has three values: the slope before it, its own, and the slope after it
)

// Channel is the keys of one property of one node.
type Channel struct {
	Node          int
	NodeName      string // finds the node in another file's tree
	Property      Property
	Interpolation Interpolation
	Times         []float32 // in seconds, ascending; at least one
	Values        []float32 // as many for each time
}

// Blend moves n's property towards its value at time t: all the way if amount
// is 1. Before the first key and after the last, that value holds still.
func (c *Channel) Blend(n *Node, t, amount float32) {
	var room [8]float32
	value := c.sample(room[:0], t)
	if c.Property == Rotation {
		n.Rotation = slerp(n.Rotation, unitQuaternion([4]float32(value)), amount)
		return
	}
	property := [...][]float32{Translation: n.Translation[:], Scale: n.Scale[:], Weights: n.Weights}[c.Property]
	for k := range min(len(property), len(value)) {
		property[k] = property[k]*(1-amount) + value[k]*amount
	}
}

// sample returns the value at time t, in room or in c's own memory.
func (c *Channel) sample(room []float32, t float32) []float32 {
	stride := len(c.Values) / len(c.Times)
	width, offset := stride, 0
	if c.Interpolation == Cubic {
		width, offset = stride/3, stride/3
	}
	next, exact := slices.BinarySearch(c.Times, t)
	if exact {
		next++
	}
	at := max(next-1, 0)*stride + offset
	a := c.Values[at:][:width]
	if exact || next == 0 || next == len(c.Times) || c.Interpolation == Step {
		return a
	}
	b, span := c.Values[at+stride:][:width], c.Times[next]-c.Times[next-1]
	s := (t - c.Times[next-1]) / span
	if c.Interpolation == Linear && c.Property == Rotation {
		q := slerp([4]float32(a), [4]float32(b), s)
		return append(room, q[:]...)
	}
	for k := range width {
		v := a[k] + (b[k]-a[k])*s
		if c.Interpolation == Cubic {
			leaving, arriving := c.Values[at+width+k], c.Values[at+2*width+k]
			v = a[k] + (b[k]-a[k])*s*s*(3-2*s) + span*s*(1-s)*(leaving*(1-s)-arriving*s)
		}
		room = append(room, v)
	}
	return room
}
