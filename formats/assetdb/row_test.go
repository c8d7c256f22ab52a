package assetdb

import (
	"testing"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/mesh"
)

// FuzzRow reaches the blobs' layouts without SQLite in between.
func FuzzRow(f *testing.F) {
	model, _ := encodeMesh(&mesh.Model{Parts: []mesh.Part{{Mesh: mesh.Mesh{Positions: [][3]float32{{1}, {2}, {3}}, Indices: []uint32{0, 1, 2}}}}})
	f.Add(model, []byte{}, []byte(`{"libraries":["a"],"parts":[{"name":"b","vertices":3,"indices":3}]}`))
	f.Add([]byte("\x01\x00\x00\x00\x01\x00\x00\x00\x01\x00\x00\x00\x04\x04\x00\x00\x00\x00\x00\x00\x00rgba"), []byte{}, []byte(`{"type":2}`))
	f.Add(make([]byte, 16), make([]byte, 32), []byte(`{"tags":["b","a"]}`))
	f.Fuzz(func(t *testing.T, blob, dependencies, extra []byte) {
		r := row{size: int64(len(blob)), kind: kindOf(blob, len(dependencies) > 0)}
		r.needs, r.fault = directDependencies(r.kind, dependencies, blob)
		r.extras, _ = parseExtras(extra)
		if data, err := r.content(blob, nil, formats.Limits{}); err == nil && r.kind != kindTexture && int64(len(data)) != r.entry().Size {
			t.Errorf("a %s of %d bytes has the Size %d", r.kind, len(data), r.entry().Size)
		}
	})
}
