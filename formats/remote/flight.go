package remote

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/satchel/satchel/formats/bpkg"
)

// flight is a block on its way. One that lands with neither data nor an error was given up.
type flight struct {
	done chan struct{}
	data []byte
	err  error
}

// launch fetches those of blocks that are not at hand, and calls finished once
// they have landed. The caller holds mu, and so does finished.
func (s *blockStore) launch(ctx context.Context, blocks []bpkg.Block, finished func()) bool {
	if blocks = slices.DeleteFunc(blocks, s.atHand); len(blocks) == 0 || ctx.Err() != nil || s.ctx.Err() != nil {
		return false
	}
	for _, b := range blocks {
		s.flights[b.Offset] = &flight{done: make(chan struct{})}
	}
	s.work.Go(func() {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(s.ctx, cancel)()
		fetched := map[bpkg.Block][]byte{}
		for _, run := range merge(blocks, math.MaxInt64) {
			s.fetch(ctx, run, fetched)
		}
		s.mu.Lock()
		finished()
		s.mu.Unlock()
		for b, data := range fetched {
			s.save(s.key(b), data)
		}
	})
	return true
}

// fetch gets blocks with one request, and lands each as it arrives. A retry takes up where it failed.
func (s *blockStore) fetch(ctx context.Context, blocks []bpkg.Block, fetched map[bpkg.Block][]byte) {
	try := func() error {
		first, last := blocks[0], blocks[len(blocks)-1]
		r := &rangeReader{ctx: ctx, server: s.server, offset: first.Offset, end: last.Offset + last.Size}
		defer r.close()
		for ; len(blocks) > 0; blocks = blocks[1:] {
			b := blocks[0]
			data := make([]byte, b.Size)
			if err := r.readAt(data, b.Offset); isTransient(err) && b != first {
				return nil // an attempt that got somewhere does not count
			} else if err != nil {
				return err
			}
			if err := b.Check(data); err != nil {
				return err
			}
			fetched[b] = data
			s.land(b, data, nil)
		}
		return nil
	}
	for len(blocks) > 0 {
		err := s.server.retry(ctx, s.server.Attempts, try)
		if err == nil {
			continue
		}
		failed := blocks
		if err = s.server.explain(ctx, err); ctx.Err() != nil {
			err = nil
		} else if errors.Is(err, bpkg.ErrDamaged) {
			failed = blocks[:1] // one bad block does not stop its neighbours
		}
		for _, b := range failed {
			s.land(b, nil, err)
		}
		blocks = blocks[len(failed):]
	}
}

func (s *blockStore) land(b bpkg.Block, data []byte, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if data != nil {
		s.unread.add(b.Offset, data)
	}
	f := s.flights[b.Offset]
	delete(s.flights, b.Offset)
	f.data, f.err = data, err
	close(f.done)
}
