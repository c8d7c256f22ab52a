// Package png decodes PNG of every colour type and depth straight to 8-bit
// RGBA, in memory that the caller provides. Sprites are nearly all PNG, and
// image/png spends most of its time on streaming, allocation and conversion.
package png

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
)

// Signature starts every PNG file.
const Signature = "\x89PNG\r\n\x1a\n"

// The colour types.
const (
	grey      = 0
	rgb       = 2
	indexed   = 3
	greyAlpha = 4
	rgba      = 6
)

var colorTypes = map[byte]struct {
	channels int
	depths   []int
}{
	grey:      {1, []int{1, 2, 4, 8, 16}},
	rgb:       {3, []int{8, 16}},
	indexed:   {1, []int{1, 2, 4, 8}},
	greyAlpha: {2, []int{8, 16}},
	rgba:      {4, []int{8, 16}},
}

// File is a PNG file whose chunks have been found and checked.
type File struct {
	Width, Height int
	EXIF          []byte

	colorType       byte
	depth, channels int
	interlaced      bool
	palette, clear  []byte   // the PLTE and tRNS chunks
	stream          [][]byte // the IDAT chunks
	streamSize      int
}

var errShort = errors.New("the file ends early")

// Parse reads a file that starts with Signature, all but its pixels. The result refers to data.
func Parse(data []byte) (*File, error) {
	f := new(File)
	for data = data[len(Signature):]; ; {
		if len(data) < 12 || int64(binary.BigEndian.Uint32(data)) > int64(len(data)-12) {
			return nil, errShort
		}
		end := 8 + int(binary.BigEndian.Uint32(data))
		name, body := data[4:8], data[8:end]
		switch string(name) {
		case "IHDR":
			if err := f.parseHeader(body); err != nil {
				return nil, err
			}
		case "PLTE":
			f.palette = body
		case "tRNS":
			f.clear = body
		case "eXIf":
			f.EXIF = body
		case "IDAT":
			f.stream, f.streamSize = append(f.stream, body), f.streamSize+len(body)
		case "IEND":
			return f, f.complete()
		case "CgBI":
			return nil, errors.New("this is Xcode's private variant (CgBI); use the original file")
		case "tEXt", "zTXt", "iTXt", "iCCP":
			// Viewers do not mind if an edit has left these with a wrong checksum, so such files are in use.
			data = data[end+4:]
			continue
		default:
			if optional := name[0]&0x20 != 0; !optional {
				return nil, fmt.Errorf("unknown chunk %q", name)
			}
		}
		if crc32.ChecksumIEEE(data[4:end]) != binary.BigEndian.Uint32(data[end:]) {
			return nil, fmt.Errorf("the %q chunk is damaged: its checksum is wrong", name)
		}
		data = data[end+4:]
	}
}

func (f *File) parseHeader(h []byte) error {
	if len(h) != 13 || h[10] != 0 || h[11] != 0 || h[12] > 1 {
		return errors.New("the IHDR chunk is not valid")
	}
	f.Width = int(min(binary.BigEndian.Uint32(h), math.MaxInt32))
	f.Height = int(min(binary.BigEndian.Uint32(h[4:]), math.MaxInt32))
	f.depth, f.colorType, f.interlaced = int(h[8]), h[9], h[12] == 1
	t := colorTypes[f.colorType]
	if f.channels = t.channels; !slices.Contains(t.depths, f.depth) {
		return fmt.Errorf("there is no colour type %d with %d bits", f.colorType, f.depth)
	}
	return nil
}

func (f *File) complete() error {
	switch {
	case f.channels == 0:
		return errors.New("there is no IHDR chunk")
	case f.colorType == indexed && len(f.palette) < 3:
		return errors.New("there is no palette")
	case f.streamSize < 2:
		return errors.New("there are no pixels")
	}
	return nil
}
