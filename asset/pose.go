//go:build !satchel_lite

package asset

import (
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"time"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/mesh"
)

// Pose is the state of a model's nodes, for [DrawModelOptions]. Models and
// animations are shared, so each character has a Pose of its own.
type Pose struct {
	// Nodes starts as a copy of the model's. The game may change their
	// transforms and weights, to turn a head for example.
	Nodes []mesh.Node

	model *Model
	named map[string]int // made when an animation from another file needs it
}

// NewPose returns the model's pose at rest.
func (m *Model) NewPose() *Pose {
	p := &Pose{model: m}
	p.Reset()
	return p
}

// Reset returns to the pose at rest.
func (p *Pose) Reset() {
	rest := p.model.Nodes // which a reload may have changed
	if len(p.Nodes) != len(rest) {
		p.Nodes, p.named = make([]mesh.Node, len(rest)), nil
	}
	for i, n := range rest {
		if n.Name != p.Nodes[i].Name {
			p.named = nil
		}
		n.Weights = append(p.Nodes[i].Weights[:0], n.Weights...)
		p.Nodes[i] = n
	}
}

// Set takes the pose that a has at time t after its start. The animation loops;
// to play it once, pass min(t, a.Duration). One from another file moves the
// nodes that have the same names.
func (p *Pose) Set(a *Animation, t time.Duration) {
	p.Reset()
	p.Blend(a, t, 1)
}

// Blend moves the nodes that a animates towards its pose at time t, by an
// amount from 0 to 1. Call it after [Pose.Set] to fade between animations.
func (p *Pose) Blend(a *Animation, t time.Duration, amount float64) {
	if a.bones == nil {
		return
	}
	if t != a.Duration && a.Duration > 0 {
		t = (t%a.Duration + a.Duration) % a.Duration
	}
	for i := range a.bones.channels {
		c := &a.bones.channels[i]
		node := c.Node
		if node >= len(p.Nodes) || p.Nodes[node].Name != c.NodeName {
			node = p.Find(c.NodeName)
		}
		if node >= 0 {
			c.Blend(&p.Nodes[node], float32(t.Seconds()), float32(amount))
		}
	}
}

// Find returns the index of the first node with a name, or -1.
func (p *Pose) Find(name string) int {
	if p.named == nil {
		p.named = make(map[string]int, len(p.Nodes))
		for i, n := range slices.Backward(p.Nodes) {
			p.named[n.Name] = i
		}
	}
	if i, ok := p.named[name]; ok && name != "" {
		return i
	}
	return -1
}

// Matrix returns the transform from a node's space to the model's. Give it to
// [GeoM3.Concat] to put a sword in a hand. For -1 it is the identity.
func (p *Pose) Matrix(node int) mesh.Matrix {
	m := mesh.Identity()
	for ; node >= 0; node = p.Nodes[node].Parent {
		local := p.Nodes[node].Matrix()
		m = local.Mul(&m)
	}
	return m
}

// boneClip is the part of an Animation that moves a model's nodes.
type boneClip struct{ channels []mesh.Channel }

func init() {
	Register(Decoder[Animation]{Extensions: []string{".glb", ".gltf"}, Parts: true, Input: Borrowed, Decode: decodeBoneClip})
}

func decodeBoneClip(data []byte, c *Context) (*Animation, error) {
	file, err := openGLTF(data, c)
	if err != nil {
		return nil, err
	}
	names := file.Animations()
	i := slices.Index(names, c.Part)
	if i < 0 {
		i = slices.IndexFunc(names, func(name string) bool { return formats.Fold(name) == formats.Fold(c.Part) })
	}
	if number, err := strconv.Atoi(c.Part); i < 0 && err == nil && number < len(names) {
		i = number
	}
	if i < 0 {
		return nil, fmt.Errorf("animation %q: %w (the file has %q)", c.Part, fs.ErrNotExist, names[:min(len(names), 20)])
	}
	channels, err := file.Animation(i)
	if err != nil {
		return nil, err
	}
	a := &Animation{Name: names[i], Loops: true, bones: &boneClip{channels}}
	for _, channel := range channels {
		const longest = 1e9 // seconds, so that sums of Durations cannot overflow
		end := min(float64(channel.Times[len(channel.Times)-1]), longest)
		a.Duration = max(a.Duration, time.Duration(end*float64(time.Second)))
		c.Charge(4 * int64(len(channel.Times)+len(channel.Values)))
	}
	return a, nil
}
