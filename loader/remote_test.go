//go:build !js

package loader_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/bpkg"
	"github.com/satchel/satchel/loader"
)

// servePack serves game.bpkg, in which each of 0.txt to 199.txt holds its
// number, to those who send the header X-Build.
func servePack(t *testing.T) (server *httptest.Server, requests *atomic.Int64) {
	var items []formats.Item
	for i := range 200 {
		key := fmt.Sprint(i, ".txt")
		items = append(items, formats.Item{
			Entry: formats.Entry{Key: key, Path: key, Type: formats.Data},
			Read:  func() ([]byte, error) { return fmt.Append(nil, i), nil },
		})
	}
	dir, requests := t.TempDir(), new(atomic.Int64)
	if err := bpkg.Write(filepath.Join(dir, "game.bpkg"), items, formats.WriteOptions{}); err != nil {
		t.Fatal(err)
	}
	server = httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1); r.Header.Get("X-Build") == "" {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		http.FileServer(http.Dir(dir)).ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server, requests
}

func TestAPackMountedByURLPreloadsInOneRequestAndThenWorksOffline(t *testing.T) {
	server, requests := servePack(t)
	url := strings.Replace(server.URL, "://", "://me:secret@", 1) + "/game.bpkg?key=secret"
	var log bytes.Buffer
	options := loader.Options{CacheDir: t.TempDir(), Logger: slog.New(slog.NewTextHandler(&log, nil))}
	start := func() {
		m := loader.New(options)
		defer m.Close()
		if err := m.Mount(url, loader.Client(server.Client()), loader.Header("X-Build", "7"), loader.Attempts(1)); err != nil {
			t.Fatal(err)
		}
		if err := m.Preload(t.Context(), "*").Wait(); err != nil {
			t.Fatal(err)
		}
		text, err := fs.ReadFile(m, "123.txt")
		info, _ := m.Info("game:123.txt")
		_, missing := m.Load("200.txt")
		fmt.Fprintln(&log, info, missing)
		if err := errors.Join(err, m.Unmount(url)); err != nil || string(text) != "123" || info.Size != 3 {
			t.Errorf("got %q and %+v: %v", text, info, err)
		}
	}
	if start(); requests.Load() != 3 {
		t.Errorf("%d requests", requests.Load())
	}
	server.Close()
	if start(); !strings.Contains(log.String(), "using the cached copy") || strings.Contains(log.String(), "secret") {
		t.Errorf("the log has:\n%s", &log)
	}
}

func TestARefusedURLIsNamedWithoutItsSecrets(t *testing.T) {
	server, _ := servePack(t)
	m := loader.New(loader.Options{CacheDir: t.TempDir()})
	defer m.Close()
	err := m.Mount(server.URL+"/game.bpkg?key=secret", loader.Client(server.Client()))
	if err == nil || !strings.Contains(err.Error(), "/game.bpkg: the server answered with status 403") {
		t.Errorf("got %v", err)
	}
}

func TestDownloadCacheOfZeroWritesNothing(t *testing.T) {
	server, _ := servePack(t)
	dir := t.TempDir()
	m := loader.New(loader.Options{CacheDir: dir})
	err := m.Mount(server.URL+"/game.bpkg", loader.Client(server.Client()), loader.Header("X-Build", "7"), loader.DownloadCache(0))
	err = errors.Join(err, m.Preload(t.Context(), "*").Wait(), m.Close())
	if files, _ := os.ReadDir(dir); err != nil || len(files) > 0 {
		t.Errorf("the cache has %v: %v", files, err)
	}
}
