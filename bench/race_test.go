package bench_test

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/bpkg"
	"github.com/satchel/satchel/internal/gputest"
	"github.com/satchel/satchel/loader"
)

// A way does a job once, and returns how long the part that counts took.
type way func() time.Duration

// race runs two ways in turn. It reports the median time of ours, and as x-plain how many times as fast that is.
func race(b *testing.B, plain, ours way) {
	var times [2][]time.Duration
	for b.Loop() {
		for i, run := range []way{plain, ours} {
			runtime.GC() // so that neither pays for the other's garbage
			gputest.Frame()
			times[i] = append(times[i], run())
		}
	}
	b.ReportMetric(float64(percentile(times[1], 50)), "ns/op")
	b.ReportMetric(float64(percentile(times[0], 50))/float64(percentile(times[1], 50)), "x-plain")
}

func percentile[T cmp.Ordered](values []T, p int) T {
	return slices.Sorted(slices.Values(values))[(len(values)-1)*p/100]
}

func millisecondsSince(t time.Time) float64 { return time.Since(t).Seconds() * 1000 }

func check(b *testing.B, err error) {
	if b.Helper(); err != nil {
		b.Fatal(err)
	}
}

// timed is the way that counts all of work.
func timed(b *testing.B, work func() error) way {
	return func() time.Duration {
		start := time.Now()
		err := work()
		took := time.Since(start)
		check(b, err)
		return took
	}
}

// mounted is the way that counts a new Manager, with an empty cache, from before its mount to the end of work.
func mounted(b *testing.B, location string, work func(*loader.Manager) error) way {
	return func() time.Duration {
		var m *loader.Manager
		cache := b.TempDir()
		defer func() {
			check(b, m.Close())
			check(b, os.RemoveAll(cache))
		}()
		return timed(b, func() error {
			m = loader.New(loader.Options{CacheDir: cache})
			if err := m.Mount(location); err != nil {
				return err
			}
			return work(m)
		})()
	}
}

// loading is the work of loading one key as a T.
func loading[T any](key string) func(*loader.Manager) error {
	return func(m *loader.Manager) error {
		_, err := loader.From[T](m, key)
		return err
	}
}

// files is the content of each key.
type files map[string][]byte

func (f files) folder(b *testing.B) string {
	folder := b.TempDir()
	for key, content := range f {
		saveFile(b, filepath.Join(folder, key), content)
	}
	return folder
}

func saveFile(b *testing.B, name string, content []byte) {
	check(b, os.MkdirAll(filepath.Dir(name), 0o777))
	check(b, os.WriteFile(name, content, 0o666))
}

func (f files) items() (items []formats.Item) {
	for key, content := range f {
		e := formats.Entry{Key: key, Path: key, Type: formats.TypeOf(key)}
		items = append(items, formats.Item{Entry: e, Read: func() ([]byte, error) { return content, nil }})
	}
	return items
}

func (f files) pack(b *testing.B) string {
	pack := filepath.Join(b.TempDir(), "assets.bpkg")
	check(b, bpkg.Write(pack, f.items(), formats.WriteOptions{Warn: func(err error) { b.Error(err) }}))
	return pack
}
