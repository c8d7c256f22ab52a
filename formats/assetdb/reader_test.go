package assetdb_test

import (
	"bytes"
	"database/sql"
	"encoding/binary"
	"errors"
	"image"
	"image/draw"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/assetdb"
	"github.com/satchel/satchel/formats/mesh"
	"github.com/satchel/satchel/formats/texture"
)

// The databases in testdata are the original compiler's, from testdata/source.
// no-metadata.db is meadow.db without its asset_metadata table.

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func mentions(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("got the error %v, want a mention of %s", err, word)
		}
	}
}

func openBytes(data []byte, limits formats.Limits) (*assetdb.Reader, error) {
	return assetdb.Open(bytes.NewReader(data), int64(len(data)), limits)
}

func open(t *testing.T, path string) *assetdb.Reader {
	t.Helper()
	d := must(openBytes(must(os.ReadFile(path)), formats.Limits{}))
	t.Cleanup(func() { d.Close() })
	return d
}

func entry(t *testing.T, d *assetdb.Reader, key string) *formats.Entry {
	t.Helper()
	found, err := d.Lookup(key)
	if len(found) != 1 {
		t.Fatalf("%s: got %+v, %v", key, found, err)
	}
	return &found[0]
}

func content(t *testing.T, d *assetdb.Reader, key string) (*formats.Entry, []byte) {
	t.Helper()
	e := entry(t, d, key)
	data, err := d.ReadEntry(e, nil)
	if slack := int64(len(data)) - e.Size; err != nil || slack != 0 && (e.Type != formats.Texture || slack < 0 || slack > 4) {
		t.Fatalf("%s: got %d bytes for a Size of %d, %v", key, len(data), e.Size, err)
	}
	return e, data
}

// edited returns a copy of meadow.db, changed by a statement.
func edited(t *testing.T, statement string, args ...any) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "edited.db")
	if err := os.WriteFile(path, must(os.ReadFile("testdata/meadow.db")), 0o666); err != nil {
		t.Fatal(err)
	}
	db := must(sql.Open("sqlite", path))
	defer db.Close()
	must(db.Exec(statement, args...))
	return path
}

func withBlob(t *testing.T, key string, blob []byte) *assetdb.Reader {
	return open(t, edited(t, "UPDATE asset SET value = ? WHERE id = ?", blob, assetdb.ID(key)))
}

// layout joins values in little-endian order.
func layout(values ...any) (blob []byte) {
	for _, v := range values {
		blob = must(binary.Append(blob, binary.LittleEndian, v))
	}
	return blob
}

func TestIDIsDJB2OfSignedBytes(t *testing.T) {
	for path, want := range map[string]int64{
		"": 5381, "a": 177670, "é": 5857809, "model/test.obj": -2884086619520663698, "texture/café.png": -474796070513798674,
	} {
		same(t, assetdb.ID(path), want)
	}
}

func TestMetadataIsNotNeededToLoad(t *testing.T) {
	with, without := open(t, "testdata/meadow.db"), open(t, "testdata/no-metadata.db")
	all := must(with.Entries())
	same(t, len(all), 12)
	for _, listed := range all {
		want, wantData := content(t, with, listed.Key)
		same(t, *want, listed)
		for i, key := range want.Dependencies {
			want.Dependencies[i] = strconv.FormatInt(assetdb.ID(key), 10)
		}
		got, gotData := content(t, without, listed.Key)
		same(t, got, want)
		same(t, gotData, wantData)
		same(t, must(without.LookupID(strconv.FormatUint(uint64(assetdb.ID(listed.Key)), 10)))[0].Type, listed.Type)
	}
	if _, err := without.Entries(); !errors.Is(err, formats.ErrUnlisted) {
		t.Errorf("listing gave %v", err)
	}
}

func TestKeysAreSpelledFreelyWithMetadata(t *testing.T) {
	d := open(t, "testdata/meadow.db")
	same(t, entry(t, d, `.\Texture\CAFE`+"\u0301.png").Key, "texture/café.png")
	same(t, assetdb.ID("texture/bbQk.png"), assetdb.ID("texture/bark.png"))
	same(t, len(must(d.Lookup("texture/bbQk.png"))), 0)
}

func TestTextureHasTheSourcesPixels(t *testing.T) {
	source := must(png.Decode(bytes.NewReader(must(os.ReadFile("testdata/source/meadow/texture/grass.png")))))
	want := image.NewNRGBA(source.Bounds())
	draw.Draw(want, want.Rect, source, image.Point{}, draw.Src)
	_, data := content(t, open(t, "testdata/meadow.db"), "texture/grass.png")
	same(t, must(texture.Decode(data, "", formats.Limits{})).Layers, [][]*image.NRGBA{{want}})
}

func TestDepthGivesLayers(t *testing.T) {
	_, data := content(t, withBlob(t, "texture/bark.png", layout([]uint32{1, 1, 2}, int8(4), uint64(8), []byte("abcdefgh"))), "texture/bark.png")
	img := must(texture.Decode(data, "", formats.Limits{}))
	same(t, []any{img.Kind, len(img.Layers), string(img.Layers[1][0].Pix)}, []any{texture.Volume, 2, "efgh"})
}

var triangle = []float32{0, 0, 0, 0, 1, 2, 0, 0, 1, 1, 0, 3, 0, 0, 0}

func TestMeshSizesCountBytesOrElements(t *testing.T) {
	for _, sizes := range [][2]uint64{{60, 12}, {3, 3}} {
		e, data := content(t, withBlob(t, "model/floor.obj", layout(sizes[0], triangle, sizes[1], []uint32{0, 1, 2})), "model/floor.obj")
		p := must(mesh.Decode(e, data, formats.Limits{})).Parts[0]
		same(t, []any{p.Positions[2], p.UVs[1], p.Normals[0]}, []any{[3]float32{0, 3, 0}, [2]float32{1, 1}, [3]float32{0, 0, 1}})
	}
}

func TestMaterialNeedsItsShaderAndTexturesButNotTheJunk(t *testing.T) {
	same(t, entry(t, open(t, "testdata/cellar.db"), "material/stone.json").Dependencies,
		[]string{"shader/stone.json", "texture/stone.png", "texture/slime.png", "texture/soot.png"})

	want := []string{"shader/basic.json", "texture/checker.png"}
	ids := []int64{assetdb.ID(want[1]), assetdb.ID(want[0])}
	for _, published := range [][]byte{layout(ids), layout(uint64(16), ids), layout(uint64(2), ids)} {
		d := open(t, edited(t, "UPDATE asset_dependencies SET dependencies = ? WHERE id = ?", published, assetdb.ID("material/checker.json")))
		same(t, entry(t, d, "material/checker.json").Dependencies, want)
	}
}

func TestBadBlobIsNamedAndLeavesTheOthers(t *testing.T) {
	for _, c := range []struct {
		key, fault string
		blob       []byte
	}{
		{"texture/bark.png", "TEXTURE", []byte("short")},
		{"texture/bark.png", "60000x60000", layout([]uint32{60000, 60000, 1}, int8(4), uint64(4), uint32(0))},
		{"texture/bark.png", "3 channels", layout([]uint32{1, 1, 1}, int8(3), uint64(3), [3]byte{})},
		{"model/floor.obj", "MESH", layout(uint64(1<<62), triangle)},
		{"model/floor.obj", "index 3", layout(uint64(60), triangle, uint64(12), []uint32{0, 1, 3})},
		{"material/grass.json", "MATERIAL", []byte("short")},
	} {
		d := withBlob(t, c.key, c.blob)
		_, err := d.ReadEntry(entry(t, d, c.key), nil)
		mentions(t, err, c.fault)
		same(t, len(must(d.Entries())), 12)
	}
}

func TestOtherFilesAreRefused(t *testing.T) {
	whole := must(os.ReadFile("testdata/meadow.db"))
	for fault, data := range map[string][]byte{
		"not an SQLite":    []byte("plain text"),
		"50 of its 100":    whole[:50],
		"truncated":        whole[:len(whole)-1],
		"no table asset":   must(os.ReadFile(edited(t, "DROP TABLE asset"))),
		"not an asset":     must(os.ReadFile(edited(t, "DROP TABLE asset; CREATE VIEW asset AS SELECT 1 id, 2 value"))),
		"asset(id, value)": must(os.ReadFile(edited(t, "DROP TABLE asset; CREATE TABLE asset(id integer PRIMARY KEY, x, value AS (zeroblob(9)))"))),
	} {
		_, err := openBytes(data, formats.Limits{})
		mentions(t, err, fault)
	}
}

func TestPathOutsideTheDatabaseIsListedByID(t *testing.T) {
	d := open(t, edited(t, "UPDATE asset_metadata SET path = '../up.png' WHERE path = 'texture/bark.png'"))
	key := strconv.FormatInt(assetdb.ID("texture/bark.png"), 10)
	if !slices.ContainsFunc(must(d.Entries()), func(e formats.Entry) bool { return e.Key == key }) {
		t.Errorf("no entry is called %s", key)
	}
	mentions(t, errors.Join(d.Verify()...), "../up.png", key)
	same(t, open(t, "testdata/meadow.db").Verify(), nil)
}

func TestLimitsHold(t *testing.T) {
	d := must(openBytes(must(os.ReadFile("testdata/meadow.db")), formats.Limits{Bytes: 200, Entries: 5}))
	defer d.Close()
	_, listing := d.Entries()
	_, reading := d.ReadEntry(entry(t, d, "shader/basic.vert"), nil)
	if !errors.Is(listing, formats.ErrLimit) || !errors.Is(reading, formats.ErrLimit) {
		t.Errorf("got %v and %v", listing, reading)
	}
}

var errDisk = errors.New("the disk failed")

// flaky fails one read.
type flaky struct {
	io.ReaderAt
	countdown int
}

func (f *flaky) ReadAt(p []byte, at int64) (int, error) {
	if f.countdown--; f.countdown == 0 {
		return 0, errDisk
	}
	return f.ReaderAt.ReadAt(p, at)
}

func readAll(d *assetdb.Reader) error {
	entries, err := d.Entries()
	for i := range entries {
		_, failure := d.ReadEntry(&entries[i], nil)
		err = errors.Join(err, failure)
	}
	return err
}

func TestEachFailedReadIsNamedAndTheNextWorks(t *testing.T) {
	data := must(os.ReadFile("testdata/meadow.db"))
	for n := 1; ; n++ {
		r := &flaky{bytes.NewReader(data), n}
		d, err := assetdb.Open(r, int64(len(data)), formats.Limits{})
		if err == nil {
			if err = readAll(d); err != nil {
				same(t, readAll(d), nil)
			}
			d.Close()
		}
		if r.countdown > 0 {
			return
		}
		if !errors.Is(err, errDisk) {
			t.Errorf("failing read %d gave %v", n, err)
		}
	}
}

func TestDamageNeverPanics(t *testing.T) {
	data := must(os.ReadFile("testdata/cellar.db"))
	for at := 0; at < len(data); at += 128 {
		data[at] ^= 0xff
		d, err := openBytes(data, formats.Limits{})
		if err == nil {
			err = errors.Join(append(d.Verify(), readAll(d), d.Close())...)
		}
		if data[at] ^= 0xff; err == nil && at%4096 == 0 {
			t.Errorf("the page at %d is damaged, but passes", at)
		}
	}
}

func FuzzOpen(f *testing.F) {
	for _, name := range []string{"cellar", "no-metadata"} {
		f.Add(must(os.ReadFile("testdata/" + name + ".db")))
	}
	f.Fuzz(func(_ *testing.T, data []byte) {
		d, err := openBytes(data, formats.Limits{Entries: 1000})
		if err != nil {
			return
		}
		defer d.Close()
		_, _ = readAll(d), d.Verify()
		_, _ = d.Lookup("material/Checker.json")
	})
}
