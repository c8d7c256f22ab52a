package remote

import (
	"context"
	"errors"
	"io"
	"sync"
	"syscall/js"
)

// Client has no use in a browser, where fetch sends every request.
type Client interface{ notInABrowser() }

type transport struct {
	mu      sync.Mutex
	caching context.Context // of the last request that went through the browser's cache
}

func newTransport(Client) transport { return transport{} }

func (*transport) close() {}

// cacheMode lets one request at a time use the browser's cache. Given two for
// one address, Chromium holds the later back, then sends it twice and drops what it had cached.
func (t *transport) cacheMode(ctx context.Context, fresh bool) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.caching != nil && t.caching.Err() == nil {
		return "no-store"
	}
	if t.caching = ctx; fresh {
		return "no-cache"
	}
	return "default"
}

// get sends one request. A fresh one has the browser check its cache with the server.
func (t *transport) get(ctx context.Context, address string, header map[string]string, fresh bool) (*response, error) {
	controller := js.Global().Get("AbortController").New()
	context.AfterFunc(ctx, func() { controller.Call("abort") })
	headers := js.Global().Get("Object").New()
	for name, value := range header {
		headers.Set(name, value)
	}
	options := map[string]any{"headers": headers, "signal": controller.Get("signal"), "cache": t.cacheMode(ctx, fresh)}
	r, err := await(js.Global().Call("fetch", address, options))
	if err != nil {
		return nil, err
	}
	answer := &response{status: r.Get("status").Int(), body: &fetchBody{stream: r.Get("body")}}
	if value := r.Get("headers").Call("get", "Content-Range"); value.Truthy() {
		answer.contentRange = value.String()
	}
	return answer, nil
}

// await blocks this goroutine until a promise is settled.
func await(promise js.Value) (value js.Value, err error) {
	settled := make(chan struct{})
	resolve := js.FuncOf(func(_ js.Value, args []js.Value) any {
		value = args[0]
		close(settled)
		return nil
	})
	defer resolve.Release()
	reject := js.FuncOf(func(_ js.Value, args []js.Value) any {
		err = errors.New(js.Global().Call("String", args[0]).String() + " (is the server up, and does it allow this origin by CORS?)")
		close(settled)
		return nil
	})
	defer reject.Release()
	promise.Call("then", resolve, reject)
	<-settled
	return value, err
}

// fetchBody reads a ReadableStream. Cancelling the request's context releases it.
type fetchBody struct {
	stream, reader js.Value
	chunk          js.Value // a Uint8Array
	left           int      // how much of it is unread
}

func (b *fetchBody) Read(p []byte) (int, error) {
	for b.left == 0 {
		if !b.stream.Truthy() {
			return 0, io.EOF
		}
		if b.reader.IsUndefined() {
			b.reader = b.stream.Call("getReader")
		}
		next, err := await(b.reader.Call("read"))
		if err != nil {
			return 0, err
		}
		if next.Get("done").Bool() {
			return 0, io.EOF
		}
		b.chunk = next.Get("value")
		b.left = b.chunk.Length()
	}
	n := js.CopyBytesToGo(p, b.chunk.Call("subarray", -b.left))
	b.left -= n
	return n, nil
}

func (*fetchBody) Close() error { return nil }
