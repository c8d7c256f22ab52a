package sound

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"sync"
)

// flac reads the format of RFC 9639, whose frames are called blocks here.
type flac struct {
	file      *file
	first     mark
	offset    int64 // of the next block
	frames    int64 // 0 if unknown
	depth     int   // bits a sample
	maxFrames int   // in a block
	mixer     mixer

	planes       [][]int64 // a block's samples, by channel
	samples, run []float32
}

var (
	flacCRC8  = sync.OnceValue(func() *crcTable { return newCRCTable(0x07 << 24) })
	flacCRC16 = sync.OnceValue(func() *crcTable { return newCRCTable(0x8005 << 16) })
)

func openFLAC(f *file, start int64, info *Info) (codec, error) {
	const streamInfo, comments = 0, 4
	c := &flac{file: f, offset: start + 4}
	for last := false; !last; {
		header := f.at(c.offset, 4)
		if len(header) < 4 {
			return nil, errTruncated
		}
		kind, size := header[0]&0x7f, int(be.Uint32(header)&0xffffff)
		last, c.offset = header[0]&0x80 != 0, c.offset+4
		if c.planes == nil {
			body := f.at(c.offset, min(size, 18))
			if kind != streamInfo || len(body) < 18 {
				return nil, errors.New("it does not start with STREAMINFO")
			}
			packed := be.Uint64(body[10:])
			if err := info.setLayout(uint32(packed>>44), int(packed>>41&7)+1); err != nil {
				return nil, err
			}
			c.maxFrames, c.depth, c.frames = int(be.Uint16(body[2:])), int(packed>>36&31)+1, int64(packed&(1<<36-1))
			c.planes, c.mixer = make([][]int64, info.Channels), newMixer(info.Channels, waveLayouts, 0)
		} else if kind == comments {
			info.readComments(f.at(c.offset, size))
		}
		c.offset += int64(size)
	}
	c.first.offset = c.offset
	var err error
	info.Frames, err = c.length()
	return c, err
}

// length decodes the last blocks. That shows that the file is whole, and gives
// the length where the encoder wrote to a pipe. A long track's header is taken
// at its word, since its end would cost another request from a server.
func (c *flac) length() (frames int64, err error) {
	const longTrack = 8 << 20
	if c.frames > 0 && c.file.size > longTrack {
		return c.frames, nil
	}
	for span, size := int64(8<<10), c.file.size; size-span > c.first.offset; span *= 2 {
		if m, ok := c.nextMark(size-span, size-span/2); ok {
			c.offset = m.offset
			break
		}
	}
	for c.frames == 0 || frames < c.frames {
		switch run, first, err := c.next(); {
		case err == nil:
			frames = first + int64(len(run)/2)
		case !errors.Is(err, io.EOF):
			return 0, err
		case c.frames == 0:
			return frames, nil
		default:
			return 0, errTruncated
		}
	}
	return c.frames, nil
}

// flacHeader is the start of a block.
type flacHeader struct {
	size   int // of the header, in bytes
	first  int64
	frames int
	stereo byte // 8, 9 or 10 where one channel is the difference of the two
}

const flacMaxHeader = 16

// parseHeader reports whether data starts with a header that fits this file.
func (c *flac) parseHeader(data []byte) (h flacHeader, ok bool) {
	var b [flacMaxHeader + 2]byte
	copy(b[:], data)
	sizeCode, rateCode, depth := b[2]>>4, b[2]&15, [8]int{c.depth, 8, 12, 0, 16, 20, 24, 32}[b[3]>>1&7]
	h.stereo = b[3] >> 4
	channels := int(h.stereo) + 1
	if h.stereo >= 8 {
		channels = 2
	}
	// The position is coded as in UTF-8, but with up to 36 bits.
	ones := bits.LeadingZeros8(^b[4])
	if be.Uint16(b[:])&^1 != 0xfff8 || sizeCode == 0 || h.stereo > 10 || channels != len(c.planes) || depth != c.depth || ones == 1 || ones == 8 {
		return h, false
	}
	h.first, h.size = int64(b[4]&(0x7f>>ones)), 4+max(1, ones)
	for _, more := range b[5:h.size] {
		h.first = h.first<<6 | int64(more&0x3f)
	}
	if fixedSize := b[1]&1 == 0; fixedSize {
		h.first *= int64(c.maxFrames)
	}
	switch {
	case sizeCode == 1:
		h.frames = 192
	case sizeCode <= 5:
		h.frames = 144 << sizeCode
	case sizeCode == 6:
		h.frames, h.size = int(b[h.size])+1, h.size+1
	case sizeCode == 7:
		h.frames, h.size = int(be.Uint16(b[h.size:]))+1, h.size+2
	default:
		h.frames = 1 << sizeCode
	}
	h.size += [16]int{12: 1, 13: 2, 14: 2}[rateCode] + 1
	return h, h.size <= len(data) && flacCRC8().update(0, b[:h.size]) == 0
}

// nextMark returns the first block between two offsets. It decodes the block,
// since a header's checksum is too short to rule out chance.
func (c *flac) nextMark(from, to int64) (mark, bool) {
	for falseStarts := 0; from < to && falseStarts < 16; from++ {
		data := c.file.at(from, 4096)
		i := bytes.IndexByte(data, 0xff)
		if len(data) == 0 {
			break
		} else if i < 0 {
			from += int64(len(data) - 1)
			continue
		}
		from += int64(i)
		if h, ok := c.parseHeader(c.file.at(from, flacMaxHeader)); ok && from < to {
			if _, err := c.decodeBlock(from, h); err == nil {
				return mark{from, h.first}, true
			}
			falseStarts++
		}
	}
	return mark{}, false
}

func (c *flac) seek(target int64) { c.offset = c.file.bisect(c.first, target, c.nextMark).offset }

func (c *flac) next() ([]float32, int64, error) {
	data := c.file.at(c.offset, flacMaxHeader)
	h, ok := c.parseHeader(data)
	if len(data) == 0 || has(0, "TAG")(data) || has(0, "APETAG")(data) {
		return nil, 0, io.EOF
	} else if !ok {
		return nil, 0, fmt.Errorf("no block starts at byte %d", c.offset)
	}
	size, err := c.decodeBlock(c.offset, h)
	if err != nil {
		return nil, 0, fmt.Errorf("the block at byte %d: %w", c.offset, err)
	}
	c.offset += int64(size)
	unit := 1 / float32(int64(1)<<(c.depth-1))
	c.samples = resize(c.samples, h.frames*len(c.planes))
	for channel, plane := range c.planes {
		for i, sample := range plane {
			c.samples[i*len(c.planes)+channel] = float32(sample) * unit
		}
	}
	c.run = c.mixer.append(c.run[:0], c.samples)
	return c.run, h.first, nil
}
