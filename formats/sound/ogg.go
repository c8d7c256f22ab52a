package sound

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"
)

// An Ogg file is a row of pages, which carry the packets of one or more streams (RFC 3533).
const (
	oggSignature  = "OggS"
	oggHeaderSize = 27
	// oggMaxPacket leaves room for a cover picture among the comments.
	oggMaxPacket = 64 << 20

	oggContinued = 1
	oggFirst     = 2
	oggLast      = 4
)

// isOgg recognises a file by the start of a stream's first packet.
func isOgg(signature string) func([]byte) bool {
	return func(head []byte) bool {
		return has(0, oggSignature)(head) && bytes.Contains(head[:min(len(head), headSize)], []byte(signature))
	}
}

type oggPage struct {
	offset, end int64
	flags       byte
	granule     int64 // the frame at which the page's last whole packet ends; -1 if none does
	serial      uint32
	// The body is in segments. One of less than 255 bytes ends a packet.
	segments, body []byte
}

var oggCRC = sync.OnceValue(func() *crcTable { return newCRCTable(0x04c11db7) })

// readOggPage returns a page whose slices are valid until f is next read.
func readOggPage(f *file, offset int64) (oggPage, error) {
	data := f.at(offset, oggHeaderSize+255)
	switch {
	case len(data) == 0:
		return oggPage{}, io.EOF
	case len(data) < oggHeaderSize || len(data) < oggHeaderSize+int(data[26]):
		return oggPage{}, errTruncated
	case !has(0, oggSignature+"\x00")(data):
		return oggPage{}, fmt.Errorf("no page starts at byte %d", offset)
	}
	bodyAt := oggHeaderSize + int(data[26])
	size := bodyAt
	for _, n := range data[oggHeaderSize:bodyAt] {
		size += int(n)
	}
	if data = f.at(offset, size); len(data) < size {
		return oggPage{}, errTruncated
	}
	crc := oggCRC()
	if crc.update(crc.update(crc.update(0, data[:22]), make([]byte, 4)), data[26:]) != le.Uint32(data[22:]) {
		return oggPage{}, fmt.Errorf("the page at byte %d fails its checksum", offset)
	}
	return oggPage{
		offset: offset, end: offset + int64(size), flags: data[5], granule: int64(le.Uint64(data[6:])),
		serial: le.Uint32(data[14:]), segments: data[oggHeaderSize:bodyAt], body: data[bodyAt:],
	}, nil
}

// packets returns how many packets both start and end on the page.
func (p *oggPage) packets() int {
	return max(0, len(p.segments)-bytes.Count(p.segments, []byte{255})-int(p.flags&oggContinued))
}

// findOggPage returns the first sound page that starts between two offsets.
func findOggPage(f *file, from, to int64) (oggPage, bool) {
	// Each false start costs a checksum, and chance gives hardly any.
	for falseStarts := 0; from < to && falseStarts < 16; {
		data := f.at(from, 4096)
		if len(data) < oggHeaderSize {
			break
		}
		i := bytes.Index(data, []byte(oggSignature))
		if i < 0 {
			from += int64(len(data) - len(oggSignature))
			continue
		}
		if p, err := readOggPage(f, from+int64(i)); err == nil {
			return p, p.offset < to
		}
		from, falseStarts = from+int64(i)+1, falseStarts+1
	}
	return oggPage{}, false
}

// oggStream reads the packets of one stream.
type oggStream struct {
	file    *file
	serial  uint32
	offset  int64 // of the next page
	partial []byte
	ended   bool
}

func (s *oggStream) seek(offset int64) { s.offset, s.partial, s.ended = offset, s.partial[:0], false }

// nextPage hands over each packet that ends on the next page, but for one whose start was sought past.
func (s *oggStream) nextPage(use func(packet []byte) error) (p oggPage, err error) {
	for found := false; !found; found = p.serial == s.serial {
		if s.ended {
			return p, io.EOF
		}
		if p, err = readOggPage(s.file, s.offset); err != nil {
			return p, err
		}
		s.offset = p.end
	}
	s.ended = p.flags&oggLast != 0
	headless := p.flags&oggContinued != 0 && len(s.partial) == 0
	body := p.body
	for _, n := range p.segments {
		if !headless {
			s.partial = append(s.partial, body[:n]...)
		}
		if body = body[n:]; n == 255 {
			continue
		}
		if len(s.partial) > 0 {
			if err := use(s.partial); err != nil {
				return p, err
			}
		}
		s.partial, headless = s.partial[:0], false
	}
	if len(s.partial) > oggMaxPacket {
		return p, fmt.Errorf("a packet has more than %d bytes", oggMaxPacket)
	}
	return p, nil
}

// nextMark returns the first page between two offsets after which the frames are known.
func (s *oggStream) nextMark(from, to int64) (mark, bool) {
	for {
		p, ok := findOggPage(s.file, from, to)
		if !ok || p.serial == s.serial && p.granule > 0 && p.packets() > 0 && p.flags&oggLast == 0 {
			return mark{p.offset, p.granule}, ok
		}
		from = p.end
	}
}

// lastGranule looks back from the end of the file, past any tag that was appended.
func (s *oggStream) lastGranule() (int64, error) {
	f := s.file
	for to, span := f.size, int64(16<<10); to > 0 && f.err == nil; to, span = to-span, 2*span {
		last := oggPage{granule: -1}
		for p, ok := findOggPage(f, max(0, to-span), to); ok; p, ok = findOggPage(f, p.end, to) {
			if p.flags&oggFirst != 0 && p.offset >= s.offset {
				return 0, unsupported("a chain of several Ogg streams")
			}
			if p.serial == s.serial && p.granule != -1 {
				last = p
			}
		}
		if last.granule == -1 {
			continue
		}
		if _, err := readOggPage(f, last.end); errors.Is(err, errTruncated) && last.flags&oggLast == 0 {
			return 0, err
		}
		return last.granule, nil
	}
	return 0, errTruncated
}
