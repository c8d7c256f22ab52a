//go:build unix

package container_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/container"
	"github.com/satchel/satchel/formats/containertest"
)

// linked returns a folder with a file sub/a.txt and the given links. Beside it is shared/b.txt.
func linked(t *testing.T, links func(top string) map[string]string) string {
	top := t.TempDir()
	if err := os.CopyFS(top, fstest.MapFS{"assets/sub/a.txt": {Data: []byte("a")}, "shared/b.txt": {Data: []byte("b")}}); err != nil {
		t.Fatal(err)
	}
	for name, to := range links(top) {
		if err := os.Symlink(to, filepath.Join(top, "assets", name)); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(top, "assets")
}

func TestLinksInsideAFolderAreFollowedAndLoopsAreNot(t *testing.T) {
	dir := linked(t, func(top string) map[string]string {
		return map[string]string{"near": "sub/a.txt", "absolute": top + "/assets/sub", "round": "../assets/near", "sub/up": "..", "dangling": "none"}
	})
	c := must(container.Open(dir, container.Options{}))
	want := []string{"absolute/a.txt", "near", "round", "sub/a.txt"}
	if got := keys(c); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	for _, key := range want {
		if data, err := containertest.Read(c, key); data != "a" {
			t.Errorf("%s: got %q, %v", key, data, err)
		}
	}
}

func TestLinksOutOfAFolderAreFollowedOnlyOnRequest(t *testing.T) {
	dir := linked(t, func(top string) map[string]string {
		return map[string]string{"file": "../shared/b.txt", "folder": top + "/shared", "chain": "file"}
	})
	for _, follow := range []bool{false, true} {
		o := container.Options{FollowLinks: follow}
		for _, c := range []formats.Container{must(container.Open(dir, o)), must(container.OpenFS(os.DirFS(dir), o))} {
			for _, key := range []string{"file", "folder/b.txt", "chain"} {
				if data, err := containertest.Read(c, key); follow && data != "b" || !follow && !mentions(err, "FollowLinks") {
					t.Errorf("%s, following %t: got %q, %v", key, follow, data, err)
				}
			}
		}
	}
}

func TestAFileThatBecomesALinkOutIsRefused(t *testing.T) {
	dir := linked(t, func(string) map[string]string { return map[string]string{"sub/new": "../../shared/b.txt"} })
	c := must(container.Open(dir, container.Options{}))
	if err := os.Rename(dir+"/sub/new", dir+"/sub/a.txt"); err != nil {
		t.Fatal(err)
	}
	if data, err := containertest.Read(c, "sub/a.txt"); !mentions(err, "FollowLinks") {
		t.Errorf("got %q, %v", data, err)
	}
}
