//go:build !js

package diskcache

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

func put(t *testing.T, c *Cache, key string, data []byte) {
	t.Helper()
	if err := c.Put(key, data); err != nil {
		t.Error(err)
	}
}

func age(t *testing.T, path string, by time.Duration) {
	t.Helper()
	if err := os.Chtimes(path, time.Time{}, time.Now().Add(-by)); err != nil {
		t.Fatal(err)
	}
}

func TestWhatIsPutIsThereForAnotherProcess(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "not yet", "made")
	keys := []string{"a", "A", "../up", "", `con:\?`}
	for _, key := range keys {
		put(t, Open(dir, 1000), key, []byte(key))
	}
	c := Open(dir, 1000)
	for _, key := range keys {
		if got, ok := c.Get(key, make([]byte, 3)); !ok || string(got) != key || !c.Has(key) {
			t.Errorf("%q gave %q, %v", key, got, ok)
		}
	}
	if _, ok := c.Get("b", nil); ok || c.Has("b") {
		t.Error("a key that was never put is there")
	}
}

func TestEveryDamageIsAMiss(t *testing.T) {
	c := Open(t.TempDir(), 1000)
	put(t, c, "a", []byte("content"))
	put(t, c, "b", []byte("another"))
	file, _ := os.ReadFile(c.path("a"))
	other, _ := os.ReadFile(c.path("b"))
	damaged := [][]byte{other}
	for i := range file {
		changed := bytes.Clone(file)
		changed[i]++
		damaged = append(damaged, changed, file[:i])
	}
	for _, data := range damaged {
		_ = os.WriteFile(c.path("a"), data, 0o666)
		if got, ok := c.Get("a", nil); ok {
			t.Errorf("%q gave %q", data, got)
		}
	}
}

func TestTheLeastRecentlyUsedGoFirstAndOthersFilesStay(t *testing.T) {
	dir := t.TempDir()
	c := Open(dir, 4*100)
	for i, key := range []string{"used", "oldest", "old", "new"} {
		put(t, c, key, make([]byte, 100-sumSize))
		age(t, c.path(key), time.Duration(9-i)*time.Hour)
	}
	foreign, abandoned := filepath.Join(dir, "save.satchel"), c.path("x")+unfinished+"1"
	for _, path := range []string{foreign, abandoned} {
		_ = os.WriteFile(path, make([]byte, 999), 0o666)
		age(t, path, 99*time.Hour)
	}
	c.Get("used", nil)
	put(t, c, "newest", make([]byte, 100-sumSize))
	put(t, c, "too large", make([]byte, 400))
	c.Close()
	for key, want := range map[string]bool{"used": true, "oldest": false, "new": true, "newest": true, "too large": false} {
		if c.Has(key) != want {
			t.Errorf("Has(%q) is %v", key, !want)
		}
	}
	_, foreignErr := os.Stat(foreign)
	if _, err := os.Stat(abandoned); err == nil || foreignErr != nil {
		t.Errorf("the abandoned file: %v; the foreign one: %v", err, foreignErr)
	}
}

func TestCachesThatShareAFolderNeverGiveWrongData(t *testing.T) {
	dir := t.TempDir()
	var users sync.WaitGroup
	for range 4 {
		users.Go(func() {
			c := Open(dir, 3000)
			defer c.Close()
			for i := range 60 {
				key := fmt.Sprint(i % 20)
				want := bytes.Repeat([]byte(key), 200)
				_ = c.Put(key, want) // Windows refuses to replace a file that is being read
				if got, ok := c.Get(key, nil); ok && !bytes.Equal(got, want) {
					t.Errorf("%s gave %q", key, got)
				}
			}
		})
	}
	users.Wait()
	var total int64
	for _, f := range Open(dir, 3000).list() {
		total += f.Size()
	}
	if total > 3000 {
		t.Errorf("the folder has %d bytes", total)
	}
}

func TestAFailedWriteIsReportedAndLeavesNothing(t *testing.T) {
	c := Open(t.TempDir(), 1000)
	_ = os.MkdirAll(filepath.Join(c.path("a"), "in the way"), 0o777)
	err := c.Put("a", []byte("content"))
	if files, _ := os.ReadDir(c.dir); err == nil || len(files) != 1 {
		t.Errorf("got %v, and %v", err, files)
	}
}

func TestWithoutAFolderNothingIsStored(t *testing.T) {
	c := Open("", 1000)
	defer c.Close()
	put(t, c, "a", nil)
	if _, ok := c.Get("a", nil); ok || c.Has("a") {
		t.Error("it is there")
	}
}
