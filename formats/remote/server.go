package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/satchel/satchel/formats/bpkg"
)

// server makes the requests for one pack.
type server struct {
	Options
	address   address
	transport transport
	header    []byte // the pack's, when it was opened
	copy      wholeCopy
	failing   atomic.Bool // the last request used up its attempts
}

func newServer(a address, o Options) *server {
	return &server{Options: o, address: a, transport: newTransport(o.Client)}
}

func (s *server) close() error {
	s.transport.close()
	return s.copy.close()
}

// response is what a transport returns. Its body fails once the request's context is done.
type response struct {
	status       int
	contentRange string // another origin may hide it from a browser
	body         io.ReadCloser
}

// statusError is an HTTP status other than success.
type statusError int

func (e statusError) Error() string { return fmt.Sprintf("the server answered with status %d", int(e)) }

var errShort = fmt.Errorf("%w: it is cut short", bpkg.ErrDamaged)

// isTransient reports whether trying again may help.
func isTransient(err error) bool {
	_, network := errors.AsType[networkError](err)
	status, _ := errors.AsType[statusError](err)
	return network || status == 408 || status == 429 || status >= 500
}

// retry calls try until it succeeds or fails for good. While the server stays
// down each call tries only once, so that a thousand assets do not each wait.
func (s *server) retry(ctx context.Context, attempts int, try func() error) error {
	if s.failing.Load() {
		attempts = 1
	}
	for wait := 100 * time.Millisecond; ; wait = min(2*wait, 5*time.Second) {
		err := try()
		if ctx.Err() != nil && err != nil {
			return context.Cause(ctx)
		}
		if attempts--; attempts <= 0 || !isTransient(err) {
			s.failing.Store(isTransient(err))
			return err
		}
		select {
		case <-time.After(wait + rand.N(wait/2)):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// request asks for n bytes at an offset. The answer is those, or the whole file.
func (s *server) request(ctx context.Context, offset, n int64) (*response, error) {
	header := map[string]string{}
	if s.address.authorization != "" {
		header["authorization"] = s.address.authorization
	}
	for name, value := range s.Header {
		header[strings.ToLower(name)] = value
	}
	header["range"] = fmt.Sprintf("bytes=%d-%d", offset, offset+n-1)
	w := watch(ctx, s)
	r, err := s.transport.get(w.ctx, s.address.url, header, offset == 0)
	if err != nil {
		defer w.stop()
		return nil, w.explain(err)
	}
	w.timer.Stop()
	w.body, r.body = r.body, w
	switch {
	case r.status == 416:
		err = errShort
	case r.status != 200 && r.status != 206:
		err = statusError(r.status)
	case r.status == 206 && r.contentRange != "" && !strings.HasPrefix(strings.ToLower(r.contentRange), fmt.Sprintf("bytes %d-", offset)):
		err = fmt.Errorf("the server sent %q when asked for byte %d on", r.contentRange, offset)
	default:
		return r, nil
	}
	r.body.Close()
	return nil, err
}

// readHeader returns the start of the file that the server has now, and its size or 0.
func (s *server) readHeader(ctx context.Context) (header []byte, size int64, err error) {
	r, err := s.request(ctx, 0, bpkg.HeaderSize)
	if err != nil {
		return nil, 0, err
	}
	defer r.body.Close()
	_, total, _ := strings.Cut(r.contentRange, "/")
	size, _ = strconv.ParseInt(total, 10, 64)
	header, err = io.ReadAll(io.LimitReader(r.body, bpkg.HeaderSize))
	return header, size, err
}

// open streams n bytes from an offset. From a server that ignores Range it
// downloads the whole pack, once.
func (s *server) open(ctx context.Context, offset, n int64) (io.ReadCloser, error) {
	if s.copy.file() == nil {
		r, err := s.request(ctx, offset, n)
		if err != nil {
			return nil, err
		}
		if r.status == 206 {
			return r.body, nil
		}
		defer r.body.Close()
		if err := s.copy.fill(r.body, s.header, s.Limits); err != nil {
			return nil, err
		}
	}
	return io.NopCloser(io.NewSectionReader(s.copy.file(), offset, n)), nil
}

func (s *server) readAt(ctx context.Context, to []byte, offset int64) error {
	r := &rangeReader{ctx: ctx, server: s, offset: offset, end: offset + int64(len(to))}
	defer r.close()
	return r.readAt(to, offset)
}

// rangeReader reads forward through one range. It asks for the rest where a server sends only a part.
type rangeReader struct {
	ctx         context.Context
	server      *server
	offset, end int64
	body        io.ReadCloser
	progressed  bool // body has given something
}

func (r *rangeReader) Read(p []byte) (n int, err error) {
	if r.body == nil {
		if r.body, err = r.server.open(r.ctx, r.offset, r.end-r.offset); err != nil {
			return 0, err
		}
	}
	n, err = r.body.Read(p)
	r.offset, r.progressed = r.offset+int64(n), r.progressed || n > 0
	if err == io.EOF { //nolint:errorlint // a wrapped one is a lost connection
		if err = errShort; r.progressed {
			err = nil
		}
		r.close()
	}
	return n, err
}

// readAt fills to from an offset that is not before the last one read.
func (r *rangeReader) readAt(to []byte, offset int64) error {
	_, err := io.CopyN(io.Discard, r, offset-r.offset)
	if err == nil {
		_, err = io.ReadFull(r, to)
	}
	return err
}

func (r *rangeReader) close() {
	if r.body != nil {
		r.body.Close()
	}
	r.body, r.progressed = nil, false
}

// explain turns the error for wrong or missing bytes into ErrChanged, if the
// server has another pack now. Checksums are the test: unlike ETags, they are
// the same on every mirror and are always there.
func (s *server) explain(ctx context.Context, err error) error {
	if errors.Is(err, bpkg.ErrDamaged) {
		if header, _, failure := s.readHeader(ctx); failure == nil && !bytes.Equal(header, s.header) {
			err = ErrChanged
		}
	}
	return fmt.Errorf("%s: %w", s.address.name, err)
}
