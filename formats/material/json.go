package material

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/satchel/satchel/formats"
)

// MaxImages is how many images a Kage shader can read.
const MaxImages = 4

// nativeJSON is Satchel's own form.
type nativeJSON struct {
	Name        string
	Shader      string
	Textures    map[string]string
	Images      []string
	Uniforms    map[string]any
	Color       any
	DoubleSided bool
	Blend       string
	Filter      string
}

func parseNative(data []byte) (*Material, error) {
	var file nativeJSON
	if err := formats.UnmarshalJSON(data, &file); err != nil {
		return nil, err
	}
	m := New(file.Name)
	m.Shader, m.Images, m.DoubleSided, m.Strict = file.Shader, file.Images, file.DoubleSided, true
	for slot, ref := range file.Textures {
		if ref != "" {
			m.Maps[slot] = NewMap(ref)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(file.Uniforms)) {
		values, err := flatten(nil, file.Uniforms[name])
		if err != nil {
			return nil, fmt.Errorf("uniform %q: %w", name, err)
		}
		m.Set(name, values...)
	}
	if file.Color != nil {
		rgba, err := flatten(nil, file.Color)
		if err != nil || len(rgba) != 3 && len(rgba) != 4 {
			return nil, errors.New(`"color" must be three or four numbers from 0 to 1, or "#rrggbb" with an optional alpha`)
		}
		for i, v := range rgba {
			m.Color[i] = float32(v)
		}
	}
	if len(m.Images) > MaxImages {
		return nil, fmt.Errorf(`"images" has %d slots, and a shader reads at most %d`, len(m.Images), MaxImages)
	}
	for _, slot := range m.Images {
		if _, ok := m.Maps[slot]; !ok && slot != "" {
			return nil, fmt.Errorf(`"images" names %q, which is not in "textures"`, slot)
		}
	}
	file.Blend, file.Filter = strings.ToLower(strings.TrimSpace(file.Blend)), strings.ToLower(strings.TrimSpace(file.Filter))
	if !slices.Contains([]string{"", "alpha", "add", "multiply", "copy"}, file.Blend) {
		return nil, fmt.Errorf(`unknown "blend" %q (known: alpha, add, multiply, copy)`, file.Blend)
	}
	if !slices.Contains([]string{"", "nearest", "linear"}, file.Filter) {
		return nil, fmt.Errorf(`unknown "filter" %q (known: nearest, linear)`, file.Filter)
	}
	m.States.Blend, m.States.Linear = strings.TrimPrefix(file.Blend, "alpha"), file.Filter == "linear"
	return m, nil
}

// flatten appends the numbers in a number, a boolean, a colour, or arrays of those.
func flatten(to []float64, v any) (_ []float64, err error) {
	switch v := v.(type) {
	case float64:
		return append(to, v), nil
	case bool:
		if v {
			return append(to, 1), nil
		}
		return append(to, 0), nil
	case []any:
		for i := 0; i < len(v) && err == nil; i++ {
			to, err = flatten(to, v[i])
		}
		return to, err
	case string:
		digits, isColor := strings.CutPrefix(v, "#")
		if n, err := strconv.ParseUint(digits, 16, 32); err == nil && isColor && (len(digits) == 6 || len(digits) == 8) {
			for shift := 4*len(digits) - 8; shift >= 0; shift -= 8 {
				to = append(to, float64(n>>shift&0xff)/255)
			}
			return to, nil
		}
	}
	spelled, _ := json.Marshal(v) // it came from JSON
	return nil, fmt.Errorf(`%.40s is not a number, a boolean, "#rrggbb" or an array of those`, spelled)
}
