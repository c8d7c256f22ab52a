package remote

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"
)

// watchdog cancels a request whose server has been silent for too long. A slow
// download goes on for as long as bytes keep coming.
type watchdog struct {
	ctx    context.Context
	cancel context.CancelCauseFunc
	timer  *time.Timer
	server *server
	body   io.ReadCloser
}

func watch(ctx context.Context, s *server) *watchdog {
	w := &watchdog{server: s}
	w.ctx, w.cancel = context.WithCancelCause(ctx)
	w.timer = time.AfterFunc(s.Timeout, func() {
		w.cancel(fmt.Errorf("the server was silent for %v: %w", s.Timeout, os.ErrDeadlineExceeded))
	})
	return w
}

func (w *watchdog) Read(p []byte) (int, error) {
	w.timer.Reset(w.server.Timeout)
	n, err := w.body.Read(p)
	w.timer.Stop()
	if err != nil && err != io.EOF { //nolint:errorlint // a wrapped one is a lost connection
		err = w.explain(err)
	}
	return n, err
}

func (w *watchdog) explain(err error) error {
	if w.ctx.Err() != nil {
		err = context.Cause(w.ctx)
	}
	return networkError{err, w.server.address.query}
}

func (w *watchdog) stop() {
	w.timer.Stop()
	w.cancel(nil)
}

func (w *watchdog) Close() error {
	defer w.stop()
	return w.body.Close()
}
