package sound

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

// The values of a WAV file's format tag.
const (
	tagPCM        = 1
	tagMSADPCM    = 2
	tagFloat      = 3
	tagALaw       = 6
	tagMuLaw      = 7
	tagIMAADPCM   = 0x11
	tagMP3        = 0x55
	tagExtensible = 0xfffe
)

func isWAV(head []byte) bool {
	return has(8, "WAVE")(head) && slices.Contains([]string{"RIFF", "RIFX", "RF64", "BW64"}, string(head[:4]))
}

// wav reads blocks of one size: each is a frame, or many frames of ADPCM.
type wav struct {
	file       *file
	order      binary.ByteOrder
	start, end int64 // of the samples
	format     []byte
	factFrames int64

	blockSize, blockFrames int
	// convert returns the interleaved samples of some blocks, in dst's memory. The last may be short.
	convert func(dst []float32, blocks []byte) []float32
	mixer   mixer

	block        int64
	samples, run []float32
}

func openWAV(f *file, start int64, info *Info) (codec, error) {
	w := &wav{file: f, order: le}
	if string(f.at(start, 4)) == "RIFX" {
		w.order = be
	}
	if err := w.readChunks(start+12, info); err != nil {
		return nil, err
	}
	if len(w.format) < 16 {
		return nil, errors.New(`it has no "fmt " chunk`)
	}
	if w.start == 0 {
		return nil, errors.New(`it has no "data" chunk`)
	}
	tag, mask := w.order.Uint16(w.format), uint32(0)
	if tag == tagExtensible && len(w.format) >= 26 {
		tag, mask = w.order.Uint16(w.format[24:]), w.order.Uint32(w.format[20:])
	}
	if tag == tagMP3 {
		f.size = w.end
		return openMP3(f, w.start, info)
	}
	if err := info.setLayout(w.order.Uint32(w.format[4:]), int(w.order.Uint16(w.format[2:]))); err != nil {
		return nil, err
	}
	w.mixer = newMixer(info.Channels, waveLayouts, mask)
	w.blockSize = int(w.order.Uint16(w.format[12:]))
	setEncoding := w.setPCM
	if tag == tagMSADPCM || tag == tagIMAADPCM {
		setEncoding = w.setADPCM
	}
	if err := setEncoding(tag, int(w.order.Uint16(w.format[14:])), info.Channels); err != nil {
		return nil, err
	}
	size := w.end - w.start
	rest := size % int64(w.blockSize)
	info.Frames = size/int64(w.blockSize)*int64(w.blockFrames) + int64(len(w.convert(nil, f.at(w.end-rest, int(rest))))/info.Channels)
	if spare := info.Frames - w.factFrames; spare > 0 && spare < int64(w.blockFrames) {
		info.Frames = w.factFrames // the rest only fills the last block
	}
	return w, nil
}

// readChunks ignores the size in the RIFF header, which many programs get wrong.
func (w *wav) readChunks(offset int64, info *Info) error {
	f := w.file
	var longSize int64 // of the samples, in an RF64 file
	for isChunk(f.at(offset, 8)) {
		header := f.at(offset, 8)
		id, size := string(header[:4]), int64(w.order.Uint32(header[4:]))
		offset += 8
		switch body := f.at(offset, int(min(size, 2048))); {
		case id == "fmt ":
			w.format = bytes.Clone(body)
		case id == "ds64" && len(body) >= 16:
			longSize = int64(w.order.Uint64(body[8:]) & (1<<62 - 1))
		case id == "fact" && len(body) >= 4:
			w.factFrames = int64(w.order.Uint32(body))
		case id == "smpl" && len(body) >= 60 && w.order.Uint32(body[28:]) > 0:
			// The end is the last frame played.
			info.LoopStart, info.LoopEnd = int64(w.order.Uint32(body[44:])), int64(w.order.Uint32(body[48:]))+1
		case id == "data" && w.start == 0:
			if size == 1<<32-1 && longSize > 0 {
				size = longSize
			}
			// A program that writes to a pipe leaves 0, or a size near 2 or 4 GiB. Others count their header in.
			left := f.size - offset
			if size == 0 && !w.isWholeChunk(offset) || size > left && (size >= 0x7fff0000 || size <= left+offset) {
				size = left
			}
			if size > left {
				return fmt.Errorf("%w: it has %d of its %d bytes of samples", errTruncated, left, size)
			}
			w.start, w.end = offset, offset+size
		}
		// An odd size is followed by a byte of padding, unless the writer forgot it.
		if offset += size; size%2 == 1 && !w.isWholeChunk(offset) {
			offset++
		}
	}
	return nil
}

func isChunk(header []byte) bool {
	return len(header) == 8 && !slices.ContainsFunc(header[:4], func(c byte) bool { return c < ' ' || c > '~' })
}

func (w *wav) isWholeChunk(offset int64) bool {
	header := w.file.at(offset, 8)
	return isChunk(header) && offset+8+int64(w.order.Uint32(header[4:])) <= w.file.size
}

func (w *wav) seek(target int64) { w.block = target / int64(w.blockFrames) }

func (w *wav) next() ([]float32, int64, error) {
	offset, first := w.start+w.block*int64(w.blockSize), w.block*int64(w.blockFrames)
	blocks := max(1, 2048/w.blockFrames)
	if offset >= w.end || w.file.err != nil {
		return nil, 0, io.EOF
	}
	w.block += int64(blocks)
	w.samples = w.convert(w.samples[:0], w.file.at(offset, int(min(int64(blocks*w.blockSize), w.end-offset))))
	w.run = w.mixer.append(w.run[:0], w.samples)
	return w.run, first, nil
}
