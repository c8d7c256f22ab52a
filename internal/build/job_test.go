package build_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/container"
	"github.com/satchel/satchel/internal/build"
)

// cooks counts the times that a ".dough" file is cooked.
var cooks atomic.Int32

func init() {
	formats.Register(formats.Format{
		Name: "dough", Type: formats.Data, Extensions: []string{".dough"},
		Cook: func(data []byte, _ formats.Flags, _ formats.Limits) ([]byte, error) {
			cooks.Add(1)
			return append([]byte("bread:"), data...), nil
		},
	})
	formats.Register(formats.Format{
		Name: "bread", Type: formats.Data,
		Match: func(data []byte) bool { return bytes.HasPrefix(data, []byte("bread:")) },
		Uncook: func(data []byte, flags formats.Flags, _ formats.Limits) ([]byte, formats.Flags, error) {
			return data[len("bread:"):], flags, nil
		},
	})
}

func numbered(n int, ext, content string) map[string]string {
	files := map[string]string{}
	for i := range n {
		files[fmt.Sprint(i, ext)] = fmt.Sprint(i, content)
	}
	return files
}

func TestARebuildCooksOnlyWhatChanged(t *testing.T) {
	dir := t.TempDir()
	source, output := save(dir, "source", numbered(20, ".dough", "a")), filepath.Join(dir, "out.bpkg")
	cooked := func() int32 {
		cooks.Store(0)
		pack(output, source)
		return cooks.Load()
	}
	if first, again := cooked(), cooked(); first != 20 || again != 0 {
		t.Errorf("cooked %d files, and then %d", first, again)
	}
	// The change keeps the file's size and time.
	changed := filepath.Join(source, "7.dough")
	before := must(os.Stat(changed))
	must(0, os.WriteFile(changed, []byte("7b"), 0o666))
	must(0, os.Chtimes(changed, before.ModTime(), before.ModTime()))
	must(0, os.Remove(filepath.Join(source, "8.dough")))
	if n := cooked(); n != 1 || !maps.Equal(seen(output), seen(source)) {
		t.Errorf("cooked %d files, and got %q", n, seen(output))
	}
}

// failing is a container whose reads can be made to fail.
type failing struct{ formats.Container }

var (
	readsLeft atomic.Int32
	errDisk   = errors.New("the disk is on fire")
)

func (f failing) Entries() ([]formats.Entry, error) { return formats.List(f.Container) }

func (f failing) ReadEntry(e *formats.Entry, buf []byte) ([]byte, error) {
	if readsLeft.Add(-1) == 0 {
		return nil, errDisk
	}
	return formats.Read(f.Container, e, buf, formats.Limits{})
}

func init() {
	container.Register(container.Format{Extensions: []string{".failing"}, Open: func(f container.File, o container.Options) (formats.Container, error) {
		c, err := container.Open(strings.TrimSuffix(f.Path, ".failing"), o)
		return failing{c}, err
	}})
}

func TestFailingEachReadLeavesTheOldOutput(t *testing.T) {
	dir := save(t.TempDir(), "", map[string]string{"new.failing": ""})
	old, fresh := save(dir, "old", numbered(3, ".txt", "old")), save(dir, "new", numbered(3, ".txt", "new"))
	for _, ext := range build.Extensions() {
		job := build.Job{Sources: []string{fresh + ".failing"}, Output: pack(filepath.Join(dir, ext, "out"+ext), old)}
		want := load(filepath.Dir(job.Output))
		for failAt := int32(1); ; failAt++ {
			readsLeft.Store(failAt)
			_, err := job.Run(context.Background())
			if readsLeft.Load() > 0 {
				if err != nil || failAt < 3 || !maps.Equal(seen(job.Output), seen(fresh)) {
					t.Errorf("%s after %d failures: %v", ext, failAt-1, err)
				}
				break
			}
			if !errors.Is(err, errDisk) || !strings.Contains(err.Error(), ".txt") || !maps.Equal(load(filepath.Dir(job.Output)), want) {
				t.Fatalf("%s, read %d: %v", ext, failAt, err)
			}
		}
	}
}

func TestCancellingLeavesTheOldOutput(t *testing.T) {
	dir := t.TempDir()
	old, fresh := save(dir, "old", numbered(3, ".txt", "old")), save(dir, "new", numbered(9, ".txt", "new"))
	for _, ext := range build.Extensions() {
		ctx, cancel := context.WithCancel(context.Background())
		job := build.Job{Sources: []string{fresh}, Output: pack(filepath.Join(dir, ext, "out"+ext), old), Progress: func(int, int) { cancel() }}
		want := load(filepath.Dir(job.Output))
		if _, err := job.Run(ctx); !errors.Is(err, context.Canceled) || !maps.Equal(load(filepath.Dir(job.Output)), want) {
			t.Errorf("%s: %v", ext, err)
		}
		cancel()
	}
}

func TestMemoryDoesNotFollowTheOutputsSize(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	const files, size = 96, 1 << 20
	dir := t.TempDir()
	source := save(dir, "source", numbered(files, ".txt", strings.Repeat("x", size)))
	live := func() uint64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // empties the pools
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	for _, ext := range []string{".bpkg", ".waa"} {
		var atEnd uint64
		var once sync.Once
		before := live()
		must(build.Job{Sources: []string{source}, Output: filepath.Join(dir, "out"+ext), Progress: func(done, total int) {
			if done == total {
				once.Do(func() { atEnd = live() })
			}
		}}.Run(context.Background()))
		if atEnd == 0 || atEnd > before+files*size*3/4 {
			t.Errorf("%s: %d bytes were live before, and %d at the last item", ext, before, atEnd)
		}
	}
}
