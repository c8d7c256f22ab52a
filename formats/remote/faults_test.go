//go:build !js

package remote_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/satchel/satchel/formats/bpkg"
	"github.com/satchel/satchel/formats/remote"
)

func TestEachRequestMayFailOnceInAnyWay(t *testing.T) {
	c := sample(1, 2)
	file := c.pack(t)
	half := func(w http.ResponseWriter, r *http.Request) {
		first, last := asked(r)
		w.Header().Set("Content-Length", fmt.Sprint(last+1-first))
		w.WriteHeader(http.StatusPartialContent)
		_, _ = w.Write(file[first : (first+last)/2])
		w.(http.Flusher).Flush()
	}
	for name, fail := range map[string]http.HandlerFunc{
		"busy":         func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
		"rate limited": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) },
		"hangs up":     func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"breaks off":   half,
		"silent":       func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"stalls":       func(w http.ResponseWriter, r *http.Request) { half(w, r); <-r.Context().Done() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for failAt := range int64(3) {
				s := serve(t, file)
				s.intercept(func(w http.ResponseWriter, r *http.Request, number int64) bool {
					if number == failAt+1 {
						fail(w, r)
					}
					return number != failAt+1
				})
				c.check(t, mount(t, s.url, remote.Options{Timeout: 200 * time.Millisecond, Attempts: 8}), "large")
			}
		})
	}
}

func TestRetriesAreBoundedAndTheNextLoadWorks(t *testing.T) {
	c := sample(1, 2)
	s := serve(t, c.pack(t))
	p := mount(t, s.url, remote.Options{Attempts: 3})
	s.intercept(func(w http.ResponseWriter, _ *http.Request, _ int64) bool {
		w.WriteHeader(http.StatusBadGateway)
		return false
	})
	s.since()
	for _, want := range []int{3, 1} { // a server that is known to be down is not waited for
		_, err := read(p, "000")
		if requests, _ := s.since(); requests != want || err == nil || !strings.Contains(err.Error(), "game.bpkg: the server answered with status 502") {
			t.Errorf("%d requests gave %v", requests, err)
		}
	}
	s.intercept(nil)
	c.check(t, p)
}

func TestMountFaultsAreNamed(t *testing.T) {
	file := sample(1, 2).pack(t)
	for _, c := range []struct {
		file   []byte
		before func(http.ResponseWriter, *http.Request, int64) bool
		is     error
		says   string
	}{
		{before: func(w http.ResponseWriter, r *http.Request, _ int64) bool { http.NotFound(w, r); return false }, is: fs.ErrNotExist, says: "404"},
		{before: func(_ http.ResponseWriter, r *http.Request, _ int64) bool { <-r.Context().Done(); return false }, is: os.ErrDeadlineExceeded, says: "silent"},
		{file: []byte(strings.Repeat("<html>Sign in to this network", 9)), says: "not a .bpkg"},
		{file: []byte{}, says: "not a .bpkg"},
		{file: file[:20], is: bpkg.ErrDamaged, says: "cut short"},
		{file: file[:len(file)-1], is: bpkg.ErrDamaged, says: "cut short"},
		{file: file[:len(file)-1], before: ignoreRange, is: bpkg.ErrDamaged, says: "cut short"},
		{file: file, before: func(_ http.ResponseWriter, r *http.Request, _ int64) bool {
			r.Header.Set("Range", "bytes=1-")
			return true
		}, says: "when asked for"},
	} {
		s, o := serve(t, c.file), remote.Options{Attempts: 1}
		if s.intercept(c.before); c.says == "silent" {
			o.Timeout = 20 * time.Millisecond
		}
		if _, err := remote.Open(s.url, o); err == nil || c.is != nil && !errors.Is(err, c.is) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("got %v, want %q", err, c.says)
		}
	}
}

func TestAServerMaySendLessThanItWasAskedFor(t *testing.T) {
	c := sample(1, 2)
	s := serve(t, c.pack(t))
	s.intercept(func(_ http.ResponseWriter, r *http.Request, _ int64) bool {
		first, last := asked(r)
		r.Header.Set("Range", fmt.Sprintf("bytes=%d-%d", first, min(last, first+100_000)))
		return true
	})
	c.check(t, mount(t, s.url, remote.Options{Attempts: 1}))
}

func TestADownloadThatKeepsBreakingGoesOnWhileItGetsSomewhere(t *testing.T) {
	c := sample(1, 0)
	file := c.pack(t)
	s := serve(t, file)
	p := mount(t, s.url, remote.Options{Attempts: 1})
	s.intercept(func(w http.ResponseWriter, r *http.Request, _ int64) bool {
		first, last := asked(r)
		w.Header().Set("Content-Length", fmt.Sprint(last+1-first))
		w.WriteHeader(http.StatusPartialContent)
		_, _ = w.Write(file[first:min(last+1, first+300<<10)])
		return false
	})
	c.check(t, p)
}

func TestABadBlockIsNeitherGivenNorKeptAndSparesItsNeighbours(t *testing.T) {
	c := sample(1, 3)
	file := c.pack(t)
	damaged := slices.Clone(file)
	damaged[bytes.Index(file, c["001"])+5]++
	s := serve(t, damaged)
	p := mount(t, s.url, remote.Options{CacheDir: t.TempDir()})
	p.Prefetch(t.Context(), entriesOf(t, p, "000", "001", "002"))
	c.check(t, p, "000", "002")
	if _, err := read(p, "001"); !errors.Is(err, bpkg.ErrDamaged) {
		t.Errorf("got %v", err)
	}
	s.replace(file)
	c.check(t, p)
}

func TestAReplacedPackIsAnErrorAndNeverMixed(t *testing.T) {
	old := sample(1, 3)
	for name, next := range map[string]contents{"as long": sample(2, 3), "shorter": {"000": {1}}} {
		for _, before := range []func(http.ResponseWriter, *http.Request, int64) bool{nil, ignoreRange} {
			s := serve(t, old.pack(t))
			p := mount(t, s.url, remote.Options{})
			old.check(t, p, "000")
			s.replace(next.pack(t))
			s.intercept(before)
			for _, key := range []string{"001", "large"} {
				if _, err := read(p, key); !errors.Is(err, remote.ErrChanged) {
					t.Errorf("%s: %s gave %v", name, key, err)
				}
			}
			old.check(t, p, "000")
			next.check(t, mount(t, s.url, remote.Options{}))
		}
	}
}

func TestAPackReplacedWhileItIsOpenedIsOpenedAgain(t *testing.T) {
	next := sample(2, 4)
	s, file := serve(t, sample(1, 3).pack(t)), next.pack(t)
	s.intercept(func(http.ResponseWriter, *http.Request, int64) bool { s.replace(file); return true })
	next.check(t, mount(t, s.url, remote.Options{}))
}

func TestCloseStopsWhatIsWaiting(t *testing.T) {
	s := serve(t, sample(1, 1).pack(t))
	p := mount(t, s.url, remote.Options{Timeout: time.Hour})
	s.intercept(func(_ http.ResponseWriter, r *http.Request, _ int64) bool {
		go p.Close()
		<-r.Context().Done()
		return false
	})
	if _, err := read(p, "000"); !errors.Is(err, fs.ErrClosed) {
		t.Errorf("got %v", err)
	}
}

func TestHeadersPasswordAndQueryReachTheServerThroughTheGamesClient(t *testing.T) {
	c := sample(1, 1)
	s := &site{file: c.pack(t), before: func(w http.ResponseWriter, r *http.Request, _ int64) bool {
		user, password, _ := r.BasicAuth()
		allowed := user == "player" && password == "p@ss" && r.Header.Get("X-Build") == "7" && r.URL.RawQuery == "token=a%2Fb"
		if !allowed {
			w.WriteHeader(http.StatusForbidden)
		}
		return allowed
	}}
	server := httptest.NewTLSServer(s) // which only its own client trusts
	defer server.Close()
	url := strings.Replace(server.URL, "://", "://player:p%40ss@", 1) + "/game.bpkg?token=a%2Fb"
	c.check(t, mount(t, url, remote.Options{Client: server.Client(), Header: map[string]string{"x-build": "7"}}))
}

// quoting is a client that sends nothing, and puts the URL in its error.
type quoting struct{}

func (quoting) Do(r *http.Request) (*http.Response, error) {
	return nil, fmt.Errorf("no route to %v", r.URL)
}

func TestCredentialsAreInNoErrorAndNotInTheCache(t *testing.T) {
	c, dir := sample(1, 2), t.TempDir()
	s := serve(t, c.pack(t))
	url := strings.Replace(s.url, "://", "://secret:secret@", 1) + "?key=secret#secret"
	var errs []error
	o := remote.Options{CacheDir: dir, Attempts: 1, Warn: func(err error) { errs = append(errs, err) }}
	p := mount(t, url, o)
	c.check(t, p, "000")
	s.intercept(hangUp)
	_, err := read(p, "001")
	p.Close()
	mount(t, url, o)
	errs = append(errs, err)
	for _, url := range []string{url, "http://secret:se/cret@host/a", "http://secret:/secret@host/a", "http://host/%zz?secret", "http://?secret"} {
		_, err := remote.Open(url, remote.Options{Attempts: 1, Client: quoting{}})
		errs = append(errs, err, errors.New(remote.Redact(url)))
	}
	for i, err := range errs {
		if err == nil || strings.Contains(err.Error(), "cret") {
			t.Errorf("error %d is %v", i, err)
		}
	}
	files, _ := os.ReadDir(dir)
	for _, f := range files {
		if data, _ := fs.ReadFile(os.DirFS(dir), f.Name()); strings.Contains(f.Name()+string(data), "secret") {
			t.Errorf("%s gives it away", f.Name())
		}
	}
}
