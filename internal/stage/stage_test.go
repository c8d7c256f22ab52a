package stage

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
)

func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(p string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, p))
		files[p] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func writer(files map[string]string) func(string) error {
	return func(path string) error {
		for name, text := range files {
			to := filepath.Join(filepath.Dir(path), name)
			if err := errors.Join(os.MkdirAll(filepath.Dir(to), 0o777), os.WriteFile(to, []byte(text), 0o666)); err != nil {
				return err
			}
		}
		return nil
	}
}

func TestFailingEachStepLeavesTheOldOutput(t *testing.T) {
	old := map[string]string{"a.cpkg": "old", "a.fres": "old descriptor"}
	fresh := map[string]string{"a.cpkg": "new", "a.fres": "new descriptor", "files/x": "x"}
	full := errors.New("no space left")
	dir := t.TempDir()
	out := Output{Path: filepath.Join(dir, "a.cpkg")}
	if err := out.Write(writer(old)); err != nil {
		t.Fatal(err)
	}
	for failAt := int32(1); ; failAt++ {
		var calls atomic.Int32
		out.step = func(string) error {
			if calls.Add(1) == failAt {
				return full
			}
			return nil
		}
		err := out.Write(writer(fresh))
		got := contents(t, dir)
		if calls.Load() < failAt {
			if err != nil || !maps.Equal(got, fresh) {
				t.Fatalf("with no failure: %v, %v", err, got)
			}
			t.Logf("failed %d steps", failAt-1)
			return
		}
		if !errors.Is(err, full) || !maps.Equal(got, old) {
			t.Fatalf("failing step %d: %v, %v", failAt, err, got)
		}
	}
}

func TestLeftoversOfAKilledRunAreRemoved(t *testing.T) {
	dir, want := t.TempDir(), map[string]string{"a.bpkg": "new"}
	path := filepath.Join(dir, "a.bpkg")
	if err := writer(map[string]string{".a.bpkg" + Infix + "1/new/a.bpkg": "half"})(path); err != nil {
		t.Fatal(err)
	}
	if err := (Output{Path: path}).Write(writer(want)); err != nil || !maps.Equal(contents(t, dir), want) {
		t.Fatal(err, contents(t, dir))
	}
}
