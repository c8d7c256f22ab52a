package containertest

import (
	"errors"
	"io"
	"io/fs"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/satchel/satchel/formats"
)

var errInjected = errors.New("injected disk failure")

// testFailures fails each call to the file system in turn. The failure must be
// named or harmless, the next attempt must work, and no file may stay open.
func (f Format) testFailures(t *testing.T, files fstest.MapFS, items []formats.Item) {
	for failAt := int64(1); !t.Failed(); failAt++ {
		disk := &failingFS{files: files, failAt: failAt}
		c, err := f.open(disk)
		if err == nil {
			err = errors.Join(append(formats.Describe(c).Warnings, exercise(c, items))...)
		}
		if errors.Is(err, errWrong) || err != nil && !strings.Contains(err.Error(), errInjected.Error()) {
			t.Errorf("call %d: got %v, want the cause", failAt, err)
		}
		done := disk.calls.Swap(failAt) < failAt // and no later call fails
		if c != nil {
			Compare(t, c, items)
			if err := errors.Join(exercise(c, items), c.Close()); err != nil {
				t.Errorf("call %d: the next attempt: %v", failAt, err)
			}
		}
		if open := disk.open.Load(); open != 0 {
			t.Errorf("call %d: %d files are left open", failAt, open)
		}
		if done {
			t.Logf("%d faults injected", failAt-1)
			return
		}
	}
}

// failingFS fails one call, to it or to its files, and counts those that are open.
type failingFS struct {
	files       fstest.MapFS
	failAt      int64
	calls, open atomic.Int64
}

// call counts a call, and makes it unless it is the one to fail.
func call[T any](d *failingFS, name string, do func() (T, error)) (none T, err error) {
	if d.calls.Add(1) == d.failAt {
		return none, &fs.PathError{Op: "read", Path: name, Err: errInjected}
	}
	return do()
}

func (d *failingFS) ReadDir(name string) ([]fs.DirEntry, error) {
	return call(d, name, func() ([]fs.DirEntry, error) { return d.files.ReadDir(name) })
}

func (d *failingFS) Open(name string) (fs.File, error) {
	f, err := call(d, name, func() (fs.File, error) { return d.files.Open(name) })
	if seekable, ok := f.(seekableFile); ok {
		d.open.Add(1)
		return &failingFile{seekable, d, name}, nil
	}
	return f, err
}

type seekableFile interface {
	fs.File
	io.Seeker
	io.ReaderAt
}

type failingFile struct {
	seekableFile
	disk *failingFS
	name string
}

func (f *failingFile) Read(p []byte) (int, error) {
	return call(f.disk, f.name, func() (int, error) { return f.seekableFile.Read(p) })
}

func (f *failingFile) ReadAt(p []byte, offset int64) (int, error) {
	return call(f.disk, f.name, func() (int, error) { return f.seekableFile.ReadAt(p, offset) })
}

func (f *failingFile) Close() error {
	f.disk.open.Add(-1)
	return f.seekableFile.Close()
}
