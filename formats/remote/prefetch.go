package remote

import (
	"cmp"
	"context"

	"github.com/satchel/satchel/formats/bpkg"
	"github.com/satchel/satchel/internal/sorting"
)

const (
	// parallelRequests is as many as a browser makes to one HTTP/1.1 server.
	parallelRequests = 6
	// maxGap is how many unwanted bytes cost less than another request.
	maxGap = 32 << 10
	// A prefetch is cut into spans, enough to keep every request busy.
	minSpan = 256 << 10
	maxSpan = 2 << 20
)

// span is some neighbouring blocks that are planned as one request.
type span struct {
	ctx    context.Context
	blocks []bpkg.Block // nil once it has started
}

// plan is the spans that wait their turn. It is guarded by the blockStore's mu.
type plan struct {
	queue   []*span
	spans   map[int64]*span // by the offset of each block
	running int
}

// merge cuts sorted blocks into runs of about size bytes at most, with only small gaps inside.
func merge(blocks []bpkg.Block, size int64) (runs [][]bpkg.Block) {
	for len(blocks) > 0 {
		n := 1
		for ; n < len(blocks); n++ {
			gap := blocks[n].Offset - blocks[n-1].Offset - blocks[n-1].Size
			if gap < 0 || gap > maxGap || blocks[n].Offset-blocks[0].Offset >= size {
				break
			}
		}
		runs, blocks = append(runs, blocks[:n:n]), blocks[n:]
	}
	return runs
}

// prefetch plans the blocks that are not cached, in about the order given.
func (s *blockStore) prefetch(ctx context.Context, blocks []bpkg.Block) {
	blocks = s.missing(blocks)
	s.mu.Lock()
	defer s.mu.Unlock()
	var total int64
	rank, wanted := map[int64]int{}, blocks[:0]
	for _, b := range blocks {
		planned := s.plan.spans[b.Offset]
		if _, repeated := rank[b.Offset]; !repeated && (planned == nil || planned.ctx.Err() != nil) {
			rank[b.Offset], total, wanted = len(wanted), total+b.Size, append(wanted, b)
		}
	}
	sorting.Sort(wanted, func(a, b bpkg.Block) int { return cmp.Compare(a.Offset, b.Offset) })
	runs := merge(wanted, min(max(total/parallelRequests+1, minSpan), maxSpan))
	for _, run := range runs {
		for _, b := range run { // a run is as urgent as its most urgent block
			rank[run[0].Offset] = min(rank[run[0].Offset], rank[b.Offset])
		}
	}
	sorting.Sort(runs, func(a, b []bpkg.Block) int { return rank[a[0].Offset] - rank[b[0].Offset] })
	for _, run := range runs {
		planned := &span{ctx, run}
		s.plan.queue = append(s.plan.queue, planned)
		for _, b := range run {
			s.plan.spans[b.Offset] = planned
		}
	}
	s.pump(false)
}

// pump starts spans while few requests run and few blocks wait to be read.
// When a reader has got ahead of it, those that wait are not being read, and do not count.
func (s *blockStore) pump(overtaken bool) {
	p := &s.plan
	for len(p.queue) > 0 && p.running < parallelRequests && (overtaken || s.unread.size < unreadBytes/2) {
		next := p.queue[0]
		p.queue = p.queue[1:]
		s.start(next)
	}
}

func (s *blockStore) start(planned *span) {
	blocks := planned.blocks
	planned.blocks = nil
	for _, b := range blocks {
		if s.plan.spans[b.Offset] == planned {
			delete(s.plan.spans, b.Offset)
		}
	}
	launched := s.launch(planned.ctx, blocks, func() {
		s.plan.running--
		s.pump(false)
	})
	if launched {
		s.plan.running++
	}
}
