//go:build !js

package remote_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/remote"
)

func TestOneAssetTakesThreeRequestsAndLittleMoreThanItsBytes(t *testing.T) {
	c := sample(1, 50)
	s := serve(t, c.pack(t))
	for _, key := range []string{"025", "large"} {
		c.check(t, mount(t, s.url, remote.Options{}), key)
		if requests, sent := s.since(); requests != 3 || sent > len(c[key])+3000 {
			t.Errorf("%s took %d requests and %d bytes", key, requests, sent)
		}
	}
}

func entriesOf(t *testing.T, p *remote.Pack, keys ...string) (entries []formats.Entry) {
	t.Helper()
	for _, key := range keys {
		found, err := p.Lookup(key)
		if err != nil {
			t.Fatal(err)
		}
		entries = append(entries, found...)
	}
	return entries
}

func TestAStreamFetchesMegabytesAtATimeAndSeeks(t *testing.T) {
	song := noise(1, 14<<20)
	s := serve(t, contents{"song": song}.pack(t))
	p := mount(t, s.url, remote.Options{})
	stream, _ := p.Open(&entriesOf(t, p, "song")[0])
	s.since()

	piece := make([]byte, 100)
	at, _ := stream.Seek(-9<<20, io.SeekEnd)
	if _, err := io.ReadFull(stream, piece); err != nil || !bytes.HasPrefix(song[at:], piece) {
		t.Fatalf("the piece is wrong: %v", err)
	}
	if requests, sent := s.since(); requests != 1 || sent > 300<<10 {
		t.Errorf("the piece took %d requests and %d bytes", requests, sent)
	}
	_, _ = stream.Seek(0, io.SeekStart)
	if all, err := io.ReadAll(stream); !bytes.Equal(all, song) {
		t.Fatalf("the whole is wrong: %v", err)
	}
	if requests, sent := s.since(); requests > 7 || sent > len(song) {
		t.Errorf("the whole took %d requests and %d bytes", requests, sent)
	}
}

func TestALongStreamAsksForItsSecondBlockBeforeItIsNeeded(t *testing.T) {
	s := serve(t, contents{"song": noise(1, 9<<20)}.pack(t))
	p := mount(t, s.url, remote.Options{})
	stream, _ := p.Open(&entriesOf(t, p, "song")[0])
	s.since()
	ahead := make(chan struct{})
	s.intercept(func(_ http.ResponseWriter, _ *http.Request, number int64) bool {
		if number == 2 {
			close(ahead)
		}
		return true
	})
	if _, err := io.CopyN(io.Discard, stream, 200<<10); err != nil {
		t.Fatal(err)
	}
	<-ahead
}

func TestAShortStreamIsOneRequest(t *testing.T) {
	c := sample(1, 0)
	s := serve(t, c.pack(t))
	p := mount(t, s.url, remote.Options{})
	stream, _ := p.Open(&entriesOf(t, p, "large")[0])
	if err := iotest.TestReader(stream, c["large"]); err != nil || s.requests.Load() != 3 {
		t.Errorf("%d requests: %.200v", s.requests.Load(), err)
	}
}

func TestPrefetchMergesNeighboursAndRunsRequestsAtOnce(t *testing.T) {
	c := sample(1, 600)
	file := c.pack(t)
	s := serve(t, file)
	p := mount(t, s.url, remote.Options{})
	s.since()
	// No request is answered until four have come.
	together := make(chan struct{})
	s.intercept(func(_ http.ResponseWriter, r *http.Request, number int64) bool {
		if number == 4 {
			close(together)
		}
		select {
		case <-together:
		case <-r.Context().Done():
		}
		return true
	})
	entries, _ := p.Entries()
	p.Prefetch(t.Context(), entries)
	p.Prefetch(t.Context(), entries)
	c.check(t, p)
	if requests, sent := s.since(); requests > 7 || sent > len(file) {
		t.Errorf("%d requests and %d bytes, for a pack of %d", requests, sent, len(file))
	}
}

func TestPrefetchLeavesOutWhatLiesFarBetween(t *testing.T) {
	c := sample(1, 100)
	s := serve(t, c.pack(t))
	p := mount(t, s.url, remote.Options{})
	s.since()
	p.Prefetch(t.Context(), entriesOf(t, p, "099", "000", "002"))
	c.check(t, p, "000", "002", "099")
	if requests, sent := s.since(); requests != 2 || sent > 13000 {
		t.Errorf("%d requests and %d bytes", requests, sent)
	}
}

func TestPrefetchDoesNotRunFarAheadOfItsReader(t *testing.T) {
	c := contents{}
	var keys []string
	for i := range byte(72) {
		key := string([]byte{'a' + i/10, '0' + i%10})
		c[key], keys = noise(i, 1<<20), append(keys, key)
	}
	s := serve(t, c.pack(t))
	p := mount(t, s.url, remote.Options{})
	p.Prefetch(t.Context(), entriesOf(t, p, keys...))
	for i, key := range keys {
		if c.check(t, p, key); s.bytes.Load()>>20 > int64(i+48) {
			t.Fatalf("%d MiB were sent by the time %d were read", s.bytes.Load()>>20, i)
		}
	}
	if requests, sent := s.since(); requests > 40 || sent>>20 != len(keys) {
		t.Errorf("%d requests and %d bytes", requests, sent)
	}
}

func TestACancelledPrefetchStopsAndItsAssetsStillLoad(t *testing.T) {
	c := sample(1, 5)
	s := serve(t, c.pack(t))
	p := mount(t, s.url, remote.Options{})
	s.since()
	arrived, stopped := make(chan struct{}), make(chan struct{})
	s.intercept(func(_ http.ResponseWriter, r *http.Request, number int64) bool {
		if number == 1 {
			close(arrived)
			<-r.Context().Done()
			close(stopped)
		}
		return true
	})
	ctx, cancel := context.WithCancel(t.Context())
	p.Prefetch(ctx, entriesOf(t, p, "000", "001"))
	<-arrived
	var reader sync.WaitGroup
	reader.Go(func() { c.check(t, p) })
	cancel()
	<-stopped
	reader.Wait()
}

func TestReadersOfOneAssetShareARequest(t *testing.T) {
	c := sample(1, 0)
	s := serve(t, c.pack(t))
	p := mount(t, s.url, remote.Options{})
	var readers sync.WaitGroup
	for range 8 {
		readers.Go(func() { c.check(t, p) })
	}
	if readers.Wait(); s.requests.Load() != 3 {
		t.Errorf("%d requests", s.requests.Load())
	}
}

func TestASecondStartDownloadsNothingAndWorksOffline(t *testing.T) {
	c := sample(1, 5)
	s := serve(t, c.pack(t))
	var warnings []error
	o := remote.Options{CacheDir: t.TempDir(), Attempts: 1, Warn: func(err error) { warnings = append(warnings, err) }}
	p := mount(t, s.url+"?signature=1", o)
	c.check(t, p, "000", "large")
	p.Close()
	s.since()

	p = mount(t, s.url+"?signature=2", o)
	p.Prefetch(t.Context(), entriesOf(t, p, "000", "large"))
	c.check(t, p, "000", "large")
	if requests, sent := s.since(); requests != 1 || sent > 100 || warnings != nil {
		t.Errorf("%d requests and %d bytes, with warnings %v", requests, sent, warnings)
	}

	s.intercept(hangUp)
	p = mount(t, s.url, o)
	c.check(t, p, "000", "large")
	if _, err := read(p, "001"); err == nil || len(warnings) != 1 {
		t.Errorf("offline, what was never fetched gave %v, with warnings %v", err, warnings)
	}
	if _, err := remote.Open(s.URL+"/other.bpkg", o); err == nil {
		t.Error("another pack was opened from this one's cache")
	}
	s.intercept(nil)
	c.check(t, p)
}

func TestANewVersionDownloadsOnlyWhatChanged(t *testing.T) {
	c, o := sample(1, 5), remote.Options{CacheDir: t.TempDir()}
	s := serve(t, c.pack(t))
	p := mount(t, s.url, o)
	c.check(t, p)
	p.Close()
	c["000"] = []byte("shorter, so everything moves")
	s.replace(c.pack(t))
	s.since()
	c.check(t, mount(t, s.url, o))
	if requests, sent := s.since(); requests != 3 || sent > 1000 {
		t.Errorf("%d requests and %d bytes", requests, sent)
	}
}

func TestADamagedOrUnwritableCacheIsHarmless(t *testing.T) {
	c, dir := sample(1, 3), t.TempDir()
	s := serve(t, c.pack(t))
	p := mount(t, s.url, remote.Options{CacheDir: dir})
	c.check(t, p)
	p.Close()
	files, _ := filepath.Glob(filepath.Join(dir, "*"))
	for _, name := range files {
		data, _ := os.ReadFile(name)
		data[len(data)/2]++
		_ = os.WriteFile(name, data, 0o666)
	}
	c.check(t, mount(t, s.url, remote.Options{CacheDir: dir}))

	warnings := 0
	p = mount(t, s.url, remote.Options{CacheDir: filepath.Join(files[0], "not a folder"), Warn: func(error) { warnings++ }})
	c.check(t, p)
	if p.Close(); warnings != 1 {
		t.Errorf("%d warnings", warnings)
	}
}

func TestTheCacheStaysWithinItsBound(t *testing.T) {
	c, dir := sample(1, 100), t.TempDir()
	p := mount(t, serve(t, c.pack(t)).url, remote.Options{CacheDir: dir, CacheBytes: 100_000})
	c.check(t, p)
	p.Close()
	var total int64
	files, _ := os.ReadDir(dir)
	for _, f := range files {
		info, _ := f.Info()
		total += info.Size()
	}
	if total == 0 || total > 100_000 {
		t.Errorf("the cache has %d bytes", total)
	}
}

func TestAServerThatIgnoresRangeSendsThePackOnce(t *testing.T) {
	c := sample(1, 20)
	s := serve(t, c.pack(t))
	s.intercept(ignoreRange)
	for name, temporary := range map[string]string{"in a file": t.TempDir(), "in memory": filepath.Join(t.TempDir(), "missing")} {
		o := remote.Options{CacheDir: t.TempDir()}
		t.Run(name, func(t *testing.T) {
			t.Setenv("TMPDIR", temporary)
			p := mount(t, s.url, o)
			c.check(t, p, "003", "large")
			p.Close()
			c.check(t, mount(t, s.url, o))
			left, _ := os.ReadDir(temporary)
			if requests, _ := s.since(); requests != 3 || len(left) > 0 {
				t.Errorf("two starts made %d requests, and left %v", requests, left)
			}
		})
	}
	if _, err := remote.Open(s.url, remote.Options{Limits: formats.Limits{Bytes: 100_000}}); !errors.Is(err, formats.ErrLimit) {
		t.Errorf("a pack over the limit gave %v", err)
	}
}
