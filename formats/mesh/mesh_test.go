package mesh_test

import (
	"errors"
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/mesh"
	"github.com/satchel/satchel/internal/meshtest"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

// poster faces +Z, with its texture upright.
func poster() mesh.Mesh {
	return mesh.Mesh{
		Positions: [][3]float32{{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {0, 1, 0}},
		UVs:       [][2]float32{{0, 1}, {1, 1}, {1, 0}, {0, 0}},
		Indices:   []uint32{0, 1, 2, 0, 2, 3},
	}
}

func TestEachFlagFlipsOnlyItsOwnThing(t *testing.T) {
	for flags, want := range map[formats.Flags][]float32{ // the second index, the normal's Z, the tangent's X and W
		"": {1, 1, 1, 1}, "flipVertexOrder": {2, 1, 1, 1}, "flipNormals": {1, -1, 1, -1}, "flipTangents": {1, 1, -1, 1},
	} {
		computed, given := poster(), poster()
		given.Finish("")
		for _, m := range []mesh.Mesh{computed, given} {
			m.Finish(flags)
			meshtest.Near(t, string(flags), []float32{float32(m.Indices[1]), m.Normals[0][2], m.Tangents[0][0], m.Tangents[0][3]}, want...)
		}
	}
}

func TestTangentsFollowAMirroredTexture(t *testing.T) {
	m := poster()
	m.UVs = [][2]float32{{1, 1}, {0, 1}, {0, 0}, {1, 0}}
	m.Finish("")
	meshtest.Near(t, "the tangent", m.Tangents[2][:], -1, 0, 0, -1)
}

func TestNormalsDoNotDependOnHowFacesWereCut(t *testing.T) {
	// At this corner of a cube, one face has two triangles and the others have one.
	m := mesh.Mesh{Positions: [][3]float32{{}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 0}}, Indices: []uint32{0, 1, 4, 0, 4, 2, 0, 2, 3, 0, 3, 1}}
	m.FillNormals()
	third := float32(math.Sqrt(1.0 / 3))
	meshtest.Near(t, "the normal", m.Normals[0][:], third, third, third)
}

func noise(vertices int) *mesh.Model {
	random := rand.New(rand.NewPCG(1, uint64(vertices)))
	var m mesh.Mesh
	for range vertices {
		v := [4]float32{float32(random.NormFloat64()), random.Float32(), -random.Float32(), 1}
		m.Positions, m.Normals = append(m.Positions, [3]float32(v[:])), append(m.Normals, [3]float32(v[1:]))
		m.UVs, m.Colors = append(m.UVs, [2]float32(v[1:])), append(m.Colors, v)
		m.Indices = append(m.Indices, random.Uint32N(uint32(vertices)), 0, uint32(vertices-1))
	}
	return &mesh.Model{Libraries: []string{strings.Repeat("a", vertices%7)}, Parts: []mesh.Part{{Name: "noise", Mesh: m}, {Material: "paper", Mesh: poster()}}}
}

// Short streams take only the plain Go path, and long ones the vector path too.
func TestTheCookedFormLosesNothing(t *testing.T) {
	for _, vertices := range []int{0, 1, 3, 4, 5, 16, 37, 140_000} {
		want := noise(vertices)
		cooked := mesh.EncodeCooked(want)
		kept := slices.Clone(cooked)
		if got, err := mesh.DecodeCooked(cooked, formats.Limits{}); !reflect.DeepEqual(got, want) || !slices.Equal(cooked, kept) {
			t.Errorf("%d vertices came back changed (%v)", vertices, err)
		}
		unaligned := append([]byte{0}, cooked...)[1:]
		if got, err := mesh.Consume(&formats.Entry{Cooked: true}, unaligned, formats.Limits{}); err != nil || !slices.Equal(got.Parts[0].Positions, want.Parts[0].Positions) {
			t.Errorf("%d vertices came back changed from an odd address (%v)", vertices, err)
		}
	}
}

func TestTheCookedFormIsAsDocumented(t *testing.T) {
	m := &mesh.Model{Libraries: []string{"m"}, Parts: []mesh.Part{{Name: "a", Mesh: mesh.Mesh{Positions: [][3]float32{{1, 0, 0}}, Indices: []uint32{0, 0, 0}}}}}
	const zero, one = "\x00\x00\x00\x00", "\x01\x00\x00\x00"
	want := "\x89MSH" + one + one + one + "m" + one + one + "a" + zero + zero + one + "\x03\x00\x00\x00" + "\x00\x00" +
		zero + zero + zero + zero + zero + "\x00\x7f\x00\x00"
	if got := string(mesh.EncodeCooked(m)); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDamagedCookedMeshesAreRefused(t *testing.T) {
	cooked := mesh.EncodeCooked(noise(3))
	for n := range cooked {
		if _, err := mesh.DecodeCooked(cooked[:n], formats.Limits{}); err == nil {
			t.Errorf("%d of %d bytes were taken for a mesh", n, len(cooked))
		}
	}
	past := noise(3)
	past.Parts[1].Indices[4] = 4
	if _, err := mesh.DecodeCooked(mesh.EncodeCooked(past), formats.Limits{}); err == nil {
		t.Error("an index past the vertices was accepted")
	}
	cooked[4]++
	if _, err := mesh.DecodeCooked(cooked, formats.Limits{}); err == nil || !strings.Contains(err.Error(), "version 2") {
		t.Errorf("a newer version gave %v", err)
	}
}

func TestFormatsWithoutADecoderAreNamed(t *testing.T) {
	_, err := mesh.Decode(&formats.Entry{Path: "a.obj", Type: formats.Model}, []byte("Kaydara FBX Binary  \x00"), formats.Limits{})
	if !errors.Is(err, formats.ErrUnsupported) || !strings.Contains(err.Error(), "FBX") {
		t.Errorf("got %v", err)
	}
}

func FuzzCooked(f *testing.F) {
	f.Add(mesh.EncodeCooked(noise(6)))
	f.Fuzz(func(t *testing.T, data []byte) {
		if m, err := mesh.Decode(&formats.Entry{Cooked: true}, data, formats.Limits{}); err == nil {
			for i := range m.Parts {
				meshtest.Check(t, &m.Parts[i].Mesh)
			}
		}
	})
}
