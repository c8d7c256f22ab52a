package sound

import (
	"bytes"
	"errors"
	"io"

	gomp3 "github.com/hajimehoshi/go-mp3"
)

// mp3 decodes with the library behind Ebitengine's audio/mp3, but finds the
// packets itself (MP3 calls them frames). The library would read the whole file
// to learn its length, play the encoder's padding, and click after a seek.
type mp3 struct {
	file    *file
	header  mp3Header // the first packet's
	offsets []int64   // of the packets found so far
	end     int64     // of the last of those
	delay   int64     // frames before the sound starts

	decoder *gomp3.Decoder
	packet  int // the next to decode
	input   bytes.Buffer
	// reservoir holds the latest bytes that packets lend to those after them.
	reservoir []byte
	pcm       []byte
	run       []float32
}

func openMP3(f *file, start int64, info *Info) (codec, error) {
	offset, h := findMP3Packet(f, start, start+1<<16, 0)
	switch {
	case h == 0 && isMPEGAudio(f.at(start, 4)):
		return nil, unsupported("MPEG audio other than layer 3 at a standard bit rate")
	case h == 0:
		info.Format = ""
		return nil, errors.New("it is not a WAV, Ogg Vorbis, MP3 or FLAC file")
	case h.rate() == 8000:
		return nil, unsupported("MP3 at 8000 Hz")
	}
	m := &mp3{file: f, header: h, end: offset, pcm: make([]byte, 4*h.frames()), run: make([]float32, 2*h.frames())}
	s, ok := readMP3Summary(h, f.at(offset, h.size()))
	if ok {
		m.end += int64(h.size())
	}
	// A program that cuts or joins files may leave the summary as it was.
	if spare := f.size - offset - s.bytes; s.packets == 0 || spare < -int64(h.size()) || spare > 1024 {
		for m.findNext() {
		}
		if found := int64(len(m.offsets)); found != s.packets {
			s.packets, s.padding = found, 0
		}
	}
	m.delay = s.delay
	info.Rate, info.Channels = h.rate(), h.channels()
	info.Frames = max(0, s.packets*int64(h.frames())-s.delay-s.padding)
	return m, nil
}

// findNext adds a packet to offsets, if there is another.
func (m *mp3) findNext() bool {
	offset, h := m.end, parseMP3Header(m.file.at(m.end, 4), m.header)
	if h == 0 {
		offset, h = findMP3Packet(m.file, m.end, m.file.size, m.header)
	}
	if h == 0 || offset+int64(h.size()) > m.file.size {
		return false
	}
	m.offsets, m.end = append(m.offsets, offset), offset+int64(h.size())
	return true
}

// read returns packet i, or nothing if there are fewer.
func (m *mp3) read(i int) (mp3Header, []byte) {
	for i >= len(m.offsets) {
		if !m.findNext() {
			return 0, nil
		}
	}
	if h := parseMP3Header(m.file.at(m.offsets[i], 4), m.header); h != 0 {
		return h, m.file.at(m.offsets[i], h.size())
	}
	return 0, nil
}

// seek goes back two packets, whose sound overlaps the target's.
func (m *mp3) seek(target int64) {
	m.packet = int(max(0, (target+m.delay)/int64(m.header.frames())-2))
	m.decoder, m.reservoir = nil, m.reservoir[:0]
	for i := m.packet - 1; i >= 0 && len(m.reservoir) < mp3MaxLoan; i-- {
		h, data := m.read(i)
		if data == nil {
			return
		}
		m.reservoir = append(bytes.Clone(data[h.dataOffset():]), m.reservoir...)
	}
}

func (m *mp3) next() ([]float32, int64, error) {
	if m.decoder == nil {
		if err := m.start(); err != nil {
			return nil, 0, err
		}
	}
	if !m.feed() {
		return nil, 0, io.EOF
	}
	if _, err := io.ReadFull(m.decoder, m.pcm); err != nil {
		return nil, 0, err
	}
	fromInt16(m.run, m.pcm)
	m.packet++
	return m.run, int64(m.packet-1)*int64(m.header.frames()) - m.delay, nil
}

// start makes a decoder, and gives it a silent packet that lends what the next one borrows.
func (m *mp3) start() (err error) {
	m.input.Reset()
	m.write(m.header.roomiest(), nil, nil, mp3MaxLoan)
	if m.decoder, err = gomp3.NewDecoder(&m.input); err == nil {
		_, err = io.ReadFull(m.decoder, m.pcm)
	}
	return err
}

// feed gives the decoder the next packet, if there is one.
//
// Below 32 kHz the library miscounts the bytes of padded packets, and refuses
// MPEG 2.5. So those are rewritten as packets of a kind that it gets right.
func (m *mp3) feed() bool {
	loan := 0
	if !m.header.isMPEG1() {
		if h, data := m.read(m.packet + 1); data != nil {
			loan = int(data[h.dataOffset()-h.sideSize()])
		}
	}
	h, data := m.read(m.packet)
	if data == nil {
		return false
	}
	if h.isMPEG1() {
		m.input.Write(data)
		return true
	}
	side, body := data[h.dataOffset()-h.sideSize():h.dataOffset()], data[h.dataOffset():]
	m.reservoir = append(m.reservoir, body...)
	m.reservoir = m.reservoir[:copy(m.reservoir, m.reservoir[max(0, len(m.reservoir)-mp3MaxLoan):])]
	m.write(h.roomiest(), side, body, loan)
	return true
}

// write gives the decoder a packet whose last bytes are those that the next one borrows.
func (m *mp3) write(h mp3Header, side, body []byte, loan int) {
	packet := make([]byte, h.size())
	be.PutUint32(packet, uint32(h))
	copy(packet[4:], side)
	room := packet[h.dataOffset():]
	copy(room, body)
	loan = min(loan, len(m.reservoir), len(room))
	copy(room[len(room)-loan:], m.reservoir[len(m.reservoir)-loan:])
	m.input.Write(packet)
}
