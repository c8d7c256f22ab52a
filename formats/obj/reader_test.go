package obj_test

import (
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/mesh"
	"github.com/satchel/satchel/formats/obj"
	"github.com/satchel/satchel/internal/meshtest"
)

const (
	square = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
	sign   = "mtllib old sign.mtl\no Sign\nv 0 0 0\nv 2.5 0 0\nv 2.5 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 0.75\nvt 0 0.75\nvn 0 0 1\n" +
		"usemtl Dark Oak\nf 1/1/1 2/2/1 3/3/1 4/4/1\n"
	// roof is two faces at right angles, which meet along a seam in their UVs.
	roof = "v 0 0 0\nv 0 0 1\nv 1 -1 0\nv -1 -1 0\nvt 0 0\nvt 1 1\n%s\nf 1/1 2/1 3/1\n%s\nf 2/2 1/2 4/2\n"
)

func decode(t *testing.T, text string) *mesh.Model {
	t.Helper()
	m, err := obj.Decode([]byte(text), formats.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestEveryWayOfSavingAFileReadsTheSame(t *testing.T) {
	want := &mesh.Model{Libraries: []string{"old sign.mtl"}, Parts: []mesh.Part{{Name: "Sign", Material: "Dark Oak", Mesh: mesh.Mesh{
		Positions: [][3]float32{{0, 0, 0}, {2.5, 0, 0}, {2.5, 1, 0}, {0, 1, 0}},
		Normals:   slices.Repeat([][3]float32{{0, 0, 1}}, 4),
		UVs:       [][2]float32{{0, 1}, {1, 1}, {1, 0.25}, {0, 0.25}},
		Indices:   []uint32{0, 1, 2, 0, 2, 3},
	}}}}
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(sign) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sign)
	for name, text := range map[string]string{
		"clean": sign, "BOM": "\ufeff" + sign, "UTF-16": utf16, "CRLF": with("\n", "\r\n"), "CR": with("\n", "\r"),
		"no last line end": strings.TrimSpace(sign), "DOS end mark": sign + "\x1a", "NUL padding": sign + "\x00\x00",
		"spaces and tabs":     with("\n", " \t\n\n  ", " 0", "\t 0"),
		"continued lines":     with(" 3/3", " \\\n3/3", "2.5 1 ", "2.5 1 \\ \r\n", "mtllib ", "mtllib \\\n"),
		"comments":            "# from C:\\art\\\n" + with("vn 0 0 1", "vn 0 0 1#up", "4/4/1", "4/4/1 # last", ".mtl", ".mtl # wood"),
		"other numbers":       with("2.5", "+25.000000000000000000000E-001", "0.75", ".75"),
		"decimal commas":      with("2.5", "2,5", "0.75", "0,75"),
		"w":                   with("v 0 1 0", "v 0 1 0 1.0", "vt 1 0\n", "vt 1 0 0\n", "vt 0 0\n", "vt 0\n"),
		"relative numbers":    with("1/1/1 2/2/1", "-4/-4/-1 -3/2/-1"),
		"faces first":         "o Sign\nusemtl Dark Oak\nf 1/1/1 2/2/1 3/3/1 4/4/1\n" + with("f 1/1/1 2/2/1 3/3/1 4/4/1\n", ""),
		"lines and points":    sign + "l 1 2\np 1\nf 1 2\nvp 0.5\n",
		"quoted library":      with("old sign.mtl", `"old sign.mtl"`),
		"no normals":          with("/1 ", " ", "/1\n", "\n"),
		"normals not written": with("vn 0 0 1\n", ""),
	} {
		t.Run(name, func(t *testing.T) {
			if got := decode(t, text); !reflect.DeepEqual(got, want) {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestFacesAreGroupedByObjectAndMaterial(t *testing.T) {
	m := decode(t, square+"mtllib a.mtl b c.MTL\nmtllib a.mtl\nf 1 2 3\no A\nusemtl x\nf 1 2 3\nusemtl y\nf 1 2 3\nusemtl x\nf 1 3 4\ng B\nf 1 2 3\n")
	var got []string
	for _, p := range m.Parts {
		got = append(got, fmt.Sprint(p.Name, "/", p.Material, "/", len(p.Indices)/3))
	}
	if want := []string{"//1", "A/x/2", "A/y/1", "B/x/1"}; !slices.Equal(got, want) {
		t.Errorf("parts are %q, want %q", got, want)
	}
	if want := []string{"a.mtl", "b c.MTL"}; !slices.Equal(m.Libraries, want) {
		t.Errorf("libraries are %q, want %q", m.Libraries, want)
	}
}

func TestSmoothingGroupsDecideComputedNormals(t *testing.T) {
	const slope = math.Sqrt2 / 2
	for groups, want := range map[[2]string][]float32{
		{"", ""}: {slope, slope, 0}, {"s 1", ""}: {0, 1, 0}, {"s 1", "s 2"}: {slope, slope, 0},
		{"s 1", "s off"}: {slope, slope, 0}, {"s on", "usemtl other"}: {0, 1, 0},
	} {
		meshtest.Near(t, fmt.Sprint(groups), decode(t, fmt.Sprintf(roof, groups[0], groups[1])).Parts[0].Normals[0][:], want...)
	}
}

func TestVertexColoursRunFromZeroToOne(t *testing.T) {
	for _, color := range []string{"1 0.2 0", "255 51 0", "255 51 0 255"} {
		colors := decode(t, "v 0 0 0\nv 1 0 0 "+color+"\nv 0 1 0\nf 1 2 3\n").Parts[0].Colors
		if want := [][4]float32{{1, 1, 1, 1}, {1, 0.2, 0, 1}, {1, 1, 1, 1}}; !slices.Equal(colors, want) {
			t.Errorf("%s gave %v", color, colors)
		}
	}
}

func TestUnusableNormalsAreComputed(t *testing.T) {
	for _, normal := range []string{"0 0 0", "nan nan nan", "-nan(ind) -1.#IND00 1.#QNAN"} {
		m, err := mesh.Decode(&formats.Entry{Path: "a.obj"}, []byte(square+"vn "+normal+"\nf 1//1 2//1 3//1\n"), formats.Limits{})
		if err != nil {
			t.Fatal(err)
		}
		meshtest.Near(t, normal, m.Parts[0].Normals[0][:], 0, 0, 1)
	}
}

// strip is a row of unit squares that spans many chunks, with relative numbers and continued lines.
func strip(squares int) string {
	var text strings.Builder
	text.WriteString("v 0 0 0\r\nv 0 1 0\r\n")
	for i := range squares {
		fmt.Fprintf(&text, "v %d 0 0\r\nv %[1]d 1 0\r\nf -4 \\\r\n-2 \\\r\n-1 %d\r\n", i+1, 2*i+2)
	}
	return text.String()
}

func TestLargeFilesReadAcrossChunks(t *testing.T) {
	const squares = 40_000
	m := &decode(t, strip(squares)).Parts[0].Mesh
	if area, _ := meshtest.Measure(m); area != squares || len(m.Positions) != 2*squares+2 {
		t.Errorf("the area is %v, over %d vertices", area, len(m.Positions))
	}
	_, err := obj.Decode([]byte(strip(squares)+"v 1 x 1\r\n"+strip(squares)), formats.Limits{})
	if want := fmt.Sprintf(`line %d: "x"`, 2+5*squares+1); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestLooseEdgesArePassedOverWhereverAChunkEnds(t *testing.T) {
	if m := decode(t, square+"f 1 2 3\n"+strings.Repeat("f 1 2\n", 100_000)); len(m.Parts[0].Indices) != 3 {
		t.Errorf("got %v", m.Parts[0].Indices)
	}
}

func TestAPositionInManyFacesKeepsOneVertexForEachUV(t *testing.T) {
	text := square
	for i := range 200 {
		text += fmt.Sprintf("vt %d 0\nf 1/%d 2/1 3/1\n", i, i%100+1)
	}
	if n := len(decode(t, text).Parts[0].Positions); n != 102 {
		t.Errorf("%d vertices, want 102", n)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"":                                 "no faces",
		square:                             "no faces",
		square + "f 1 2 5\n":               "v number 5, but the file has 4",
		square + "vt 0 0\nf 1/1 2/2 3/1\n": "vt number 2",
		square + "f -1 -2 -5\n":            "back past the first v",
		square + "f 0 1 2\n":               `line 5: "0"`,
		square + "f 1 2 99999999999\n":     `line 5: "99999999999"`,
		square + "f 1 2 3\nf 1 2":          "line 6: the face has fewer than three",
		square + "surf 0 1 0 1 1 2 3 4\n":  "NURBS",
		"v 1 2\n":                          "line 1: there are 2 numbers",
		"\rv 1 nan 2\r":                    "line 2: the vertex is not a finite",
		"v 1 1e39 2\n":                     `"1e39" is not a number`,
		"v\x00 \x001\x00\n":                "UTF-8",
	} {
		if _, err := obj.Decode([]byte(text), formats.Limits{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
	if _, err := obj.Decode([]byte(strip(1000)), formats.Limits{Bytes: 100_000}); !errors.Is(err, formats.ErrLimit) {
		t.Errorf("past the limit: %v", err)
	}
	endless := strings.NewReader(square + "f" + strings.Repeat(" 1", 1<<20))
	if _, err := obj.Read(endless, 0, formats.Limits{Bytes: 8 << 20}); !errors.Is(err, formats.ErrLimit) || endless.Len() == 0 {
		t.Errorf("an endless face: %v, with %d bytes unread", err, endless.Len())
	}
	broken := io.MultiReader(strings.NewReader(sign), iotest.ErrReader(io.ErrUnexpectedEOF))
	if _, err := obj.Read(broken, 0, formats.Limits{}); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("from a stream that is cut short: %v", err)
	}
}

// corners describes a model whatever the order of its vertices.
func corners(m *mesh.Model) (all []string) {
	for n, p := range m.Parts {
		for _, i := range p.Indices {
			all = append(all, fmt.Sprint(n, p.Name, p.Material, p.Positions[i], p.Normals[i], p.Colors[i]))
			if p.UVs != nil {
				all = append(all, fmt.Sprint(p.UVs[i], p.Tangents[i]))
			}
		}
	}
	return all
}

func TestCookedAndUncookedFormsLoadAsTheSourceDoes(t *testing.T) {
	source := []byte(sign + "mtllib \"a.mtl b.mtl\"\nv 0.1 0.2 0.3 1 0 0 0.5\nvt 0.3 0.1\nusemtl\nf 1/1 2/5 5/3\no Other\ng Sign\nf 1 3 5\n")
	for _, flags := range []formats.Flags{"", "flipVertexOrder", "flipNormals", "flipTangents", "flipTangents;flipNormals;flipVertexOrder"} {
		e, data := formats.Entry{Path: "sign.obj", Type: formats.Model, Flags: flags}, source
		want, err := mesh.Decode(&e, data, formats.Limits{})
		for _, convert := range []func(formats.Entry, []byte, formats.Limits) (formats.Entry, []byte, error){formats.Cook, formats.Uncook} {
			wasCooked := e.Cooked
			if err == nil {
				e, data, err = convert(e, data, formats.Limits{})
			}
			if err != nil || e.Cooked == wasCooked {
				t.Fatalf("%s: not converted: %v", flags, err)
			}
			if got, err := mesh.Decode(&e, data, formats.Limits{}); err != nil || !slices.Equal(corners(got), corners(want)) {
				t.Errorf("%s, cooked %v: got %+v (%v), want %+v", flags, e.Cooked, got, err, want)
			}
			if refs, err := formats.References(&e, data, formats.Limits{}); !slices.Equal(refs, []string{"old sign.mtl", "a.mtl b.mtl"}) {
				t.Errorf("references are %q (%v)", refs, err)
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(sign))
	f.Add([]byte(strip(2) + "s 1\nv 1 2 3 4 5 6\nf 1 2 5 3 6 4 7\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := obj.Decode(data, formats.Limits{})
		if err != nil {
			return
		}
		again, err := obj.Decode(obj.Encode(m), formats.Limits{})
		if err != nil || len(again.Parts) != len(m.Parts) {
			t.Fatalf("what was written reads as %+v (%v), want %+v", again, err, m)
		}
		for i, p := range m.Parts {
			p.Finish("")
			meshtest.Check(t, &p.Mesh)
			if !slices.Equal(p.Positions, again.Parts[i].Positions) {
				t.Errorf("positions %v came back as %v", p.Positions, again.Parts[i].Positions)
			}
		}
	})
}
