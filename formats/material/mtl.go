package material

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/satchel/satchel/formats"
)

// slots gives the slot for each statement that names a texture.
var slots = map[string]string{
	"map_kd": "diffuse", "map_ka": "ambient", "map_ks": "specular", "map_ke": "emissive",
	"map_ns": "shininess", "map_d": "alpha", "map_opacity": "alpha", "map_tr": "transparency",
	"norm": "normal", "map_norm": "normal", "map_normal": "normal", "map_kn": "normal",
	"bump": "bump", "map_bump": "bump", "disp": "displacement", "map_disp": "displacement",
	"decal": "decal", "map_decal": "decal", "refl": "reflection", "map_refl": "reflection",
	"map_pr": "roughness", "map_pm": "metallic", "map_ps": "sheen", "map_ao": "occlusion",
}

// uniforms gives the name and size of each statement's numbers.
var uniforms = map[string]struct {
	name string
	size int
}{
	"kd": {"Diffuse", 3}, "ka": {"Ambient", 3}, "ks": {"Specular", 3}, "ke": {"Emissive", 3},
	"tf": {"Transmission", 3}, "kt": {"Transmission", 3}, "ns": {"Shininess", 1}, "ni": {"Refraction", 1},
	"d": {"Opacity", 1}, "tr": {"Transparency", 1}, "illum": {"Illumination", 1}, "sharpness": {"Sharpness", 1},
	"pr": {"Roughness", 1}, "pm": {"Metallic", 1}, "ps": {"Sheen", 1}, "pc": {"Clearcoat", 1},
	"pcr": {"ClearcoatRoughness", 1}, "aniso": {"Anisotropy", 1}, "anisor": {"AnisotropyRotation", 1},
}

// ParseMTL reads a Wavefront material library, in the file's order.
// Statements that it does not know are passed over.
func ParseMTL(data []byte) ([]*Material, error) {
	text := strings.ReplaceAll(strings.ReplaceAll(string(formats.Text(data)), "\r\n", "\n"), "\r", "\n")
	if text = strings.TrimRight(text, "\x00\x1a"); strings.Contains(text, "\x00") {
		return nil, errors.New("the material library is not UTF-8 text; save the file as UTF-8")
	}
	var (
		library []*Material
		first   string
		p       mtlParser
	)
	for s := range statements(text) {
		switch first = cmp.Or(first, s.keyword); {
		case strings.EqualFold(s.keyword, "newmtl"):
			p.settle()
			p.m = New(s.rest)
			library = append(library, p.m)
		case p.m != nil:
			if err := p.apply(s); err != nil {
				return nil, fmt.Errorf("line %d: %s: %w", s.line, s.keyword, err)
			}
		}
	}
	if p.settle(); library == nil && first != "" {
		return nil, fmt.Errorf("not a material: it starts with %.20q, and has no newmtl", first)
	}
	return library, nil
}

type statement struct {
	line          int
	keyword, rest string
}

// statements joins continued lines, and leaves out blank ones and comments.
func statements(text string) iter.Seq[statement] {
	return func(yield func(statement) bool) {
		var continued strings.Builder
		for number, more := 1, true; more; number++ {
			var line string
			line, text, more = strings.Cut(text, "\n")
			if line = strings.TrimSpace(line); strings.HasPrefix(line, "#") {
				continue
			}
			if start, ok := strings.CutSuffix(line, `\`); ok {
				if continued.WriteString(strings.TrimSpace(start) + " "); more {
					continue
				}
				line = ""
			}
			if continued.Len() > 0 {
				line = strings.TrimSpace(continued.String() + line)
				continued.Reset()
			}
			if keyword, rest := cutWord(line); keyword != "" && !yield(statement{number, keyword, rest}) {
				return
			}
		}
	}
}

// mtlParser fills one material at a time.
type mtlParser struct {
	m        *Material
	uniforms []Uniform // m's so far
	spare    []float64 // memory for values, which would be slow to allocate one by one
}

func (p *mtlParser) apply(s statement) error {
	lower := append(make([]byte, 0, 16), s.keyword...) // unlike strings.ToLower, this stays on the stack
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	if u, ok := uniforms[string(lower)]; ok {
		if len(p.spare) < u.size {
			p.spare = make([]float64, 128)
		}
		values := p.spare[:u.size:u.size]
		p.spare = p.spare[u.size:]
		return p.addUniform(u.name, values, s.rest)
	}
	slot, ok := slots[string(lower)]
	if !ok {
		if slot, ok = strings.CutPrefix(string(lower), "map_"); !ok || slot == "aat" {
			return nil
		}
	}
	texture, face, err := parseMap(withoutComment(s.rest))
	if strings.HasPrefix(face, "cube_") {
		slot += face[len("cube"):]
	}
	if texture.File != "" {
		p.m.Maps[slot] = texture
	}
	return err
}

// addUniform fills values from the rest of a statement.
func (p *mtlParser) addUniform(name string, values []float64, rest string) error {
	rest, _, _ = strings.Cut(rest, "#")
	words := make([]string, 0, 4) // no statement uses more
	for rest = strings.TrimSpace(rest); rest != "" && len(words) < cap(words); {
		var word string
		word, rest = cutWord(rest)
		words = append(words, word)
	}
	if len(words) == 0 || words[0] == "spectral" {
		return nil
	}
	isXYZ := words[0] == "xyz"
	if isXYZ || words[0] == "-halo" {
		words = words[1:]
	}
	if len(words) == 0 || len(words) == 2 && len(values) == 3 {
		return fmt.Errorf("has %d numbers, want %d", len(words), len(values))
	}
	for i := range values {
		word := words[min(i, len(words)-1)] // a lone number stands for all three
		var ok bool
		if values[i], ok = parseNumber(word); !ok {
			return fmt.Errorf("%q is not a number", word)
		}
	}
	if isXYZ && len(values) == 3 {
		x, y, z := values[0], values[1], values[2] // to the sRGB primaries
		values = []float64{3.2406*x - 1.5372*y - 0.4986*z, -0.9689*x + 1.8758*y + 0.0415*z, 0.0557*x - 0.2040*y + 1.0570*z}
	}
	p.uniforms = append(p.uniforms, Uniform{name, values})
	return nil
}

// settle finishes the material, if there is one, with what depends on several statements.
func (p *mtlParser) settle() {
	m := p.m
	if m == nil {
		return
	}
	m.Uniforms, p.uniforms = slices.Clone(p.uniforms), p.uniforms[:0]
	for i, v := range m.Uniform("Diffuse") {
		m.Color[i] = float32(v)
	}
	if m.Maps["diffuse"].File != "" && [3]float32(m.Color[:3]) == [3]float32{} {
		m.Color = [4]float32{1, 1, 1, 1} // Maya gives every textured material "Kd 0 0 0"
	}
	if d := m.Uniform("Opacity"); d != nil {
		m.Color[3] = float32(d[0])
	} else if tr := m.Uniform("Transparency"); tr != nil {
		m.Color[3] = float32(1 - tr[0])
	}
	// Exporters write normal maps as bump maps, for want of a standard statement.
	if bump, ok := m.Maps["bump"]; ok && m.Maps["normal"].File == "" {
		m.Maps["normal"] = bump
		delete(m.Maps, "bump")
	}
}

// cutWord splits off the first word, and the space after it. Text copied from a web page has no-break spaces.
func cutWord(s string) (word, rest string) {
	for i := range len(s) {
		if s[i] == ' ' || s[i] == '\t' || s[i] == 0xC2 && strings.HasPrefix(s[i:], "\u00a0") {
			return s[:i], strings.TrimSpace(s[i:])
		}
	}
	return s, ""
}

// withoutComment drops a trailing comment. 3ds Max names files "Map #1.png", so
// a "#" with no space after it starts one only once there has been an extension.
func withoutComment(s string) string {
	if !strings.Contains(s, "#") {
		return s
	}
	ended := false
	for i := range len(s) {
		ended = ended || s[i] == '.' && i+1 < len(s) && s[i+1] >= 'A' && s[i+1] != '\\'
		spaced := i == 0 || s[i-1] == ' ' || s[i-1] == '\t'
		if s[i] == '#' && spaced && (ended || i+1 == len(s) || s[i+1] == ' ') {
			return strings.TrimSpace(s[:i])
		}
	}
	return s
}

// parseNumber also takes the decimal comma that exporters write in some locales.
func parseNumber(word string) (float64, bool) {
	if v, ok := shortDecimal(word); ok {
		return v, true
	}
	v, err := strconv.ParseFloat(strings.Replace(word, ",", ".", 1), 64)
	return v, err == nil && math.Abs(v) <= math.MaxFloat32
}

// shortDecimal reads up to 15 digits and a point. Those are exact in a float64, so one division rounds as strconv does.
func shortDecimal(word string) (float64, bool) {
	whole, scale, digits := int64(0), int64(0), 0
	for _, c := range []byte(word) {
		switch {
		case c-'0' <= 9:
			whole, scale, digits = whole*10+int64(c-'0'), scale*10, digits+1
		case c == '.' && scale == 0:
			scale = 1
		default:
			return 0, false
		}
	}
	return float64(whole) / float64(max(scale, 1)), digits > 0 && digits <= 15
}
