package gltf_test

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/gltf"
	"github.com/satchel/satchel/formats/mesh"
	"github.com/satchel/satchel/internal/meshtest"
)

// buffer has 4 positions, each followed by a normal, at 0; byte indices at 96;
// 4 pairs of shorts at 104; joints at 120; byte weights at 136; floats at 152.
var buffer, _ = binary.Append(nil, binary.LittleEndian, struct {
	Vertices        [8][3]float32
	Indices         [8]uint8
	UVs             [8]uint16
	Joints, Weights [16]uint8
	Floats          [8]float32
}{
	[8][3]float32{{0, 0, 0}, {0, 0, 1}, {2, 0, 0}, {0, 0, 1}, {0, 1, 0}, {0, 0, 1}, {2, 1, 0}, {0, 0, 1}},
	[8]uint8{0, 1, 2, 2, 1, 3},
	[8]uint16{0, 65535, 65535, 65535, 0, 0, 65535, 0},
	[16]uint8{4: 1, 8: 0, 9: 1, 12: 1, 13: 77},
	[16]uint8{0: 255, 4: 255, 8: 100, 9: 100, 12: 255},
	[8]float32{0, 2, 4, 5, 6, 7, 8, 9},
})

// sign is a 2 by 1 rectangle that faces +Z.
const sign = `{"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
"nodes": [{"name": "Sign", "mesh": 0}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 3}, "indices": 2}]}],
"buffers": [{"uri": "my%20sign.bin"}],
"bufferViews": [{"buffer": 0, "byteLength": 96, "byteStride": 24}, {"buffer": 0, "byteOffset": 96, "byteLength": 88}],
"accessors": [
	{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
	{"bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 4, "type": "VEC3"},
	{"bufferView": 1, "componentType": 5121, "count": 6, "type": "SCALAR"},
	{"bufferView": 1, "byteOffset": 8, "componentType": 5123, "normalized": true, "count": 4, "type": "VEC2"},
	{"bufferView": 1, "byteOffset": 24, "componentType": 5121, "count": 4, "type": "VEC4"},
	{"bufferView": 1, "byteOffset": 40, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC4"},
	{"bufferView": 1, "byteOffset": 56, "componentType": 5126, "count": 2, "type": "SCALAR"},
	{"bufferView": 1, "byteOffset": 64, "componentType": 5126, "count": 2, "type": "VEC3"},
	{"componentType": 5126, "count": 4, "type": "VEC3", "sparse": {"count": 1,
		"indices": {"bufferView": 1, "byteOffset": 5, "componentType": 5121}, "values": {"bufferView": 1, "byteOffset": 64}}}
]}`

func with(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(sign) }

const signNode = `{"name": "Sign", "mesh": 0}`

var (
	// skinned has its joints listed before their parent.
	skinned = with(`"NORMAL": 1`, `"NORMAL": 1, "JOINTS_0": 4, "WEIGHTS_0": 5`, signNode+`]`,
		`{"mesh": 0, "skin": 0, "translation": [50, 0, 0]}, {"name": "Tip", "translation": [0, 0, 4]}, {"name": "Root", "children": [1]}],
		"skins": [{"joints": [2, 1]}], "animations": [
			{"name": "Wave", "samplers": [{"input": 6, "output": 7}], "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}]},
			{"name": "Wave"}, {}]`)
	painted = with(`"indices": 2`, `"indices": 2, "material": 0`, `"scene": 0`, `"materials": [{"name": "Paint", "doubleSided": true, "alphaMode": "MASK",
		"pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0, 1], "baseColorTexture": {"index": 0,
			"extensions": {"KHR_texture_transform": {"offset": [0, 1], "rotation": 1.57079632679, "scale": [0.5, 0.5]}}}},
		"normalTexture": {"index": 1}, "emissiveTexture": {"index": 1}}],
		"textures": [{"source": 0, "sampler": 0}, {"extensions": {"EXT_texture_webp": {"source": 1}}}], "samplers": [{"magFilter": 9728, "wrapT": 33648}],
		"images": [{"uri": "100%.png"}, {"uri": "data:image/webp;base64,aGk="}]`)
)

func glb(text string) string {
	chunk := func(kind, body string) string {
		return string(binary.LittleEndian.AppendUint32(nil, uint32(len(body)))) + kind + body
	}
	body := chunk("JSON", strings.Replace(text, `"uri": "my%20sign.bin"`, "", 1)+"\x00") + chunk("BIN\x00", string(buffer)) + chunk("MORE", "")
	return "glTF\x02\x00\x00\x00" + string(binary.LittleEndian.AppendUint32(nil, uint32(12+len(body)))) + body
}

func load(text string, limits formats.Limits) (*gltf.File, *gltf.Model, error) {
	f, err := gltf.Open([]byte(text), func(ref string) ([]byte, error) {
		if ref != "my sign.bin" {
			return nil, fmt.Errorf("%s: %w", ref, fs.ErrNotExist)
		}
		return buffer, nil
	}, limits)
	if err != nil {
		return nil, nil, err
	}
	m, err := f.Model("")
	for i := range f.Animations() {
		if err == nil {
			_, err = f.Animation(i)
		}
	}
	return f, m, err
}

func model(t *testing.T, text string) *gltf.Model {
	t.Helper()
	_, m, err := load(text, formats.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestEveryWayOfStoringAMeshReadsTheSame(t *testing.T) {
	want := mesh.Mesh{
		Positions: [][3]float32{{0, 0, 0}, {2, 0, 0}, {0, 1, 0}, {2, 1, 0}}, UVs: [][2]float32{{0, 1}, {1, 1}, {0, 0}, {1, 0}},
		Normals: slices.Repeat([][3]float32{{0, 0, 1}}, 4), Tangents: slices.Repeat([][4]float32{{1, 0, 0, 1}}, 4), Indices: []uint32{0, 1, 2, 2, 1, 3},
	}
	for name, text := range map[string]string{
		"escaped name": sign, "raw name": with("%20", " "), "BOM": "\ufeff" + sign, "GLB": glb(sign),
		"data URI":             with("my%20sign.bin", "data:application/octet-stream;base64,"+base64.StdEncoding.EncodeToString(buffer)),
		"integers as decimals": with(`"count": 4,`, `"count": 4.0,`, `: 96`, `: 9.6e1`),
		"no scene":             with(`"scene": 0, "scenes": [{"nodes": [0]}],`, ""),
		"no nodes":             with(signNode, ""),
		"another scene's node": with(signNode, signNode+`, {"mesh": 0}`),
		"lines as well":        with(`"indices": 2}`, `"indices": 2}, {"attributes": {"POSITION": 0}, "mode": 1}`),
		"known extension":      with(`"scene": 0`, `"extensionsRequired": ["KHR_mesh_quantization"], "extensionsUsed": ["X_other"]`),
	} {
		t.Run(name, func(t *testing.T) {
			if m := model(t, text); len(m.Parts) != 1 || !reflect.DeepEqual(m.Parts[0].Mesh, want) {
				t.Errorf("got %+v", m.Parts)
			}
		})
	}
}

func TestStripsAndFansKeepTheirWinding(t *testing.T) {
	for mode, want := range map[string][]uint32{"5": {0, 1, 2, 1, 3, 2}, "6": {1, 2, 0, 2, 3, 0}} {
		if got := model(t, with(`"indices": 2`, `"mode": `+mode)).Parts[0].Indices; !slices.Equal(got, want) {
			t.Errorf("mode %s gave %v, want %v", mode, got, want)
		}
	}
}

func TestMeshesWithoutNormalsAreFlat(t *testing.T) {
	p := model(t, with(`"NORMAL": 1`, `"COLOR_0": 1`)).Parts[0]
	if len(p.Positions) != 6 || p.Normals[5] != [3]float32{0, 0, 1} || p.UVs[5] != [2]float32{1, 0} || p.Colors[5] != [4]float32{0, 0, 1, 1} {
		t.Errorf("got %+v", p.Mesh)
	}
}

func TestPrimitivesThatShareAccessorsKeepOnlyTheirOwnVertices(t *testing.T) {
	p := model(t, with(`"componentType": 5121, "count": 6`, `"byteOffset": 3, "componentType": 5121, "count": 3`)).Parts[0]
	if !slices.Equal(p.Positions, [][3]float32{{2, 0, 0}, {0, 1, 0}, {2, 1, 0}}) || !slices.Equal(p.Indices, []uint32{1, 0, 2}) || p.UVs[2] != [2]float32{1, 0} {
		t.Errorf("got %+v", p.Mesh)
	}
}

func TestNodeTransformsAreApplied(t *testing.T) {
	m := model(t, with(`"nodes": [0]`, `"nodes": [1]`, signNode, `{"mesh": 0, "scale": [1, 1, -1], "translation": [0, 0, -3]},
		{"children": [0], "matrix": [0, 0, -1, 0,  0, 2, 0, 0,  1, 0, 0, 0,  0, 10, 0, 1]}`))
	p := m.Parts[0]
	meshtest.Near(t, "the far corner", p.Positions[3][:], -3, 12, -2)
	meshtest.Near(t, "the normal", p.Normals[3][:], -1, 0, 0)
	facing := mesh.FaceNormal(&p.Positions[p.Indices[0]], &p.Positions[p.Indices[1]], &p.Positions[p.Indices[2]])
	meshtest.Near(t, "a mirrored face's front", facing[:], -1, 0, 0)
	if m.Nodes[0].Parent != -1 || m.Nodes[1].Parent != 0 || p.Binding.Node != 1 {
		t.Errorf("the nodes are %+v", m.Nodes)
	}
}

func TestSparseMorphTargetsHaveTheirDefaultWeights(t *testing.T) {
	p := model(t, with(`"indices": 2}]`, `"indices": 2, "targets": [{"POSITION": 8}]}], "weights": [0.5]`)).Parts[0]
	meshtest.Near(t, "the last two corners", append(p.Positions[2][:], p.Positions[3][:]...), 0, 1, 0, 4, 3.5, 3)
}

func TestSkinnedVerticesFollowTheirJointsAndNotTheirNode(t *testing.T) {
	f, m, err := load(skinned, formats.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	p := m.Parts[0]
	if want := [][3]float32{{0, 0, 0}, {2, 0, 4}, {0, 1, 2}, {2, 1, 4}}; !slices.Equal(p.Positions, want) {
		t.Errorf("at rest: %v, want %v", p.Positions, want)
	}
	if names := f.Animations(); !slices.Equal(names, []string{"Wave", "1", "2"}) {
		t.Errorf("the animations are %q", names)
	}
	channels, _ := f.Animation(0)
	channels[0].Blend(&m.Nodes[channels[0].Node], 1, 1)
	var posed mesh.Mesh
	p.Binding.Deform(&posed, m.Nodes, mesh.AppendWorld(nil, m.Nodes))
	meshtest.Near(t, "half way through, the tip", posed.Positions[1][:], 7.5, 6.5, 7.5)
}

func TestMaterialsNameOrHoldTheirImages(t *testing.T) {
	p := model(t, painted).Parts[0]
	m := p.Material
	if m.Name != "Paint" || !m.DoubleSided || m.Color != [4]float32{1, 0.5, 0, 1} || m.States.Linear || m.Maps["diffuse"].File != "100%.png" {
		t.Errorf("got %+v", m.Material)
	}
	if m.Uniform("AlphaCutoff")[0] != 0.5 || !slices.Equal(m.Uniform("Wrap"), []float64{0, 2}) {
		t.Errorf("the uniforms are %v", m.Uniforms)
	}
	if image := m.Embedded["normal"]; string(image.Data) != "hi" || image != m.Embedded["emissive"] {
		t.Errorf("the images are %+v", m.Embedded)
	}
	meshtest.Near(t, "the transformed top right UV", p.UVs[3][:], 0, 0.5)
	if refs, err := formats.References(&formats.Entry{Path: "a.gltf"}, []byte(painted), formats.Limits{}); !slices.Equal(refs, []string{"100%.png", "my sign.bin"}) {
		t.Errorf("the references are %q (%v)", refs, err)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		with(`"scene": 0`, `"extensionsRequired": ["KHR_draco_mesh_compression"]`): "requires KHR_draco_mesh_compression",
		`{"scene": "main", "asset": {"version": "1.0"}}`:                           "glTF 1.0 is not supported",
		`{}`:                                                      "no asset.version",
		glb(sign)[:200]:                                           "cut short",
		with("my%20", "no "):                                      "no sign.bin",
		with(`: 88`, `: 89`):                                      "buffer 0 is cut short",
		with(`"count": 6`, `"count": 89`):                         "89 elements do not fit",
		with(`"count": 6`, `"count": 12`):                         "index 255 is past its 4 vertices",
		with(`"mesh": 0`, `"mesh": 1`):                            "no mesh 1",
		with(`"mesh": 0`, `"mesh": -1`):                           "-1, not a whole number",
		with(`"mesh": 0`, `"children": [0]`):                      "cycle",
		with(`"NORMAL": 1`, `"NORMAL": 7`):                        "NORMAL: there are 2 values for 4",
		with(`"NORMAL": 1`, `"NORMAL": 3`):                        `wrong type, "VEC2"`,
		with(`"indices": 2`, `"mode": 0`):                         "only points or lines",
		with(signNode, `{"children": [1, 1]}, {}`):                "more than one parent",
		strings.Replace(skinned, "[2, 1]", "[2]", 1):              "joint 1, but skin 0 has 1",
		strings.Replace(skinned, `"output": 7`, `"output": 0`, 1): "4 values for 2 times",
	} {
		if _, _, err := load(text, formats.Limits{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSmallFilesThatClaimMuchAreRefused(t *testing.T) {
	const accessor = `{"bufferView": 0, "componentType": 5126, "count": 4`
	for name, text := range map[string]string{
		"zeros": with(accessor, `{"componentType": 5126, "count": 2000000000`),
		"copies": with(accessor, `{"componentType": 5126, "count": 300000`, `"scenes": [{"nodes": [0]}],`, "",
			`, "NORMAL": 1, "TEXCOORD_0": 3}, "indices": 2`, "}", signNode, signNode+strings.Repeat(`, {"mesh": 0}`, 200)),
	} {
		if _, _, err := load(text, formats.Limits{}); !errors.Is(err, formats.ErrLimit) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func FuzzOpen(f *testing.F) {
	for _, text := range []string{sign, skinned, painted, glb(skinned), with(`"indices": 2`, `"mode": 5, "targets": [{"POSITION": 8}]`)} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, m, err := load(text, formats.Limits{Bytes: 1 << 20})
		if err != nil {
			return
		}
		for i := range file.Animations() {
			channels, _ := file.Animation(i)
			for _, c := range channels {
				c.Blend(&m.Nodes[c.Node], 1, 1)
			}
		}
		for _, p := range m.Parts {
			meshtest.Check(t, &p.Mesh)
			p.Binding.Deform(new(mesh.Mesh), m.Nodes, mesh.AppendWorld(nil, m.Nodes))
		}
	})
}
