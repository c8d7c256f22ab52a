// Package containertest is the suite that every container format has to pass,
// as [testing/fstest] is for file systems.
package containertest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/container"
)

// Format is a container format under test. It must be registered with package container.
type Format struct {
	// Name is the file to write and to mount, such as "test.zip", or "." for a folder.
	Name  string
	Write func(path string, items []formats.Item, o formats.WriteOptions) error
	// Hold, if not nil, cuts an entry down to what the format can hold, or reports false to leave it out.
	Hold func(e *formats.Entry) bool
	// Checksummed says that no damage to the file Name can give wrong bytes, or lose an entry by truncation.
	Checksummed bool
	// Stride, if not 0, has only every Stride'th byte damaged, for a format that is slow to open.
	Stride int
}

// Run tests that f gives back what was written, and survives damage and failing reads.
func Run(t *testing.T, f Format) {
	t.Helper()
	items := f.held(Items())
	files := f.written(t, items)
	c, err := f.open(files)
	if err != nil {
		t.Fatal(err)
	}
	t.Run("ListsWhatWasWritten", func(t *testing.T) { Compare(t, c, items) })
	t.Run("FindsEverySpelling", func(t *testing.T) { testSpellings(t, c, items) })
	t.Run("StreamsAndSeeks", func(t *testing.T) { testStreams(t, c, items) })
	t.Run("VerifiesClean", func(t *testing.T) {
		faults := formats.Describe(c).Warnings
		if v, ok := c.(formats.Verifier); ok {
			faults = append(faults, v.Verify()...)
		}
		if len(faults) > 0 {
			t.Error(faults)
		}
	})
	if err := c.Close(); err != nil {
		t.Error(err)
	}
	t.Run("ServesManyGoroutines", func(t *testing.T) { f.testConcurrent(t, files, items) })
	t.Run("WritesTheSameBytesAgain", func(t *testing.T) {
		if !reflect.DeepEqual(f.written(t, items), files) {
			t.Error("the second output differs")
		}
	})
	t.Run("WritingReportsAnUnreadableItem", func(t *testing.T) {
		broken := slices.Clone(items)
		broken[len(broken)/2].Read = func() ([]byte, error) { return nil, errInjected }
		if err := f.Write(filepath.Join(t.TempDir(), f.Name), broken, formats.WriteOptions{}); !errors.Is(err, errInjected) {
			t.Errorf("got %v", err)
		}
	})

	few := items[:min(len(items), 3)]
	files = f.written(t, few)
	t.Run("SurvivesTruncation", func(t *testing.T) { f.testTruncation(t, files, few) })
	t.Run("SurvivesChangedBytes", func(t *testing.T) { f.testChanges(t, files, few) })
	t.Run("SurvivesFailingReads", func(t *testing.T) { f.testFailures(t, files, few) })
}

func (f Format) held(items []formats.Item) (kept []formats.Item) {
	for _, item := range items {
		if f.Hold == nil || f.Hold(&item.Entry) {
			kept = append(kept, item)
		}
	}
	return kept
}

// written returns the files that f writes.
func (f Format) written(t *testing.T, items []formats.Item) fstest.MapFS {
	t.Helper()
	dir := t.TempDir()
	if err := f.Write(filepath.Join(dir, f.Name), items, formats.WriteOptions{}); err != nil {
		t.Fatal(err)
	}
	files := fstest.MapFS{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			files[name] = &fstest.MapFile{}
			files[name].Data, err = os.ReadFile(filepath.Join(dir, name))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func (f Format) open(files fs.FS) (formats.Container, error) {
	o := container.Options{Limits: formats.Limits{Bytes: 1 << 24}}
	if f.Name == "." {
		return container.OpenFS(files, o)
	}
	return container.OpenFile(files, f.Name, o)
}
