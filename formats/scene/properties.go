package scene

import (
	"encoding/hex"
	"image/color"
	"maps"
	"slices"
	"strings"
)

// Properties are a game's own values, by name. From a file, each is a string,
// int, float64, bool, nested Properties or []any, or in a Tiled map also a
// [color.NRGBA]. The getters give the zero value for one that is absent or of another type.
type Properties map[string]any

// String returns a string.
func (p Properties) String(name string) string {
	v, _ := p[name].(string)
	return v
}

// Bool returns a bool.
func (p Properties) Bool(name string) bool {
	v, _ := p[name].(bool)
	return v
}

// Int returns a number without its fraction.
func (p Properties) Int(name string) int {
	if v, ok := p[name].(int); ok {
		return v
	}
	return int(p.Float(name))
}

// Float returns a number.
func (p Properties) Float(name string) float64 {
	if v, ok := p[name].(int); ok {
		return float64(v)
	}
	v, _ := p[name].(float64)
	return v
}

// Color returns a colour, which may be a string that [ParseColor] takes.
func (p Properties) Color(name string) color.NRGBA {
	v, ok := p[name].(color.NRGBA)
	if !ok {
		v, _ = ParseColor(p.String(name))
	}
	return v
}

// Group returns nested properties: a JSON object, or the members of a Tiled class.
func (p Properties) Group(name string) Properties {
	if v, ok := p[name].(map[string]any); ok {
		return v
	}
	v, _ := p[name].(Properties)
	return v
}

// List returns a list.
func (p Properties) List(name string) []any {
	v, _ := p[name].([]any)
	return v
}

// Clone returns a copy, never nil, with its own nested properties and lists.
func (p Properties) Clone() Properties {
	if len(p) == 0 {
		return Properties{}
	}
	c := maps.Clone(p)
	for name, v := range p {
		switch v.(type) {
		case Properties, map[string]any, []any:
			c[name] = cloneValue(v)
		}
	}
	return c
}

func cloneValue(v any) any {
	switch v := v.(type) {
	case Properties:
		return v.Clone()
	case map[string]any:
		return map[string]any(Properties(v).Clone())
	case []any:
		c := slices.Clone(v)
		for i := range c {
			c[i] = cloneValue(c[i])
		}
		return c
	}
	return v
}

// With returns p overlaid with over. Nested properties are overlaid in turn,
// and a nil value removes one. It changes neither, and may share memory with both.
func (p Properties) With(over Properties) Properties {
	if len(over) == 0 {
		return p
	}
	if len(p) == 0 {
		return over
	}
	merged := maps.Clone(p)
	for name, v := range over {
		if inner, ok := v.(Properties); ok && p.Group(name) != nil {
			v = p.Group(name).With(inner)
		}
		if merged[name] = v; v == nil {
			delete(merged, name)
		}
	}
	return merged
}

// Size estimates the bytes of memory that p holds.
func (p Properties) Size() int64 { return sizeOf(p) }

func sizeOf(v any) (bytes int64) {
	const word, table = 8, 320
	switch v := v.(type) {
	case Properties:
		for name, inner := range v {
			bytes += 4*word + int64(len(name)) + sizeOf(inner)
		}
		return bytes + table*int64(min(len(v), 1))
	case []any:
		for _, inner := range v {
			bytes += sizeOf(inner)
		}
	case string:
		bytes = int64(len(v))
	}
	return bytes + 3*word
}

// ParseColor reads "#RRGGBB" or, as Tiled writes it, "#AARRGGBB". The "#" is optional.
func ParseColor(s string) (c color.NRGBA, ok bool) {
	switch b, err := hex.DecodeString(strings.TrimPrefix(s, "#")); {
	case err == nil && len(b) == 3:
		return color.NRGBA{R: b[0], G: b[1], B: b[2], A: 255}, true
	case err == nil && len(b) == 4:
		return color.NRGBA{R: b[1], G: b[2], B: b[3], A: b[0]}, true
	}
	return c, false
}
