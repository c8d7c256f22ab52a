package containertest

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/parallel"
)

func (f Format) testTruncation(t *testing.T, files fstest.MapFS, items []formats.Item) {
	f.damage(t, files, items, []error{errWrong, errMissing}, func(data []byte, at int) []byte { return data[:at:at] })
}

// testChanges lets a key go missing, since few formats have a checksum for names.
func (f Format) testChanges(t *testing.T, files fstest.MapFS, items []formats.Item) {
	f.damage(t, files, items, []error{errWrong}, func(data []byte, at int) []byte {
		data = bytes.Clone(data)
		data[at] ^= 1 << (at % 8)
		return data
	})
}

// damage spoils each file at each byte in turn. Nothing may panic, and a
// checksummed file may give none of the forbidden errors.
func (f Format) damage(t *testing.T, files fstest.MapFS, items []formats.Item, forbidden []error, spoil func([]byte, int) []byte) {
	stride, faults := max(f.Stride, 1), 0
	for name, file := range files {
		count := (len(file.Data) + stride - 1) / stride
		faults += count
		err := parallel.For(count, func(i int) error {
			spoiled := maps.Clone(files)
			spoiled[name] = &fstest.MapFile{Data: spoil(file.Data, i*stride)}
			c, err := f.open(spoiled)
			if err != nil {
				if !strings.Contains(err.Error(), f.Name) {
					return fmt.Errorf("byte %d: the error does not name the file: %w", i*stride, err)
				}
				return nil
			}
			defer c.Close()
			err = exercise(c, items)
			for _, bad := range forbidden {
				if f.Checksummed && name == f.Name && errors.Is(err, bad) {
					return fmt.Errorf("byte %d: %w", i*stride, err)
				}
			}
			return nil
		})
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	t.Logf("%d faults injected", faults)
}

// exercise uses all of c, and returns every error.
func exercise(c formats.Container, items []formats.Item) (all error) {
	for _, item := range items {
		all = errors.Join(all, load(c, item))
	}
	_, err := formats.List(c)
	if v, ok := c.(formats.Verifier); ok {
		err = errors.Join(append(v.Verify(), err)...)
	}
	return errors.Join(all, err)
}
