package container_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/container"
	"github.com/satchel/satchel/formats/containertest"
	"github.com/satchel/satchel/formats/tree"
)

// zipped gives each file the content in its Comment.
func zipped(comment string, headers ...zip.FileHeader) string {
	var out strings.Builder
	z := zip.NewWriter(&out)
	for _, h := range headers {
		must(io.WriteString(must(z.CreateHeader(&h)), h.Comment))
	}
	if err := z.SetComment(comment); err != nil || z.Close() != nil {
		panic(err)
	}
	return out.String()
}

func zipLink(name, to string) zip.FileHeader {
	h := zip.FileHeader{Name: name, Comment: to}
	h.SetMode(fs.ModeSymlink)
	return h
}

func TestZipsAsToolsWriteThem(t *testing.T) {
	unicodeField := binary.LittleEndian.AppendUint32([]byte("up\x0b\x00\x01"), crc32.ChecksumIEEE([]byte("\x93\xfa\x96\x7b")))
	archive := zipped(strings.Repeat("a long comment ", 200),
		zip.FileHeader{Name: "./dot.txt", Comment: "dot", Method: zip.Deflate},
		zip.FileHeader{Name: "/root//b.txt", Comment: "old"},
		zip.FileHeader{Name: "root/b.txt", Comment: "new"},
		zip.FileHeader{Name: "caf\x82", Comment: "DOS"},
		zip.FileHeader{Name: "\x93\xfa\x96\x7b", Comment: "Info-ZIP", Extra: append(unicodeField, "日本"...)},
		zip.FileHeader{Name: "empty/"},
		zipLink("link", "root"))
	want := map[string]string{"dot.txt": "dot", "root/b.txt": "new", "link/b.txt": "new", "café": "DOS", "日本": "Info-ZIP"}
	for _, program := range []string{"", "a self-extracting program"} {
		c := must(openBytes("a.zip", program+archive))
		if got := keys(c); len(got) != len(want) {
			t.Errorf("got %q", got)
		}
		for key, content := range want {
			if got, err := containertest.Read(c, key); got != content {
				t.Errorf("%s: got %q, %v", key, got, err)
			}
		}
	}
}

func TestAZipOfMoreThan65535Files(t *testing.T) {
	headers := make([]zip.FileHeader, 66_000)
	for i := range headers {
		headers[i].Name, headers[i].Comment = fmt.Sprint(i), fmt.Sprint(-i)
	}
	if got, err := containertest.Read(must(openBytes("a.zip", zipped("", headers...))), "65999"); got != "-65999" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestZipEntriesThatCannotBeReadSayWhy(t *testing.T) {
	for words, h := range map[string]zip.FileHeader{
		"password":     {Flags: 1},
		"method 14":    {Method: 14},
		"said to hold": {Method: zip.Deflate, CompressedSize64: 1, UncompressedSize64: 900 << 20},
		"Limits.Bytes": {Method: zip.Deflate, CompressedSize64: 1, UncompressedSize64: 5 << 30},
		"checksum":     {CRC32: 1},
	} {
		var out strings.Builder
		z := zip.NewWriter(&out)
		h.Name = "a"
		must(z.CreateRaw(&h))
		z.Close()
		if _, err := containertest.Read(must(openBytes("a.zip", out.String())), "a"); !mentions(err, words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}

func TestNoArchiveEntryLeadsOutside(t *testing.T) {
	for _, name := range []string{"../a", `b\..\..\a`, "/../a", "b/.."} {
		if _, err := openBytes("a.zip", zipped("", zip.FileHeader{Name: name})); !mentions(err, "outside") {
			t.Errorf("%s: got %v", name, err)
		}
	}
	c := must(openBytes("a.zip", zipped("", zipLink("up", "../a"), zipLink("absolute", "/a"), zipLink("loop", "loop"))))
	for key, words := range map[string]string{"up": "outside", "absolute/b": "outside", "loop": "too many"} {
		if _, err := containertest.Read(c, key); !mentions(err, words) {
			t.Errorf("%s: got %v", key, err)
		}
	}
}

func TestAWrittenZipReadsWithArchiveZip(t *testing.T) {
	name := filepath.Join(t.TempDir(), "a.zip")
	items := containertest.Items()[2:9]
	if err := tree.WriteZip(name, items, formats.WriteOptions{}); err != nil {
		t.Fatal(err)
	}
	z := must(zip.OpenReader(name))
	defer z.Close()
	for _, item := range items {
		if got, err := fs.ReadFile(z, item.Key); err != nil || !bytes.Equal(got, must(item.Read())) {
			t.Errorf("%s is wrong (%v)", item.Key, err)
		}
	}
}

func tarred() string {
	var out strings.Builder
	w := tar.NewWriter(&out)
	for _, h := range []tar.Header{
		{Name: "./", Typeflag: tar.TypeDir},
		{Name: "./big", Size: 40_000},
		{Name: "./" + strings.Repeat("long/", 30) + "a", Size: 3, Format: tar.FormatGNU},
		{Name: "./sub/hard", Typeflag: tar.TypeLink, Linkname: "./big"},
		{Name: "./sub/soft", Typeflag: tar.TypeSymlink, Linkname: "hard"},
	} {
		if err := w.WriteHeader(&h); err != nil {
			panic(err)
		}
		must(w.Write(bytes.Repeat([]byte("x"), int(h.Size))))
	}
	w.Close()
	return out.String()
}

func TestAPlainTarMountsWithItsLinks(t *testing.T) {
	c := must(openBytes("a.tar", tarred()))
	for key, size := range map[string]int{strings.Repeat("long/", 30) + "a": 3, "sub/hard": 40_000, "sub/soft": 40_000} {
		if got, err := containertest.Read(c, key); got != strings.Repeat("x", size) {
			t.Errorf("%s: got %d bytes, %v", key, len(got), err)
		}
	}
}

// FuzzArchive checks that whatever is read from a zip is what archive/zip reads there.
func FuzzArchive(f *testing.F) {
	f.Add(must(os.ReadFile("testdata/finder.zip")))
	f.Add([]byte(zipped("", zip.FileHeader{Name: "a/b", Comment: "bbbbbb", Method: zip.Deflate}, zip.FileHeader{Name: "a.tags", Comment: "t"}, zipLink("c", "a"))))
	f.Add([]byte(tarred()[41_472:]))
	f.Fuzz(func(t *testing.T, data []byte) {
		limits := formats.Limits{Bytes: 1 << 20, Entries: 1000}
		c, err := container.OpenReader("a.zip", bytes.NewReader(data), int64(len(data)), container.Options{Limits: limits})
		if err != nil {
			return
		}
		defer c.Close()
		entries, _ := formats.List(c)
		z, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
		for _, e := range entries {
			got, readErr := formats.Read(c, &e, nil, limits)
			if readErr != nil || err != nil {
				continue
			}
			matches := slices.DeleteFunc(slices.Clone(z.File), func(f *zip.File) bool { return formats.Clean(f.Name) != e.Path })
			if len(matches) == 1 && matches[0].Mode().IsRegular() && matches[0].CRC32 != crc32.ChecksumIEEE(got) {
				t.Errorf("%q has the wrong bytes", e.Key)
			}
		}
	})
}
