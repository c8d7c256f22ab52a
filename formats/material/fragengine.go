package material

import (
	"cmp"
	"maps"
	"strconv"
	"strings"

	"github.com/satchel/satchel/formats"
)

type fragEngineJSON struct {
	Key    string
	States struct {
		EnableDepthTest, EnableDepthWrite, EnableCulling, EnableStencil bool

		StencilFront, StencilBack                                StencilFace
		StencilReadMask, StencilWriteMask, StencilReferenceValue uint32
		RenderMode                                               int
		ZSortingBias                                             float32
	}
	Shaders      struct{ Vertex, Pixel, Compute, Geometry, TesselationCtrl, TesselationEval string }
	Replacements struct{ SimplifiedVersion, ShadowMap string }
	Resources    []struct {
		ResourceKey, SlotName, Description string
		SlotIndex                          int
		ResourceKind                       *int
		IsBoundBySystem                    bool
	}
	ConstantBuffers []struct {
		Constants []struct{ Name, Value string }
	}
}

// FragEngine's kinds of resource.
const (
	kindTexture = 3 + iota
	kindWritableTexture
	kindSampler
)

func parseFragEngine(data []byte) (*Material, error) {
	var file fragEngineJSON
	s := &file.States
	s.EnableDepthTest, s.EnableDepthWrite, s.EnableCulling, s.RenderMode = true, true, true, 1
	file.Shaders.Vertex, file.Shaders.Pixel = "DefaultSurface_VS", "DefaultSurface_PS"
	if err := formats.UnmarshalJSON(data, &file); err != nil {
		return nil, err
	}
	m := New(file.Key)
	m.DoubleSided = !s.EnableCulling
	m.States.DepthWrite, m.States.Mode, m.States.SortBias = s.EnableDepthWrite, s.RenderMode, s.ZSortingBias
	if !s.EnableDepthTest {
		m.States.DepthTest = Untested
	}
	if s.EnableStencil {
		m.States.Stencil = &Stencil{s.StencilFront, s.StencilBack, s.StencilReadMask, s.StencilWriteMask, s.StencilReferenceValue}
	}
	m.Stages = withoutEmpty(map[string]string{
		"vertex": file.Shaders.Vertex, "fragment": file.Shaders.Pixel, "compute": file.Shaders.Compute, "geometry": file.Shaders.Geometry,
		"tessellationControl": file.Shaders.TesselationCtrl, "tessellationEvaluation": file.Shaders.TesselationEval,
	})
	m.Replacements = withoutEmpty(map[string]string{"simplified": file.Replacements.SimplifiedVersion, "shadow": file.Replacements.ShadowMap})
	m.States.Samplers = map[string]string{}
	for _, r := range file.Resources {
		slot := cmp.Or(r.SlotName, strconv.Itoa(r.SlotIndex))
		switch kind := *cmp.Or(r.ResourceKind, new(kindTexture)); {
		case kind == kindSampler:
			m.States.Samplers[slot] = r.Description
			m.States.Linear = m.States.Linear || strings.ContainsAny(r.Description, "78")
		case (kind == kindTexture || kind == kindWritableTexture) && r.ResourceKey != "" && !r.IsBoundBySystem:
			m.Maps[cmp.Or(map[string]string{"TexMain": "diffuse", "TexNormal": "normal"}[slot], slot)] = NewMap(r.ResourceKey)
		}
	}
	for _, buffer := range file.ConstantBuffers {
		for _, constant := range buffer.Constants {
			if values := numbersIn(constant.Value); values != nil {
				m.Set(constant.Name, values...)
			}
		}
	}
	return m, nil
}

func withoutEmpty(m map[string]string) map[string]string {
	maps.DeleteFunc(m, func(_, v string) bool { return v == "" })
	return m
}

// numbersIn reads "1, 0.5" or "(1 0.5)". FragEngine never reads its constants, so other text is no fault.
func numbersIn(text string) (values []float64) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" ,;()[]<>", r) }) {
		v, ok := parseNumber(word)
		if !ok {
			return nil
		}
		values = append(values, v)
	}
	return values
}
