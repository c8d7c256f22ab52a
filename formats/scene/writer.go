package scene

import (
	"encoding/json"
	"fmt"
	"image/color"
	"strings"

	"github.com/satchel/satchel/formats"
)

type nodeJSON struct {
	Name       string            `json:"name,omitempty"`
	Class      string            `json:"class,omitempty"`
	Position   [3]float64        `json:"position,omitzero"`
	Rotation   [3]float64        `json:"rotation,omitzero"`
	Scale      *[3]float64       `json:"scale,omitempty"`
	Properties Properties        `json:"properties,omitempty"`
	Assets     map[string]string `json:"assets,omitempty"`
	Children   []nodeJSON        `json:"children,omitempty"`
}

// Encode returns the tree as a .scene or .prefab file that stands by itself:
// prefabs are written out in full, and assets by their keys from the root, so it
// loads the same from any folder. Properties may hold whatever [json.Marshal] takes.
func (n *Node) Encode() ([]byte, error) {
	root, err := n.toJSON(1)
	if err != nil {
		return nil, err
	}
	data, err := json.MarshalIndent(root, "", "\t")
	if err != nil {
		return nil, fmt.Errorf("encode scene %q: %w", n.Name, err)
	}
	return append(data, '\n'), nil
}

func (n *Node) toJSON(depth int) (out nodeJSON, err error) {
	if err := (formats.Limits{}).CheckNesting(depth); err != nil {
		return out, fmt.Errorf("encode node %q, which may be inside itself: %w", n.Name, err)
	}
	out = nodeJSON{Name: n.Name, Class: n.Class, Position: n.Position, Rotation: n.Rotation, Properties: n.Properties.Clone()}
	spellColors(out.Properties)
	if n.Scale != unscaled {
		out.Scale = &n.Scale
	}
	out.Assets = make(map[string]string, len(n.Assets))
	for name, ref := range n.Assets {
		if ref.Key == "" {
			return out, fmt.Errorf("encode node %q: its asset %q has no Key", n.Name, name)
		}
		if out.Assets[name] = ref.Key; !strings.Contains(ref.Key, ":") { // "base:a.png" names its own root
			out.Assets[name] = "/" + strings.TrimPrefix(ref.Key, "/")
		}
	}
	out.Children = make([]nodeJSON, len(n.Children))
	for i := 0; i < len(n.Children) && err == nil; i++ {
		out.Children[i], err = n.Children[i].toJSON(depth + 1)
	}
	return out, err
}

// spellColors turns the colours in v into the strings that [Properties.Color] reads.
func spellColors(v any) any {
	switch v := v.(type) {
	case color.NRGBA:
		return fmt.Sprintf("#%02x%02x%02x%02x", v.A, v.R, v.G, v.B)
	case Properties:
		for name := range v {
			v[name] = spellColors(v[name])
		}
	case []any:
		for i := range v {
			v[i] = spellColors(v[i])
		}
	}
	return v
}
