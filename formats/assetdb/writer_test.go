package assetdb_test

import (
	"bytes"
	"database/sql"
	"errors"
	"image"
	"image/png"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/assetdb"
	"github.com/satchel/satchel/formats/mesh"
	"github.com/satchel/satchel/formats/texture"
)

func item(name, text string) formats.Item {
	e := formats.Entry{Path: name, Type: formats.TypeOf(name), Size: int64(len(text))}
	e.Key, e.Platform, e.Locale = formats.SplitVariant(name)
	return formats.Item{Entry: e, Read: func() ([]byte, error) { return []byte(text), nil }}
}

func sources(folders ...string) (items []formats.Item) {
	for _, folder := range folders {
		fsys := os.DirFS("testdata/source/" + folder)
		for _, name := range must(fs.Glob(fsys, "*/*")) {
			items = append(items, item(formats.Clean(name), string(must(fs.ReadFile(fsys, name)))))
		}
	}
	return items
}

func itemsOf(d *assetdb.Reader) (items []formats.Item) {
	for _, e := range must(d.Entries()) {
		items = append(items, formats.Item{Entry: e, Read: func() ([]byte, error) { return d.ReadEntry(&e, nil) }})
	}
	return items
}

// write returns the new database's path, and the warnings joined.
func write(t *testing.T, o formats.WriteOptions, items ...formats.Item) (path string, warnings error) {
	t.Helper()
	var mu sync.Mutex
	o.Warn = func(err error) {
		mu.Lock()
		defer mu.Unlock()
		warnings = errors.Join(warnings, err)
	}
	path = filepath.Join(t.TempDir(), "out #1 50%.db")
	if err := assetdb.Write(path, items, o); err != nil {
		t.Fatal(err)
	}
	return path, warnings
}

type stored struct {
	kind               string
	blob, dependencies []byte
}

// tables reads a database by path with plain SQL.
func tables(path string) map[string]stored {
	db := must(sql.Open("sqlite", path))
	defer db.Close()
	rows := must(db.Query("SELECT path, type, value, dependencies FROM asset JOIN asset_metadata USING (id) LEFT JOIN asset_dependencies USING (id)"))
	all := map[string]stored{}
	for rows.Next() {
		var key string
		var s stored
		must(0, rows.Scan(&key, &s.kind, &s.blob, &s.dependencies))
		all[key] = s
	}
	return must(all, rows.Err())
}

func TestBlobsMatchTheOriginalCompilers(t *testing.T) {
	for _, name := range []string{"meadow", "cellar"} {
		original := "testdata/" + name + ".db"
		fromSource, warnings := write(t, formats.WriteOptions{}, sources("common", name)...)
		mentions(t, warnings, ".obj", "normals")
		fromBlobs, warnings := write(t, formats.WriteOptions{}, itemsOf(open(t, original))...)
		same(t, warnings, nil)
		for _, path := range []string{fromSource, fromBlobs} {
			ours, theirs := tables(path), tables(original)
			same(t, len(ours), len(theirs))
			for key, want := range theirs {
				got := ours[key]
				switch want.kind {
				case "SHADER_MODULE":
					if path == fromSource {
						want.blob = must(os.ReadFile("testdata/source/common/" + key))
					}
				case "SHADER":
					clear(want.blob[len(want.blob)-7:][:3]) // padding
				case "MATERIAL":
					want.dependencies = want.dependencies[:len(got.dependencies)]
					want.dependencies[24] = byte(len(got.dependencies) - 32) // the original rounds this size up
				}
				same(t, got, want)
			}
		}
	}
}

func strip(width, height int) string {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range img.Pix {
		img.Pix[i] = byte(i)
	}
	var file bytes.Buffer
	must(0, png.Encode(&file, img))
	return file.String()
}

func TestFlaggedTexturesLoadAsFromTheirFiles(t *testing.T) {
	for flags, kind := range map[formats.Flags]string{"mirrorY": "TEXTURE", "depth=2": "TEXTURE", "mipmap": "FILE", "layers=2": "FILE"} {
		source := item("a.png", strip(2, 4))
		source.Flags = flags
		path, _ := write(t, formats.WriteOptions{}, source)
		e, data := content(t, open(t, path), "a.png")
		got, want := must(texture.Decode(data, e.Flags, formats.Limits{})), must(texture.Decode([]byte(strip(2, 4)), flags, formats.Limits{}))
		same(t, []any{tables(path)["a.png"].kind, got.Kind, got.Layers}, []any{kind, want.Kind, want.Layers})
	}
}

func TestMeshKeepsItsPartsAndMaterials(t *testing.T) {
	path, warnings := write(t, formats.WriteOptions{},
		item("a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nusemtl red\nf 1 2 3\nusemtl blue\nf 1 4 2\n"))
	same(t, warnings, nil)
	e, data := content(t, open(t, path), "a.obj")
	m := must(mesh.Decode(e, data, formats.Limits{}))
	last := m.Parts[len(m.Parts)-1]
	same(t, []any{tables(path)["a.obj"].kind, m.Libraries, len(m.Parts), last.Material, last.Positions[last.Indices[1]]},
		[]any{"MESH", []string{"a.mtl"}, 2, "blue", [3]float32{0, 0, 1}})
}

func TestFlippedNormalsSurvive(t *testing.T) {
	source := item("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
	source.Flags = mesh.FlipNormals
	path, _ := write(t, formats.WriteOptions{}, source)
	e, data := content(t, open(t, path), "a.obj")
	same(t, must(mesh.Decode(e, data, formats.Limits{})).Parts[0].Normals[0], [3]float32{0, 0, -1})
}

func TestTypedJSONIsPacked(t *testing.T) {
	const text = `{"type":"LEVEL","array":[0,1,2,3,4,5]}`
	path, _ := write(t, formats.WriteOptions{}, item("a.json", text))
	if blob := tables(path)["a.json"].blob; !bytes.Contains(blob, layout(uint64(24), []int32{0, 1, 2, 3, 4, 5})) {
		t.Errorf("stored %q", blob)
	}
	e, data := content(t, open(t, path), "a.json")
	if _, back, err := formats.Uncook(*e, data, formats.Limits{}); string(back) != text {
		t.Errorf("got %q, %v", back, err)
	}
}

func TestWhatTheTablesHaveNoRoomForIsKept(t *testing.T) {
	rich := item("Boss'); DROP TABLE asset;--", "")
	rich.Entry = formats.Entry{
		Key: rich.Key, Path: "ai/boss.txt", Type: formats.Script, Flags: "x=1", Tags: []string{"a", "b"}, MIME: "text/x-lua",
		Dependencies: []string{"b.txt", "other:c.txt"}, Handle: assetdb.ID(rich.Key),
	}
	path, _ := write(t, formats.WriteOptions{Name: "base"}, rich, item("b.txt", "b"))
	d := open(t, path)
	same(t, *entry(t, d, rich.Key), rich.Entry)
	same(t, d.About().Name, "base")
}

func TestWhatCannotBeKeptIsRefusedOrDroppedByName(t *testing.T) {
	removal := item("gone.txt", "")
	removal.Removed = true
	for mention, items := range map[string][]formats.Item{
		"a@web.txt":  {item("a.txt", ""), item("a@web.txt", "")},
		"gone.txt":   {removal},
		"same ID":    {item("ab.txt", ""), item("bA.txt", "")},
		"broken.png": {item("broken.png", strip(2, 2)[:40])},
	} {
		dir := t.TempDir()
		mentions(t, assetdb.Write(filepath.Join(dir, "a.db"), items, formats.WriteOptions{}), mention)
		same(t, len(must(os.ReadDir(dir))), 0)
	}
	path, warnings := write(t, formats.WriteOptions{Lossy: true}, item("a@web.txt", "web"), item("a.txt", "plain"), item("b@ja.txt", "ja"), removal)
	mentions(t, warnings, "a@web.txt", "b@ja.txt", "gone.txt")
	all := tables(path)
	same(t, []any{slices.Sorted(maps.Keys(all)), string(all["a.txt"].blob)}, []any{[]string{"a.txt", "b.txt"}, "plain"})
}

var modelsRead atomic.Int64

func init() {
	mesh.Register(formats.Format{Name: "counted", Extensions: []string{".counted"}}, func(data []byte, _ formats.Limits) (*mesh.Model, error) {
		modelsRead.Add(1)
		return &mesh.Model{Parts: []mesh.Part{{Mesh: mesh.Mesh{Positions: [][3]float32{{float32(len(data))}}, Indices: make([]uint32, 3)}}}}, nil
	})
}

func TestRebuildCompilesOnlyWhatChangedAndGivesTheSameBytes(t *testing.T) {
	before := append(sources("common", "meadow"), item("a.counted", "a"), item("b.counted", "b"), item("c.counted", "c"))
	after := append(sources("meadow", "common"), item("b.counted", "bb"), item("a.counted", "a"))
	previous, _ := write(t, formats.WriteOptions{}, before...)
	full, _ := write(t, formats.WriteOptions{}, after...)

	modelsRead.Store(0)
	slices.Reverse(after)
	rebuilt, warnings := write(t, formats.WriteOptions{Previous: previous}, after...)
	same(t, modelsRead.Load(), 1)
	mentions(t, warnings, "crate.obj")
	if !bytes.Equal(must(os.ReadFile(rebuilt)), must(os.ReadFile(full))) {
		t.Error("the rebuild differs from a full build")
	}

	db := must(sql.Open("sqlite", previous))
	must(db.Exec("UPDATE asset SET value = zeroblob(length(value))"))
	db.Close()
	rebuilt, _ = write(t, formats.WriteOptions{Previous: previous}, after...)
	same(t, tables(rebuilt), tables(full))
}
