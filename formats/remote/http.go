//go:build !js

package remote

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"
)

// Client sends requests, as an [http.Client] does. There is none in a browser.
type Client interface {
	Do(*http.Request) (*http.Response, error)
}

type transport struct {
	client Client
	close  func()
}

func newTransport(client Client) transport {
	if client != nil {
		return transport{client, func() {}}
	}
	// The default transport would keep only two of the connections that Prefetch opens.
	own := &http.Transport{Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: 2 * parallelRequests, IdleConnTimeout: time.Minute}
	return transport{&http.Client{Transport: own}, own.CloseIdleConnections}
}

// get sends one request. A fresh one asks caches on the way to check with the server.
func (t transport) get(ctx context.Context, address string, header map[string]string, fresh bool) (*response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, withoutURL(err)
	}
	request.Header.Set("Accept-Encoding", "identity") // ranges count the bytes as they are sent
	if fresh {
		request.Header.Set("Cache-Control", "no-cache")
	}
	for name, value := range header {
		request.Header.Set(name, value)
	}
	r, err := t.client.Do(request) //nolint:bodyclose // the caller does
	if err != nil {
		return nil, withoutURL(err)
	}
	return &response{r.StatusCode, r.Header.Get("Content-Range"), r.Body}, nil
}

// withoutURL drops the URL that net/http quotes, which after a redirect may be a signed one.
func withoutURL(err error) error {
	if quoted, ok := errors.AsType[*url.Error](err); ok {
		return quoted.Err
	}
	return err
}
