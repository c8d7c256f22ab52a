package video

import (
	"bytes"
	"encoding/binary"
	"image"
)

// The bytes that start each kind of GIF block.
const (
	extension  = 0x21
	descriptor = 0x2c
	trailer    = 0x3b

	graphicControl = "\x21\xf9\x04"
	looping        = "\x21\xff\x0bNETSCAPE2.0"
)

// gifScan is what a GIF's blocks say without being decompressed.
type gifScan struct {
	screen image.Point
	reach  image.Point // covers the screen and every frame
	frames int
	whole  bool // nothing is cut off

	// blocks is the file from its screen's size on, less the extensions that do not affect
	// the picture. image/gif refuses some of those, and finds the end of others elsewhere.
	blocks [][]byte
}

// scanGIF stops after maxFrames, unless that is 0.
func scanGIF(data []byte, maxFrames int) (s gifScan) {
	if len(data) < 13 {
		return s
	}
	s.screen = point(data[6:])
	s.reach = s.screen
	at := min(13+paletteSize(data[10]), len(data))
	s.blocks = append(s.blocks, data[10:at])
	for at < len(data) {
		start := at
		switch {
		case data[at] == trailer:
			s.whole = true
			return s
		case data[at] == extension:
			at = skipSubBlocks(data, at+2)
			block := data[start:min(at, len(data))]
			if bytes.HasPrefix(block, []byte(graphicControl)) || bytes.HasPrefix(block, []byte(looping)) {
				s.blocks = append(s.blocks, block)
			}
		case data[at] == descriptor && at+10 <= len(data):
			corner := point(data[at+1:]).Add(point(data[at+5:]))
			s.reach = image.Pt(max(s.reach.X, corner.X), max(s.reach.Y, corner.Y))
			at = skipSubBlocks(data, at+10+paletteSize(data[at+9])+1)
			s.frames, s.blocks = s.frames+1, append(s.blocks, data[start:min(at, len(data))])
			// Some writers leave out the trailer.
			if at == len(data) || at < len(data) && s.frames == maxFrames {
				s.whole = true
				return s
			}
		default:
			return s
		}
	}
	return s
}

func point(b []byte) image.Point {
	return image.Pt(int(binary.LittleEndian.Uint16(b)), int(binary.LittleEndian.Uint16(b[2:])))
}

func paletteSize(flags byte) int {
	if flags&0x80 == 0 {
		return 0
	}
	return 3 << (flags&7 + 1)
}

// skipSubBlocks returns where a chain of sub-blocks ends, which is past len(data) if it is cut off.
func skipSubBlocks(data []byte, at int) int {
	for at < len(data) && data[at] != 0 {
		at += 1 + int(data[at])
	}
	return at + 1
}
