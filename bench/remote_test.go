//go:build !satchel_lite

package bench_test

import (
	"image"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"golang.org/x/sync/errgroup"

	"github.com/satchel/satchel/internal/gputest"
	"github.com/satchel/satchel/loader"
)

// BenchmarkRemoteSprites loads 1,000 sprites from a server that takes 50 ms to
// answer, with an empty cache. The plain way requests each file, six at a time.
func BenchmarkRemoteSprites(b *testing.B) {
	folder := b.TempDir()
	generateSprites(b, folder)
	keys := spriteKeys(b, folder)
	packSprites(b, folder, filepath.Join(folder, "game.bpkg"))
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
	reportBest(b, func() time.Duration {
		defer gputest.Frame()
		return timeWork(b, plain)
	}, func() time.Duration {
		defer gputest.Frame()
		m := loader.New(loader.Options{CacheDir: b.TempDir()})
		defer m.Close()
		requests.Store(0)
		return timeWork(b, func() error {
			if err := m.Mount(server.URL + "/game.bpkg"); err != nil {
				return err
			}
			return m.Preload(b.Context(), "**").Wait()
		})
	})
	b.ReportMetric(float64(requests.Load()), "requests")
}
