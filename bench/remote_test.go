package bench_test

import (
	"image"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"golang.org/x/sync/errgroup"

	"github.com/satchel/satchel/loader"
)

// BenchmarkRemoteSprites loads 1,000 sprites from a server that takes 50 ms to
// answer, with an empty cache. The plain way requests each file, six at a time.
func BenchmarkRemoteSprites(b *testing.B) {
	folder := b.TempDir()
	generateSprites(b, folder)
	keys := spriteKeys(b, folder)
	pack, _ := packSprites(b, folder)
	check(b, os.Rename(pack, filepath.Join(folder, "game.bpkg")))
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		time.Sleep(50 * time.Millisecond)
		http.FileServer(http.Dir(folder)).ServeHTTP(w, r)
	}))
	defer server.Close()
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 6}}
	defer client.CloseIdleConnections()

	plain := func() error {
		var group errgroup.Group
		group.SetLimit(6)
		for _, key := range keys {
			group.Go(func() error {
				r, err := client.Get(server.URL + "/" + key)
				if err != nil {
					return err
				}
				defer r.Body.Close()
				picture, _, err := image.Decode(r.Body)
				if err == nil {
					ebiten.NewImageFromImage(picture)
				}
				return err
			})
		}
		return group.Wait()
	}
	ours := mounted(b, server.URL+"/game.bpkg", func(m *loader.Manager) error { return m.Preload(b.Context(), "**").Wait() })
	race(b, timed(b, plain), func() time.Duration {
		requests.Store(0)
		return ours()
	})
	b.ReportMetric(float64(requests.Load()), "requests")
}
