package vfs

import (
	"archive/tar"
	"bytes"
	"io"
	"io/fs"
	"strings"
	"testing"

	"github.com/satchel/satchel/formats"
)

func FuzzTarAgreesWithArchiveTar(f *testing.F) {
	for format, name := range map[tar.Format]string{
		tar.FormatUSTAR: strings.Repeat("long/", 30) + "a", tar.FormatGNU: strings.Repeat("b", 200), tar.FormatPAX: "é/c",
	} {
		var out bytes.Buffer
		w := tar.NewWriter(&out)
		if err := w.WriteHeader(&tar.Header{Name: name, Size: 3, Format: format}); err != nil {
			f.Fatal(err)
		}
		_, _ = w.Write([]byte("abc"))
		w.Close()
		if _, err := Tar(bytes.NewReader(out.Bytes()), int64(out.Len()), formats.Limits{}); err != nil {
			f.Error(err)
		}
		f.Add(out.Bytes())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		a, err := Tar(bytes.NewReader(data), int64(len(data)), formats.Limits{})
		if err != nil {
			return
		}
		r := tar.NewReader(bytes.NewReader(data))
		h, err := r.Next()
		if err != nil || h.Typeflag != tar.TypeReg || h.Name != formats.Clean(h.Name) || h.Name == "." || strings.Contains(h.Name, "._") {
			return
		}
		want, _ := io.ReadAll(r)
		if _, err := r.Next(); err != io.EOF { // a later entry may replace this one
			return
		}
		if got, err := fs.ReadFile(a, h.Name); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%q: got %q, %v; want %q", h.Name, got, err, want)
		}
	})
}

func TestATarCutShortAnywhereBeforeItsEndIsRefused(t *testing.T) {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, name := range []string{"zeros", "é/after a PAX record"} {
		if err := w.WriteHeader(&tar.Header{Name: name, Size: 3 * tarBlock}); err != nil {
			t.Fatal(err)
		}
		_, _ = w.Write(make([]byte, 3*tarBlock))
	}
	w.Close()
	for size := 0; size < out.Len()-tarBlock; size += tarBlock / 4 {
		if _, err := Tar(bytes.NewReader(out.Bytes()), int64(size), formats.Limits{}); err == nil || !strings.Contains(err.Error(), "truncated") {
			t.Errorf("cut at %d: got %v", size, err)
		}
	}
}
