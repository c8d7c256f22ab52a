package bench_test

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/walgelijk"
	"github.com/satchel/satchel/formats/wwproj"
	"github.com/satchel/satchel/internal/build"
	"github.com/satchel/satchel/loader"
)

// mountKeys passes over any key whose 32-bit Walgelijk ID is taken, so that every format can hold them all.
func mountKeys(count int) (keys []string) {
	taken := map[int32]bool{}
	for i := 0; len(keys) < count; i++ {
		key := fmt.Sprintf("world%d/level%d/note%d.txt", i/5000, i/100, i)
		if id := walgelijk.ID(key); !taken[id] {
			keys, taken[id] = append(keys, key), true
		}
	}
	return keys
}

func mountText(key string) []byte { return []byte("This is " + key) }

// BenchmarkMount mounts each kind of container and loads one asset, beside archive/zip with the same entries.
func BenchmarkMount(b *testing.B) {
	for _, count := range []int{100, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			keys := mountKeys(count)
			archive, key := zipOfNotes(b, keys), keys[count/2]
			expect := func(got []byte, err error) error {
				if err == nil && !bytes.Equal(got, mountText(key)) {
					err = fmt.Errorf("got %q", got)
				}
				return err
			}
			for _, kind := range []string{"bpkg", "zip", "waa", "tar", "cpkg", "db", "wwproj", "folder"} {
				b.Run(kind, func(b *testing.B) {
					race(b, timed(b, func() error { return expect(unzipOne(archive, key)) }),
						mounted(b, convertNotes(b, archive, kind), func(m *loader.Manager) error {
							return expect(loader.Must(loader.From[asset.Data](m, key)).Bytes, nil)
						}))
				})
			}
		})
	}
}

// unzipOne searches the list of files, which for one is much faster than the Reader's Open.
func unzipOne(archive, key string) ([]byte, error) {
	z, err := zip.OpenReader(archive)
	if err != nil {
		return nil, err
	}
	defer z.Close()
	f, err := z.File[slices.IndexFunc(z.File, func(f *zip.File) bool { return f.Name == key })].Open()
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(f)
}

func zipOfNotes(b *testing.B, keys []string) string {
	var file bytes.Buffer
	z := zip.NewWriter(&file)
	for _, key := range keys {
		w, err := z.CreateHeader(&zip.FileHeader{Name: key, Method: zip.Store})
		if err == nil {
			_, err = w.Write(mountText(key))
		}
		if err != nil {
			b.Fatal(err)
		}
	}
	if err := z.Close(); err != nil {
		b.Fatal(err)
	}
	archive := filepath.Join(b.TempDir(), "notes.zip")
	if err := os.WriteFile(archive, file.Bytes(), 0o666); err != nil {
		b.Fatal(err)
	}
	return archive
}

// convertNotes returns the location of a container of the given kind, with the archive's entries.
func convertNotes(b *testing.B, archive, kind string) string {
	location := filepath.Join(b.TempDir(), "notes."+kind)
	var err error
	switch kind {
	case "zip":
		return archive
	case "folder":
		var z *zip.ReadCloser
		if z, err = zip.OpenReader(archive); err == nil {
			defer z.Close()
			err = os.CopyFS(location, z)
		}
	case "wwproj": // through the packer, each of its files would be flushed to the disk
		notes := files{}
		for _, f := range loader.Must(zip.OpenReader(archive)).File {
			notes[f.Name] = mountText(f.Name)
		}
		err = wwproj.Write(location, notes.items(), formats.WriteOptions{})
	default:
		_, err = build.Job{Sources: []string{archive}, Output: location}.Run(context.Background())
	}
	if err != nil {
		b.Fatal(err)
	}
	return location
}
