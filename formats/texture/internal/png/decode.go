package png

import (
	"errors"
	"fmt"
	"math"

	"github.com/satchel/satchel/formats/texture/internal/inflate"
)

// A pass is the pixels from (x, y) on, dx and dy apart.
type pass struct{ x, y, dx, dy int }

var (
	onePass = []pass{{0, 0, 1, 1}}
	adam7   = []pass{{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}}
)

func (f *File) passes() []pass {
	if f.interlaced {
		return adam7
	}
	return onePass
}

// measure returns the size of a pass in pixels, and the bytes in each of its rows.
func (f *File) measure(p pass) (width, height, rowSize int) {
	width, height = (f.Width-p.x+p.dx-1)/p.dx, (f.Height-p.y+p.dy-1)/p.dy
	if width == 0 {
		height = 0
	}
	return width, height, (width*f.channels*f.depth + 7) / 8
}

// Decode returns the pixels as rows without gaps. It gets that memory from
// alloc, and its working memory from scratch; neither needs to clear it.
// The caller must have checked Width and Height.
func (f *File) Decode(alloc, scratch func(n int) []byte) ([]byte, error) {
	rows, err := f.inflate(scratch)
	if err != nil {
		return nil, err
	}
	pix, stride := alloc(4*f.Width*f.Height), 4*f.Width
	pixelSize := max(f.channels*f.depth/8, 1)
	var colors palette
	f.fillPalette(&colors)
	// The longest row has two bytes for each byte of pix.
	lines := scratch(5 * stride)
	for _, p := range f.passes() {
		width, height, size := f.measure(p)
		above, line, sparse := lines[:size], lines[2*stride:][:size], lines[4*stride:][:4*width]
		clear(above)
		for y := range height {
			filter, filtered := rows[0], rows[1:1+size]
			rows = rows[1+size:]
			out := pix[(p.y+y*p.dy)*stride:][:stride]
			direct := f.colorType == rgba && f.depth == 8 && !f.interlaced
			if direct {
				line = out
			}
			if !unfilter(filter, line, filtered, above, pixelSize) {
				return nil, fmt.Errorf("there is no filter type %d", filter)
			}
			if p.dx > 1 {
				f.expand(sparse, line, &colors)
				for x := range width {
					*(*[4]byte)(out[4*(p.x+x*p.dx):]) = [4]byte(sparse[4*x:])
				}
			} else if !direct {
				f.expand(out, line, &colors)
			}
			above, line = line, above
		}
	}
	return pix, nil
}

// inflate returns the filtered rows of all passes. The chunks' checksums have
// vouched for the stream, so its own is not computed.
func (f *File) inflate(scratch func(n int) []byte) ([]byte, error) {
	var size int64
	for _, p := range f.passes() {
		_, height, rowSize := f.measure(p)
		size += int64(height) * int64(1+rowSize)
	}
	if size > int64(f.streamSize)*inflate.MaxRatio || size > math.MaxInt-inflate.Slack {
		return nil, fmt.Errorf("%d bytes cannot hold %dx%d pixels", f.streamSize, f.Width, f.Height)
	}
	stream := scratch(f.streamSize + inflate.Slack)[:0]
	for _, chunk := range f.stream {
		stream = append(stream, chunk...)
	}
	if method, dictionary := stream[0]&15, stream[1]&0x20; method != 8 || dictionary != 0 {
		return nil, errors.New("the pixels are not compressed with zlib")
	}
	rows := scratch(int(size) + inflate.Slack)[:size]
	return rows, inflate.Fill(rows, stream[2:])
}
