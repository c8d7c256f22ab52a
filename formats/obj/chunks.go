package obj

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/parallel"
)

// chunkSize is small enough for text to be parsed while it is still in the CPU's cache.
const chunkSize = 256 << 10

// mostGrowth is the memory that a byte of text can take: in a face, " 1" adds three corners.
const mostGrowth = 18

// splitter hands out a file's text in pieces that end where a statement does.
type splitter struct {
	limits formats.Limits

	mu     sync.Mutex
	r      io.Reader // nil at the end, and after a failure
	rest   []byte    // read, but not yet handed out
	chunks []*chunk
	memory int64 // that the chunks hold
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

// parseChunks parses about size bytes of UTF-8 on every core, while reading them.
func parseChunks(r io.Reader, size int64, limits formats.Limits) ([]*chunk, error) {
	s := &splitter{r: r, limits: limits}
	err := parallel.For(int(min(int64(runtime.GOMAXPROCS(0)), 1+size/chunkSize)), func(int) error {
		p := parsers.Get().(*parser)
		defer parsers.Put(p)
		for {
			c, err := s.next(p)
			if c == nil {
				return err
			}
			*c = p.parse()
			if err := s.finish(c); err != nil {
				return err
			}
		}
	})
	lines := 0
	for _, c := range s.chunks {
		if lines += c.lines; c.err != nil {
			return nil, fmt.Errorf("line %d: %w", lines+1, c.err)
		}
	}
	return s.chunks, err
}

// next fills p.text, and returns the chunk that is to hold what it says, or nil at the end.
func (s *splitter) next(p *parser) (*chunk, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.r == nil {
		return nil, nil
	}
	text, end := p.text[:0], 0
	text = append(text, s.rest...)
	for end == 0 && s.r != nil {
		more := max(chunkSize, len(text))
		text = slices.Grow(text, more+1+padding)
		n, err := s.fill(text[len(text):][:more])
		text = text[:len(text)+n]
		if err == nil && len(text) > 2*chunkSize { // one very long statement, which is parsed before it is counted
			err = s.limits.CheckBytes(mostGrowth * int64(len(text)))
		}
		if err != nil {
			s.r = nil
			return nil, err
		}
		if end = len(text); s.r != nil {
			end = lastStatementEnd(text)
		}
	}
	s.rest = append(s.rest[:0], text[end:]...)
	if p.text, p.last = text[:end], s.r == nil; p.last {
		p.text = append(bytes.TrimRight(p.text, "\x00\x1a"), '\n')
	}
	s.chunks = append(s.chunks, new(chunk))
	return s.chunks[len(s.chunks)-1], nil
}

// fill is [io.ReadFull], but tells the end of the file from a container that is cut short.
func (s *splitter) fill(buf []byte) (n int, err error) {
	for n < len(buf) && err == nil {
		var got int
		got, err = s.r.Read(buf[n:])
		n += got
	}
	if errors.Is(err, io.EOF) {
		s.r, err = nil, nil
	}
	return n, err
}

// finish counts a chunk against the limits, and ends the reading if it failed.
func (s *splitter) finish(c *chunk) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.memory += c.size()
	err := s.limits.CheckBytes(s.memory)
	if err != nil || c.err != nil {
		s.r = nil
	}
	return err
}

// lastStatementEnd returns the length of text up to its last line end that has no backslash before it.
func lastStatementEnd(text []byte) int {
	text = bytes.TrimSuffix(text, []byte("\r")) // its line feed may be still to come
	for {
		end := bytes.LastIndexAny(text, "\r\n") + 1
		line := bytes.TrimSuffix(bytes.TrimSuffix(text[:end], []byte("\n")), []byte("\r"))
		if text = bytes.TrimRight(line, " \t"); !bytes.HasSuffix(text, []byte(`\`)) {
			return end
		}
	}
}

// joined takes the place of a line end after a backslash. It reads as a space, and counts as a line.
const joined = '\v'

// joinLines blanks each backslash that ends a line other than a comment, with its line end.
func joinLines(text []byte) {
	for bytes.IndexByte(text, '\\') >= 0 {
		end := bytes.IndexAny(text, "\r\n")
		if end < 0 {
			return
		}
		line := bytes.TrimRight(text[:end], " \t")
		if bytes.HasPrefix(text[end:], []byte("\r\n")) {
			end++
		}
		if bytes.HasSuffix(line, []byte(`\`)) && bytes.TrimLeft(line, " \t")[0] != '#' && end+1 < len(text) {
			for i := len(line) - 1; i < end; i++ {
				text[i] = ' '
			}
			text[end] = joined
		}
		// Go on from the start of the next line that has a backslash.
		text = text[end+1:]
		text = text[bytes.LastIndexAny(text[:bytes.IndexByte(text, '\\')+1], "\r\n")+1:]
	}
}
