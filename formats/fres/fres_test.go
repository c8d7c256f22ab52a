package fres_test

import (
	"bytes"
	"compress/flate"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/zeebo/xxh3"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/bpkg"
	"github.com/satchel/satchel/formats/containertest"
	"github.com/satchel/satchel/formats/fres"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestTheBundlersBatchesMountByEitherFile(t *testing.T) {
	for _, dir := range []string{"batch", "batch-as-bundled"} {
		var want struct {
			Assets []struct{ Key, SHA256 string }
		}
		if err := json.Unmarshal(must(os.ReadFile("testdata/"+dir+"/"+dir+".expected.json")), &want); err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{"WharfPackage.fres", "WharfPackage.cpkg"} {
			l := must(fres.Open(os.DirFS("testdata"), dir+"/"+name, formats.Limits{}))
			for _, a := range want.Assets {
				if data, err := containertest.Read(l, a.Key); a.SHA256 != "" && fmt.Sprintf("%x", sha256.Sum256([]byte(data))) != a.SHA256 {
					t.Errorf("%s/%s: %s is wrong (%v)", dir, name, a.Key, err)
				}
			}
			for _, e := range must(l.Entries()) {
				if data, err := containertest.Read(l, e.Key); int64(len(data)) != e.Size || e.Size == 0 {
					t.Errorf("%s/%s: %s has %d bytes, listed as %d (%v)", dir, name, e.Key, len(data), e.Size, err)
				}
			}
		}
	}
}

func deflated(plain []byte) []byte {
	var out bytes.Buffer
	w := must(flate.NewWriter(&out, flate.BestSpeed))
	must(w.Write(plain))
	w.Close()
	return out.Bytes()
}

// batch is a.cpkg, with a descriptor of another name that has the given fields and one resource, "r".
func batch(packed []byte, fields, resource string) fstest.MapFS {
	return fstest.MapFS{"a.cpkg": {Data: packed}, "list.fres": {Data: fmt.Appendf(nil,
		`{"DataFilePath":"./A.cpkg","DataFileType":1,%s"ResourceCount":1,"Resources":[{%s"ResourceKey":"r"}]}`, fields, resource)}}
}

func read(fsys fs.FS, name string, limits formats.Limits) (string, error) {
	l, err := fres.Open(fsys, name, limits)
	if err != nil {
		return "", err
	}
	defer l.Close()
	return containertest.Read(l, "r")
}

func TestAnInconsistentBatchIsAnErrorThatNamesIt(t *testing.T) {
	packed := deflated([]byte("0123456789"))
	for words, fsys := range map[string]fstest.MapFS{
		"DataFileSize is 99":  batch(packed, `"DataFileSize":99,`, ""),
		"DataFileHash is 7":   batch(packed, `"DataFileHash":7,`, ""),
		"reaches to byte 11":  batch(packed, "", `"DataOffset":5,"DataSize":6,`),
		"reaches to byte 12":  batch(packed, "", `"DataOffset":12,`),
		"damaged or truncate": batch(packed[:8], "", ""),
		"Limits.Bytes":        batch(packed, "", `"DataOffset":4000000000,"DataSize":1,`),
	} {
		if _, err := read(fsys, "a.cpkg", formats.Limits{}); err == nil || !strings.Contains(err.Error(), words) || !strings.Contains(err.Error(), "a.cpkg") {
			t.Errorf("got %v, want %q", err, words)
		}
	}
	if _, err := read(fstest.MapFS{"a.cpkg": {}}, "a.cpkg", formats.Limits{}); err == nil || !strings.Contains(err.Error(), "a.fres") {
		t.Errorf("with no descriptor, got %v", err)
	}
}

func TestABombIsRefusedBeforeItGetsTheMemory(t *testing.T) {
	const size = 96 << 20
	fsys := batch(deflated(make([]byte, size)), `"UncompressedFileSize":10,`, "")
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := read(fsys, "list.fres", formats.Limits{Bytes: size - 1})
	if runtime.ReadMemStats(&after); !errors.Is(err, formats.ErrLimit) || after.TotalAlloc-before.TotalAlloc > size/2 {
		t.Errorf("got %v after allocating %d bytes", err, after.TotalAlloc-before.TotalAlloc)
	}
	if data, err := read(fsys, "list.fres", formats.Limits{Bytes: size}); len(data) != size {
		t.Errorf("at the limit, got %d bytes, %v", len(data), err)
	}
}

func TestABatchIsReadOnce(t *testing.T) {
	dir, items := t.TempDir(), containertest.Items()
	if err := fres.Write(filepath.Join(dir, "a.cpkg"), items, formats.WriteOptions{Name: "base"}); err != nil {
		t.Fatal(err)
	}
	l := must(fres.Open(os.DirFS(dir), "a.fres", formats.Limits{}))
	must(containertest.Read(l, "chunk.txt"))
	if err := os.Remove(filepath.Join(dir, "a.cpkg")); err != nil {
		t.Fatal(err)
	}
	if containertest.Compare(t, l, items); l.About().Name != "base" {
		t.Errorf("the name is %q", l.About().Name)
	}
}

func TestAWrittenBatchIsWhatTheFormatDescribes(t *testing.T) {
	dir, items := t.TempDir(), containertest.Items()[:5]
	if err := fres.Write(filepath.Join(dir, "a.cpkg"), items, formats.WriteOptions{}); err != nil {
		t.Fatal(err)
	}
	var d fres.Descriptor
	if err := json.Unmarshal(must(os.ReadFile(filepath.Join(dir, "a.fres"))), &d); err != nil {
		t.Fatal(err)
	}
	packed := must(os.ReadFile(filepath.Join(dir, "a.cpkg")))
	plain := must(io.ReadAll(flate.NewReader(bytes.NewReader(packed))))
	if d.DataFilePath != "./a.cpkg" || d.DataFileType != 1 || d.DataFileSize != uint64(len(packed)) || d.DataFileHash != xxh3.Hash(packed) ||
		d.UncompressedFileSize != uint64(len(plain)) || d.ResourceCount != 5 {
		t.Errorf("got %+v", d)
	}
	content := map[string][]byte{}
	for _, r := range d.Resources {
		content[r.ResourceKey] = plain[r.DataOffset:][:r.DataSize]
	}
	for _, item := range items {
		if !bytes.Equal(content[item.Key], must(item.Read())) {
			t.Errorf("%s is wrong", item.Key)
		}
	}
}

func TestAPacksDescriptorHasAlignedOffsetsAndGoesStaleWithIt(t *testing.T) {
	dir := t.TempDir()
	pack := filepath.Join(dir, "a.bpkg")
	if err := errors.Join(bpkg.Write(pack, containertest.Items(), formats.WriteOptions{}), fres.DescribePack(pack, formats.Limits{})); err != nil {
		t.Fatal(err)
	}
	d := must(fres.Parse(must(os.ReadFile(filepath.Join(dir, "a.fres"))), formats.Limits{}))
	for _, r := range d.Resources {
		if d.DataFileType != 2 || r.DataOffset%d.BlockSize != 0 || r.DataOffset+r.DataSize > d.BlockSize*uint64(d.BlockCount) {
			t.Errorf("%+v is not in %d blocks of %d", r, d.BlockCount, d.BlockSize)
		}
	}
	if err := bpkg.Write(pack, containertest.Items()[:1], formats.WriteOptions{}); err != nil {
		t.Fatal(err)
	}
	if _, err := fres.Open(os.DirFS(dir), "a.fres", formats.Limits{}); err == nil || !strings.Contains(err.Error(), "DataFileSize") {
		t.Errorf("got %v", err)
	}
}

func single(file, fields string) fstest.MapFS {
	return fstest.MapFS{"d/art/a.txt": {Data: []byte("a")}, "d/a.fres": {Data: fmt.Appendf(nil,
		`{"DataFilePath":%q,%s"ResourceCount":1,"Resources":[{"ResourceKey":"r"}]}`, file, fields)}}
}

func TestAStaleSingleFileLoadsAndFailsVerify(t *testing.T) {
	for _, fields := range []string{`"DataFileSize":2,`, `"DataFileHash":18446744073709551615,`} {
		l := must(fres.Open(single("art/a.txt", fields), "d/a.fres", formats.Limits{}))
		if data, err := containertest.Read(l, "r"); data != "a" || len(l.Verify()) != 1 {
			t.Errorf("%s: got %q, %v and the faults %v", fields, data, err, l.Verify())
		}
	}
}

func TestADataFileIsFoundOnlyInsideTheMount(t *testing.T) {
	for _, file := range []string{`.\Art\A.TXT`, "../d/art/a.txt", `C:\game\data\art\a.txt`, "/game/art/a.txt"} {
		if data, err := read(single(file, ""), "d/a.fres", formats.Limits{}); data != "a" {
			t.Errorf("%s: got %q, %v", file, data, err)
		}
	}
	for _, file := range []string{"../../d/art/a.txt", "/elsewhere/b.txt"} {
		if _, err := read(single(file, ""), "d/a.fres", formats.Limits{}); err == nil || !strings.Contains(err.Error(), "outside") {
			t.Errorf("%s: got %v", file, err)
		}
	}
}

func TestParseNamesTheFault(t *testing.T) {
	const one = `{"DataFilePath":"a","ResourceCount":1,"Resources":[%s]}`
	for words, text := range map[string]string{
		"DataFilePath is missing": `{}`,
		"DataFileType is 3":       `{"DataFilePath":"a","DataFileType":3}`,
		"is a batch":              `{"DataFilePath":"a.cpkg"}`,
		"ResourceCount is 0":      `{"DataFilePath":"a","DataFileType":1}`,
		"Resources lists 0":       fmt.Sprintf(one, ""),
		"ResourceKey is missing":  fmt.Sprintf(one, `{}`),
		"ResourceType 14":         fmt.Sprintf(one, `{"ResourceKey":"r","ResourceType":14}`),
		"DependencyCount is 1":    fmt.Sprintf(one, `{"ResourceKey":"r","DependencyCount":1}`),
		"beyond any file":         fmt.Sprintf(one, `{"ResourceKey":"r","DataSize":18446744073709551615}`),
		"line 2":                  "{\n" + `"DataFileType":"one"}`,
	} {
		if _, err := fres.Parse([]byte(text), formats.Limits{}); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%s: got %v, want %q", text, err, words)
		}
	}
}

func FuzzBatch(f *testing.F) {
	seed := batch(deflated([]byte("0123456789")), `"UncompressedFileSize":4,`, `"DataOffset":2,"DataSize":0,`)
	f.Add(seed["list.fres"].Data, seed["a.cpkg"].Data)
	f.Fuzz(func(t *testing.T, descriptor, packed []byte) {
		limits := formats.Limits{Bytes: 1 << 20}
		l, err := fres.Open(fstest.MapFS{"a.fres": {Data: descriptor}, "a.cpkg": {Data: packed}}, "a.fres", limits)
		if err != nil {
			return
		}
		defer l.Close()
		entries, _ := l.Entries()
		for _, e := range entries {
			if data, err := formats.Read(l, &e, nil, limits); err == nil && int64(len(data)) != e.Size {
				t.Errorf("%q has %d bytes, listed as %d", e.Key, len(data), e.Size)
			}
		}
	})
}
