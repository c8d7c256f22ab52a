package stage

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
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

// What is on the disk between two steps is what a kill would leave.
func TestOldOutputIsWholeUntilTheLastRename(t *testing.T) {
	dir := t.TempDir()
	out := Output{Path: filepath.Join(dir, "a.wwproj")}
	if err := out.Write(writer(map[string]string{"a.wwproj": "old", "files/1": "1"})); err != nil {
		t.Fatal(err)
	}
	var steps atomic.Int32
	out.step = func(op string) error {
		steps.Add(1)
		if got := contents(t, dir); got["a.wwproj"] != "old" || got["files/1"] != "1" {
			t.Errorf("before a %s: %v", op, got)
		}
		return nil
	}
	err := out.Write(writer(map[string]string{"a.wwproj": "new", "files/1": "1", "files/2": "2"}))
	if got := contents(t, dir); err != nil || steps.Load() == 0 || !maps.Equal(got, map[string]string{"a.wwproj": "new", "files/1": "1", "files/2": "2"}) {
		t.Fatal(err, got)
	}
}

func TestFolderChangesOnlyIfEveryFileIsAllowed(t *testing.T) {
	dir, refused := t.TempDir(), errors.New("refused")
	put := func(allowed error, names ...string) error {
		return Folder{Path: dir, Allow: func(string) error { return allowed }}.Write(func(put func(string, []byte) error) error {
			for _, name := range names {
				if err := put(name, []byte(names[0])); err != nil {
					return err
				}
			}
			return nil
		})
	}
	if err := put(refused, "a", "sub/b"); err != nil {
		t.Fatal(err)
	}
	want := map[string]string{"a": "a", "sub/b": "a"}
	if err := put(refused, "c", "sub/b"); !errors.Is(err, refused) || !maps.Equal(contents(t, dir), want) {
		t.Errorf("%v, %v", err, contents(t, dir))
	}
	for _, name := range []string{"../escaped", "sub", "a/under-a-file"} {
		if err := put(nil, "c", name); err == nil || !maps.Equal(contents(t, dir), want) {
			t.Errorf("%s: %v, %v", name, err, contents(t, dir))
		}
	}
	if err := put(nil, "c", "a"); err != nil || !maps.Equal(contents(t, dir), map[string]string{"a": "c", "c": "c", "sub/b": "a"}) {
		t.Errorf("%v, %v", err, contents(t, dir))
	}
}

func TestABridgeStandsInWhileTheOutputMoves(t *testing.T) {
	dir := t.TempDir()
	out := Output{Path: filepath.Join(dir, "a.cpkg")}
	if err := out.Write(writer(map[string]string{"a.cpkg": "old", "a.fres": "old"})); err != nil {
		t.Fatal(err)
	}
	var states []string
	look := func(op string) error {
		if op == "rename" {
			got := contents(t, dir)
			states = append(states, got["a.cpkg"]+" "+got["a.fres"])
		}
		return nil
	}
	out.step, out.Bridge = look, func(string, string) ([]byte, error) { return []byte("both"), nil }
	err := errors.Join(out.Write(writer(map[string]string{"a.cpkg": "new", "a.fres": "new"})), look("rename"))
	if want := []string{"old old", "old both", "new both", "new new"}; err != nil || !slices.Equal(states, want) {
		t.Fatal(err, states)
	}
}
