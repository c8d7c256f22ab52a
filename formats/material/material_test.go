package material_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/material"
)

const (
	native = `{"shader":"a.kage","textures":{"diffuse":"a.png"},"uniforms":{"M":[[1,2],[3,4]],"On":true,"Tint":"#ff0000"},"color":[1,0.5,0],"blend":"add"}`
	frag   = `{"Key":"Wall","States":{"EnableCulling":false,"EnableDepthTest":false,"EnableStencil":true,"StencilBack":{"Pass":2,"ComparisonKind":3},"RenderMode":2},
		"Shaders":{"Pixel":"Wall_PS","Compute":""},"Replacements":{"ShadowMap":"Shadow"},
		"Resources":[{"ResourceKey":"Brick","SlotName":"TexMain"},{"SlotName":"S","ResourceKind":5,"Description":"WWW_7_N_W"},
		{"ResourceKey":"Depth","SlotName":"TexDepth","IsBoundBySystem":true}]}`
	pipeline = `{"type":"SHADER","val":{"execution_order":"10","vertex":"a.vert","fragment":"a.frag",
		"layout":{"parameters":[{"type":"TEXTURE_FRAGMENT"}]},"ztest":"Greater","zwrite":"1"}}`
	instance = `{"type":"MATERIAL","val":{"shader":"a.json","parameters":[{"type":"TEXTURE_GPU","val":"a.png"},
		{"type":"UNIFORM_HOST","val":{"type":"FLOAT32_2","val":{"x":"1.0","y":2}}}]}}`
)

func parse(t *testing.T, text string, dependencies ...string) *material.Material {
	t.Helper()
	library, err := material.Parse([]byte(text), dependencies)
	if err != nil || len(library) == 0 {
		t.Fatalf("%q: %v", text, err)
	}
	return library[0]
}

func same(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestMTLFileNames(t *testing.T) {
	for statement, file := range map[string]string{
		`map_Kd dark oak  2.png`:                          "dark oak  2.png",
		"MAP_KD\tX:\\art\\my maps\\wood.png \t":           `X:\art\my maps\wood.png`,
		`map_Kd -o 0 -0.5 -s 4 2 1 -clamp on 1.png`:       "1.png",
		`map_Kd -blendu off -mm 0 1 -texres 64 a - b.png`: "a - b.png",
		`map_Kd a b.png -bm 1 -imfchan l`:                 "a b.png",
		`map_Kd "a -s 1.png" -bm 1`:                       "a -s 1.png",
		`map_Kd Map #12.png # the floor`:                  "Map #12.png",
		`map_Kd 3 Map #12.png`:                            "3 Map #12.png",
		`map_Kd a.png #floor`:                             "a.png",
		"map_Kd -s 1 1 1 \\\r\n  a.png":                   "a.png",
		"map_Kd\u00a0a\u00a0b.png":                        "a\u00a0b.png",
		"map_Kd a.png \\":                                 "a.png",
		`map_Kd`:                                          "",
	} {
		same(t, parse(t, "newmtl a\n"+statement).Maps["diffuse"].File, file)
	}
}

func TestMTLValuesAndSlots(t *testing.T) {
	m := parse(t, "\ufeff# a\rnewmtl Material #25\rKd 1 0,5 0 #orange\rKa 0.25\rTr 0.25\rillum 2\rKs spectral a.rfl\rmap_aat on\r"+
		"map_Bump -bm 0.5 -o 1 2 -s 3 -clamp on n.png\rmap_Pr r.png\rrefl -type cube_top t.png\rnewmtl b")
	same(t, m.Name, "Material #25")
	same(t, m.Color, [4]float32{1, 0.5, 0, 0.75})
	same(t, m.Uniform("Ambient"), []float64{0.25, 0.25, 0.25})
	same(t, m.Maps, map[string]material.Map{
		"normal":    {File: "n.png", Offset: [3]float32{1, 2, 0}, Scale: [3]float32{3, 1, 1}, Clamp: true, Bump: 0.5, Gain: 1},
		"roughness": material.NewMap("r.png"), "reflection_top": material.NewMap("t.png"),
	})
	same(t, parse(t, "newmtl\u00a0a\nd 1\nd\u00a00.5").Color[3], float32(0.5))
	same(t, parse(t, "newmtl a\nd 1\nTr 1").Color[3], float32(1))
}

func TestSatchelJSON(t *testing.T) {
	m := parse(t, native)
	same(t, m.Uniforms, []material.Uniform{{Name: "M", Values: []float64{1, 2, 3, 4}}, {Name: "On", Values: []float64{1}}, {Name: "Tint", Values: []float64{1, 0, 0}}})
	same(t, m.Color, [4]float32{1, 0.5, 0, 1})
	same(t, m.States.Blend, "add")
}

func TestFragEngineJSON(t *testing.T) {
	m := parse(t, frag)
	same(t, m.Stages, map[string]string{"vertex": "DefaultSurface_VS", "fragment": "Wall_PS"})
	same(t, m.Replacements, map[string]string{"shadow": "Shadow"})
	same(t, m.States, material.States{
		Linear: true, DepthTest: material.Untested, DepthWrite: true, Mode: 2, Samplers: map[string]string{"S": "WWW_7_N_W"},
		Stencil: &material.Stencil{Back: material.StencilFace{Pass: 2, Comparison: material.LessOrEqual}},
	})
	same(t, m.DoubleSided, true)
}

func TestBlobsHaveTheDatabasesLayout(t *testing.T) {
	u64 := func(b byte) string { return string([]byte{b, 0, 0, 0, 0, 0, 0, 0}) }
	p, err := material.ParsePipeline([]byte(pipeline), nil)
	if err != nil {
		t.Fatal(err)
	}
	same(t, string(p.Blob()), u64(4)+"\x03\x00\x00\x00"+u64(10)+"\x01\x00\x00\x00\x04\x00\x00\x00")

	blob := u64(24) + "\x03\x00\x00\x00" + u64(0) + "\x01\x00\x00\x00\x00\x00\x80\x3f\x00\x00\x00\x40" + u64(32) + u64(0) + u64(12) + u64(12) + u64(12)
	i, err := material.ParseInstance([]byte(instance), nil)
	if err != nil {
		t.Fatal(err)
	}
	same(t, string(i.Blob()), blob)
	same(t, parse(t, strings.Replace(blob, u64(32), u64(2), 1), "s.json", "t.png"), parse(t, blob, "s.json", "t.png")) // a size in elements
	m := parse(t, blob, "s.json", "t.png")
	same(t, []any{m.Shader, m.Maps["0"].File, m.Uniform("1")}, []any{"/s.json", "/t.png", []float64{1, 2}})
}

func TestJSONIsToldByItsContent(t *testing.T) {
	for _, c := range []struct {
		text string
		want formats.Type
		refs []string
	}{
		{native, formats.Material, []string{"a.kage", "a.png"}},
		{frag, formats.Material, []string{"Brick", "DefaultSurface_VS", "Wall_PS"}},
		{instance, formats.Material, []string{"a.json", "a.png"}},
		{pipeline, formats.Shader, []string{"a.vert", "a.frag"}},
		{`{"val":{"shader":"a.json"},"type":"MATERIAL"}`, formats.Material, []string{"a.json"}},
		{`{"shader":"a","textures":{},"hp":3}`, formats.Data, nil},
		{`{"type":"material","name":"iron","price":3}`, formats.Data, nil},
	} {
		e := &formats.Entry{Path: "a.json", Type: formats.Data}
		refs, err := formats.References(e, []byte(c.text), formats.Limits{})
		if got := formats.Detect(e, []byte(c.text)); got != c.want || err != nil || !slices.Equal(refs, c.refs) {
			t.Errorf("%s is %v and names %q, %v", c.text, got, refs, err)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for text, mention := range map[string]string{
		"newmtl a\n\nKd 1 x 1":                           "line 3",
		"# a\nKd 1 1 1":                                  "no newmtl",
		`{"uniforms":{"A":"0.5"}}`:                       `"0.5"`,
		"newmtl a\nKd 1 1":                               "want 3",
		"newmtl a\nmap_Kd -s a.png":                      "-s",
		`{"uniform":{}}`:                                 `"uniform"`,
		`{"uniforms":{"A":"red"}}`:                       `"A"`,
		`{"images":["mask"]}`:                            `"mask"`,
		`{"blend":"screen"}`:                             `"screen"`,
		strings.Replace(instance, `"y"`, `"q"`, 1):       "parameter 1",
		strings.Replace(instance, "_GPU", "_CPU", 1):     "TEXTURE_CPU",
		strings.Repeat("\x00", 16):                       "lost",
		"n\x00e\x00w\x00m\x00t\x00l\x00 \x00a\x00\n\x00": "UTF-8",
	} {
		if _, err := material.Parse([]byte(text), nil); err == nil || !strings.Contains(err.Error(), mention) {
			t.Errorf("%q: got %v, want a mention of %s", text, err, mention)
		}
	}
}

func FuzzParse(f *testing.F) {
	p, _ := material.ParsePipeline([]byte(pipeline), nil)
	i, _ := material.ParseInstance([]byte(instance), nil)
	for _, seed := range []string{native, frag, pipeline, instance, string(p.Blob()), string(i.Blob()), "newmtl a\nKd xyz 1\nbump -o 1 \"a\" -bm 2 # c\\\n"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(_ *testing.T, data []byte) {
		_, _ = material.Parse(data, []string{"a", "b"})
		_, _ = material.ParsePipeline(data, []string{"a"})
		formats.Identify(&formats.Entry{Path: "a.json"}, data)
	})
}

func TestMTLNumbersAreRoundedCorrectly(t *testing.T) {
	for word, want := range map[string]float64{
		"0.3": 0.3, ".1": 0.1, "96.078431": 96.078431, "7.": 7, "-0.7": -0.7, "1e-3": 0.001, "0.12345678901234567890123": 0.12345678901234567890123,
	} {
		same(t, parse(t, "newmtl a\nNs "+word).Uniform("Shininess"), []float64{want})
	}
}
