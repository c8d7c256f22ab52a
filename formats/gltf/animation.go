package gltf

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/satchel/satchel/formats/mesh"
)

var (
	properties = map[string]struct {
		mesh.Property
		width int
	}{"translation": {mesh.Translation, 3}, "rotation": {mesh.Rotation, 4}, "scale": {mesh.Scale, 3}, "weights": {mesh.Weights, 1}}
	interpolations = map[string]mesh.Interpolation{"": mesh.Linear, "LINEAR": mesh.Linear, "STEP": mesh.Step, "CUBICSPLINE": mesh.Cubic}
)

// Animations returns the animations' names. One that has none, or an earlier
// one's, goes by its number.
func (f *File) Animations() []string {
	var names []string
	taken := map[string]bool{"": true}
	for i, a := range f.doc.Animations {
		name := a.Name
		if taken[name] {
			name = strconv.Itoa(i)
		}
		names, taken[name] = append(names, name), true
	}
	return names
}

// Animation decodes the channels of one of [File.Animations]. Their nodes are
// numbered as in [Model.Nodes].
func (f *File) Animation(i int) ([]mesh.Channel, error) {
	t, err := f.tree()
	if err != nil {
		return nil, err
	}
	a := &f.doc.Animations[i]
	var channels []mesh.Channel
	for k, source := range a.Channels {
		property, ok := properties[source.Target.Path]
		if !ok || source.Target.Node == nil {
			continue // the target is an extension's
		}
		place, noNode := item(t.place, *source.Target.Node, "node")
		s, noSampler := item(a.Samplers, source.Sampler, "sampler")
		var c mesh.Channel
		if err = errors.Join(noNode, noSampler); err == nil {
			c, err = f.keys(s, property.width)
		}
		if err != nil {
			return nil, fmt.Errorf("animation %d, channel %d: %w", i, k, err)
		}
		c.Node, c.NodeName, c.Property = *place, t.nodes[*place].Name, property.Property
		channels = append(channels, c)
	}
	return channels, nil
}

// keys decodes a sampler. Of scalars, which are morph weights, a key may have any number.
func (f *File) keys(s *sampler, width int) (c mesh.Channel, err error) {
	var ok bool
	if c.Interpolation, ok = interpolations[s.Interpolation]; !ok {
		return c, fmt.Errorf("%q is not an interpolation", s.Interpolation)
	}
	if c.Times, err = numbers[float32](f, s.Input, 1); err != nil {
		return c, err
	}
	if c.Values, err = numbers[float32](f, s.Output, width); err != nil {
		return c, err
	}
	want := len(c.Times)
	if c.Interpolation == mesh.Cubic {
		want *= 3
	}
	switch has := len(c.Values) / width; {
	case want == 0 || has%want != 0 || width > 1 && has != want:
		return c, fmt.Errorf("there are %d values for %d times", has, len(c.Times))
	case !finite(c.Times...) || !finite(c.Values...):
		return c, errNotFinite
	case !slices.IsSorted(c.Times):
		return c, errors.New("the times do not ascend")
	}
	return c, nil
}
