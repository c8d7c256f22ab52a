package remote

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"github.com/satchel/satchel/formats/bpkg"
	"github.com/satchel/satchel/internal/diskcache"
)

const (
	unreadBytes = 64 << 20
	recentBytes = 16 << 20
)

// blockStore gives checked blocks from memory, the disk or the server, and fetches each once at a time.
// Its maps are by a block's offset.
type blockStore struct {
	server *server
	disk   *diskcache.Cache
	ctx    context.Context
	cancel context.CancelCauseFunc
	work   sync.WaitGroup
	warned sync.Once

	mu      sync.Mutex
	known   map[int64][]bpkg.Block // each block of the entries opened so far, with the rest of its entry
	flights map[int64]*flight
	unread  *memory // fetched ahead
	recent  *memory
	plan    plan
}

func newBlockStore(s *server, disk *diskcache.Cache) *blockStore {
	b := &blockStore{
		server: s, disk: disk, known: map[int64][]bpkg.Block{}, flights: map[int64]*flight{},
		unread: newMemory(unreadBytes), recent: newMemory(recentBytes), plan: plan{spans: map[int64]*span{}},
	}
	b.ctx, b.cancel = context.WithCancelCause(context.Background())
	return b
}

func (s *blockStore) close() {
	s.mu.Lock() // no work starts after this
	s.cancel(fs.ErrClosed)
	s.mu.Unlock()
	s.work.Wait()
}

// key goes by content, so that a new version of a pack reuses what is unchanged.
// XXH3 can be forged, so one pack's blocks never stand in for another's.
func (s *blockStore) key(b bpkg.Block) string {
	return fmt.Sprintf("%x %d %s", b.Hash, b.Size, s.server.address.identity)
}

func (s *blockStore) save(key string, data []byte) {
	if err := s.disk.Put(key, data); err != nil {
		s.warned.Do(func() { s.server.Warn(err) })
	}
}

// learn takes note of an entry's blocks, which bpkg will ask for only by offset.
func (s *blockStore) learn(blocks []bpkg.Block) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, b := range blocks {
		s.known[b.Offset] = blocks[i:]
	}
}

// readAt fills to with neighbouring blocks of an entry.
func (s *blockStore) readAt(to []byte, offset int64) error {
	s.mu.Lock()
	blocks := s.known[offset]
	s.mu.Unlock()
	for len(to) > 0 {
		if len(blocks) == 0 {
			return fmt.Errorf("%w: its entries overlap at byte %d", bpkg.ErrDamaged, offset)
		}
		wanted := blocks // a whole entry, unless a stream asks for one block
		if int64(len(to)) == blocks[0].Size {
			wanted = blocks[:1]
		}
		data, err := s.get(wanted)
		if err != nil {
			return err
		}
		to, blocks = to[copy(to, data):], blocks[1:]
	}
	return nil
}

// get returns the first of blocks. If that has to be fetched, the others come with it.
func (s *blockStore) get(blocks []bpkg.Block) ([]byte, error) {
	b := blocks[0]
	for s.ctx.Err() == nil {
		data, f := s.find(b.Offset)
		if data != nil {
			return data, nil
		}
		if f == nil {
			if data, ok := s.disk.Get(s.key(b), nil); ok && b.Check(data) == nil {
				return data, nil
			}
			f = s.demand(slices.Insert(s.missing(blocks[1:]), 0, b))
		}
		if f != nil {
			if <-f.done; f.data != nil || f.err != nil {
				s.find(b.Offset) // counts it as read
				return f.data, f.err
			}
		}
	}
	return nil, context.Cause(s.ctx)
}

// find returns a block that is in memory, or its flight, or neither.
func (s *blockStore) find(offset int64) ([]byte, *flight) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if data := s.unread.take(offset); data != nil {
		s.recent.add(offset, data)
		s.pump(false)
		return data, nil
	}
	data, _ := s.recent.Get(offset)
	return data, s.flights[offset]
}

// atHand reports whether a block is in memory or on its way. The caller holds mu.
func (s *blockStore) atHand(b bpkg.Block) bool {
	return s.flights[b.Offset] != nil || s.unread.Contains(b.Offset) || s.recent.Contains(b.Offset)
}

// lacks reports whether a block has yet to be asked for.
func (s *blockStore) lacks(b bpkg.Block) bool {
	s.mu.Lock()
	atHand := s.atHand(b)
	s.mu.Unlock()
	return !atHand && !s.disk.Has(s.key(b))
}

func (s *blockStore) missing(blocks []bpkg.Block) []bpkg.Block {
	return slices.DeleteFunc(slices.Clone(blocks), func(b bpkg.Block) bool { return !s.lacks(b) })
}

// demand starts fetching blocks now. It returns the first one's flight, or nil if that has landed.
func (s *blockStore) demand(blocks []bpkg.Block) *flight {
	first := blocks[0]
	s.mu.Lock()
	defer s.mu.Unlock()
	if planned := s.plan.spans[first.Offset]; planned != nil {
		s.start(planned)
		s.pump(true)
	} else {
		s.launch(s.ctx, blocks, func() {})
	}
	return s.flights[first.Offset]
}
