package bench_test

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/formats/mesh"
	"github.com/satchel/satchel/loader"
)

// knobbly returns a bumpy ring with side*side vertices.
func knobbly(side int) *mesh.Mesh {
	m := new(mesh.Mesh)
	for i := range side * side {
		u, v := float64(i/side)/float64(side-1), float64(i%side)/float64(side-1)
		sinU, cosU := math.Sincos(2 * math.Pi * u)
		sinV, cosV := math.Sincos(2 * math.Pi * v)
		r := 1 + 0.1*math.Sin(18*math.Pi*u)*math.Cos(14*math.Pi*v)
		m.Positions = append(m.Positions, [3]float32{float32((3 + r*cosV) * cosU), float32(r * sinV), float32((3 + r*cosV) * sinU)})
		m.UVs = append(m.UVs, [2]float32{float32(u), float32(v)})
		if a, n := uint32(i), uint32(side); u < 1 && v < 1 {
			m.Indices = append(m.Indices, a, a+1, a+n, a+1, a+n+1, a+n)
		}
	}
	m.FillNormals()
	return m
}

// objText writes m as exporters do. With apart, a corner's three numbers differ, as Blender's do.
func objText(m *mesh.Mesh, apart bool) []byte {
	var text []byte
	var skip uint32
	if apart {
		text, skip = []byte("vt 0 0\nvn 0 0 1\nvn 0 0 1\n"), 1
	}
	for _, p := range m.Positions {
		text = fmt.Appendf(text, "v %f %f %f\n", p[0], p[1], p[2])
	}
	for _, uv := range m.UVs {
		text = fmt.Appendf(text, "vt %f %f\n", uv[0], uv[1])
	}
	for _, n := range m.Normals {
		text = fmt.Appendf(text, "vn %f %f %f\n", n[0], n[1], n[2])
	}
	for t := range slices.Chunk(m.Indices, 3) {
		text = append(text, 'f')
		for _, i := range t {
			text = fmt.Appendf(text, " %d/%d/%d", i+1, i+1+skip, i+1+2*skip)
		}
		text = append(text, '\n')
	}
	return text
}

// BenchmarkOBJ loads a million triangles, from mounting to the indexed Model with its tangents.
func BenchmarkOBJ(b *testing.B) {
	peer := objPeer(b)
	ring := knobbly(708)
	for _, numbers := range []string{"alike", "apart"} {
		b.Run(numbers, func(b *testing.B) {
			model := files{"a.obj": objText(ring, numbers == "apart")}
			folder, triangles := model.folder(b), 0
			plain := func() (took time.Duration) {
				took, triangles = peer(b, filepath.Join(folder, "a.obj"))
				return took
			}
			load := func(m *loader.Manager) error {
				if got := len(loader.Must(loader.From[asset.Model](m, "a.obj")).Parts[0].Indices) / 3; got != triangles {
					return fmt.Errorf("%d triangles, but the peer found %d", got, triangles)
				}
				return nil
			}
			b.Run("text", func(b *testing.B) { race(b, plain, mounted(b, folder, load)) })
			b.Run("pack", func(b *testing.B) { race(b, plain, mounted(b, model.pack(b), load)) })
		})
	}
}

// objPeer returns tinyobjloader where a C++ compiler and its header are
// installed (Debian's g++ and libtinyobjloader-dev), and otherwise plain Go.
func objPeer(b *testing.B) func(b *testing.B, file string) (took time.Duration, triangles int) {
	driver := filepath.Join(b.TempDir(), "tinyobj")
	if out, err := exec.Command("c++", "-O2", "-o", driver, "testdata/tinyobj.cc").CombinedOutput(); err != nil {
		b.Logf("measuring beside plain Go, as tinyobjloader did not compile: %v\n%s", err, out)
		return plainOBJ
	}
	return func(b *testing.B, file string) (took time.Duration, triangles int) {
		if _, err := fmt.Sscan(string(loader.Must(exec.Command(driver, file).Output())), &took, &triangles); err != nil {
			b.Fatal(err)
		}
		return took, triangles
	}
}

// plainOBJ only parses the numbers, and builds no index.
func plainOBJ(_ *testing.B, file string) (time.Duration, int) {
	start, numbers := time.Now(), map[string][]float64{}
	for lines := bufio.NewScanner(bytes.NewReader(loader.Must(os.ReadFile(file)))); lines.Scan(); {
		words := strings.Fields(strings.ReplaceAll(lines.Text(), "/", " "))
		for _, word := range words[1:] {
			numbers[words[0]] = append(numbers[words[0]], loader.Must(strconv.ParseFloat(word, 32)))
		}
	}
	return time.Since(start), len(numbers["f"]) / 9
}

func BenchmarkSTL(b *testing.B) {
	type facet struct {
		Normal  [3]float32
		Corners [3][3]float32
		_       uint16
	}
	ring := knobbly(200)
	facets := make([]facet, len(ring.Indices)/3)
	for i, index := range ring.Indices {
		facets[i/3].Corners[i%3] = ring.Positions[index]
	}
	data := loader.Must(binary.Append(binary.LittleEndian.AppendUint32(make([]byte, 80), uint32(len(facets))), binary.LittleEndian, facets))
	raceFile[asset.Model](b, "a.stl", data, func(data []byte) error {
		_, err := binary.Decode(data[84:], binary.LittleEndian, make([]facet, len(facets)))
		return err
	}, "folder", "bpkg")
}

func BenchmarkGLB(b *testing.B) {
	ring, le := knobbly(200), binary.LittleEndian
	var body []byte
	var accessors []string
	for i, array := range []any{ring.Positions, ring.Normals, ring.UVs, ring.Indices} {
		layout := fmt.Sprintf(`"componentType": 5126, "count": %d, "type": "VEC%d"`, len(ring.Positions), 3-i/2)
		if i == 3 {
			layout = fmt.Sprintf(`"componentType": 5125, "count": %d, "type": "SCALAR"`, len(ring.Indices))
		}
		accessors = append(accessors, fmt.Sprintf(`{"bufferView": 0, "byteOffset": %d, %s}`, len(body), layout))
		body = loader.Must(binary.Append(body, le, array))
	}
	text := fmt.Sprintf(`%-1024s`, fmt.Sprintf(`{"asset": {"version": "2.0"}, "buffers": [{}], "bufferViews": [{"byteLength": %d}], "accessors": [%s],
		"meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 3}]}]}`, len(body), strings.Join(accessors, ",")))
	chunks := slices.Concat(le.AppendUint32(nil, uint32(len(text))), []byte("JSON"+text), le.AppendUint32(nil, uint32(len(body))), []byte("BIN\x00"), body)
	data := append(le.AppendUint32([]byte("glTF\x02\x00\x00\x00"), uint32(12+len(chunks))), chunks...)
	raceFile[asset.Model](b, "a.glb", data, func(data []byte) error {
		n, r := len(ring.Positions), bytes.NewReader(data[len(data)-len(body):])
		for _, array := range []any{make([][3]float32, n), make([][3]float32, n), make([][2]float32, n), make([]uint32, len(ring.Indices))} {
			if err := binary.Read(r, le, array); err != nil {
				return err
			}
		}
		return json.Unmarshal(data[20:][:len(text)], new(map[string]any))
	}, "folder", "bpkg")
}
