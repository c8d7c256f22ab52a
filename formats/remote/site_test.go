//go:build !js

package remote_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/bpkg"
	"github.com/satchel/satchel/formats/remote"
)

// contents maps keys to bytes.
type contents map[string][]byte

func noise(seed byte, n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{seed, byte(n), byte(n >> 8)}).Read(data)
	return data
}

// sample has small files "000" and so on, and "large", which takes three blocks.
func sample(version byte, small int) contents {
	c := contents{"large": noise(version, 600<<10)}
	for i := range small {
		c[fmt.Sprintf("%03d", i)] = noise(version, 3000+i)
	}
	return c
}

func (c contents) pack(t *testing.T) []byte {
	t.Helper()
	var items []formats.Item
	for key, data := range c {
		items = append(items, formats.Item{Entry: formats.Entry{Key: key, Path: key, Type: formats.Data}, Read: func() ([]byte, error) { return data, nil }})
	}
	path := filepath.Join(t.TempDir(), "game.bpkg")
	if err := bpkg.Write(path, items, formats.WriteOptions{}); err != nil {
		t.Fatal(err)
	}
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// check reads keys, or everything if there are none.
func (c contents) check(t *testing.T, p *remote.Pack, keys ...string) {
	t.Helper()
	if keys == nil {
		for key := range c {
			keys = append(keys, key)
		}
	}
	for _, key := range keys {
		if got, err := read(p, key); !bytes.Equal(got, c[key]) {
			t.Errorf("%s: %d bytes that are not the %d wanted: %v", key, len(got), len(c[key]), err)
		}
	}
}

func read(p *remote.Pack, key string) ([]byte, error) {
	entries, err := p.Lookup(key)
	if len(entries) != 1 {
		return nil, fmt.Errorf("%d entries: %w", len(entries), err)
	}
	return p.ReadEntry(&entries[0], nil)
}

func mount(t *testing.T, url string, o remote.Options) *remote.Pack {
	t.Helper()
	p, err := remote.Open(url, o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { p.Close() })
	return p
}

// site serves one file under every name, and counts what it sends.
type site struct {
	*httptest.Server
	url             string
	requests, bytes atomic.Int64

	mu   sync.Mutex
	file []byte
	// before may change a request, or answer it and return false.
	before func(w http.ResponseWriter, r *http.Request, number int64) bool
}

func serve(t *testing.T, file []byte) *site {
	s := &site{file: file}
	s.Server = httptest.NewServer(s)
	s.url = s.URL + "/game.bpkg"
	t.Cleanup(s.Close)
	return s
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	file, before := s.file, s.before
	s.mu.Unlock()
	if number := s.requests.Add(1); before == nil || before(w, r, number) {
		http.ServeContent(counted{w, &s.bytes}, r, "", time.Time{}, bytes.NewReader(file))
	}
}

func (s *site) replace(file []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.file = file
}

func (s *site) intercept(before func(w http.ResponseWriter, r *http.Request, number int64) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.before = before
}

// since returns the requests and bytes since it was last called.
func (s *site) since() (requests, bytes int) { return int(s.requests.Swap(0)), int(s.bytes.Swap(0)) }

type counted struct {
	http.ResponseWriter
	n *atomic.Int64
}

func (c counted) Write(p []byte) (int, error) {
	c.n.Add(int64(len(p)))
	return c.ResponseWriter.Write(p)
}

func ignoreRange(_ http.ResponseWriter, r *http.Request, _ int64) bool {
	r.Header.Del("Range")
	return true
}

func asked(r *http.Request) (first, last int) {
	_, _ = fmt.Sscanf(r.Header.Get("Range"), "bytes=%d-%d", &first, &last)
	return first, last
}

// hangUp closes the connection.
func hangUp(http.ResponseWriter, *http.Request, int64) bool { panic(http.ErrAbortHandler) }
