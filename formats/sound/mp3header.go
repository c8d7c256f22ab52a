package sound

import "bytes"

// mp3Header is the first four bytes of an MPEG audio layer 3 packet, or 0.
type mp3Header uint32

const (
	mp3Version  mp3Header = 3 << 19
	mp3NoCRC    mp3Header = 1 << 16
	mp3BitRate  mp3Header = 15 << 12
	mp3Rate     mp3Header = 3 << 10
	mp3Padded   mp3Header = 1 << 9
	mp3Emphasis mp3Header = 3

	// mp3MaxLoan is how many bytes of its data a packet may keep in those before it.
	mp3MaxLoan = 511
	// mp3DecoderDelay is the number of frames by which every decoder lags.
	mp3DecoderDelay = 529
)

var (
	mpeg1Kilobits = [15]int{0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}
	mpeg2Kilobits = [15]int{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160}
)

// isMPEGAudio reports whether data starts as a packet of any layer does.
func isMPEGAudio(data []byte) bool { return len(data) >= 4 && be.Uint16(data) >= 0xffe0 }

// parseMP3Header returns 0 unless data starts with a header, at the same rate as like if that is given.
func parseMP3Header(data []byte, like mp3Header) mp3Header {
	if !isMPEGAudio(data) {
		return 0
	}
	h := mp3Header(be.Uint32(data))
	if layer := h >> 17 & 3; layer != 1 || h&mp3Version == 1<<19 || h&mp3Rate == mp3Rate || h&mp3Emphasis == 2 ||
		h&mp3BitRate == 0 || h&mp3BitRate == mp3BitRate || like != 0 && (h^like)&(mp3Version|mp3Rate) != 0 {
		return 0
	}
	return h
}

func (h mp3Header) isMPEG1() bool { return h&mp3Version == mp3Version }

func (h mp3Header) rate() int {
	return [3]int{44100, 48000, 32000}[h>>10&3] / [4]int{4, 1, 2, 1}[h>>19&3]
}

func (h mp3Header) channels() int { return [4]int{2, 2, 2, 1}[h>>6&3] }

func (h mp3Header) frames() int {
	if h.isMPEG1() {
		return 1152
	}
	return 576
}

func (h mp3Header) size() int {
	kilobits := &mpeg2Kilobits
	if h.isMPEG1() {
		kilobits = &mpeg1Kilobits
	}
	return h.frames()/8*1000*kilobits[h>>12&15]/h.rate() + int(h>>9&1)
}

// sideSize is that of the side information, which comes between the header and the data.
func (h mp3Header) sideSize() int {
	if h.isMPEG1() {
		return [2]int{17, 32}[h.channels()-1]
	}
	return [2]int{9, 17}[h.channels()-1]
}

func (h mp3Header) dataOffset() int { return 4 + 2*int(^h>>16&1) + h.sideSize() }

// roomiest returns the header of the largest unpadded packet that decodes as h's does.
func (h mp3Header) roomiest() mp3Header {
	if h&mp3Version == 0 { // MPEG 2.5 at 11025 and 12000 Hz has the bands of MPEG 2 at 16000
		h = h&^mp3Rate | 2<<19 | 2<<10
	}
	return h&^(mp3BitRate|mp3Padded) | 14<<12 | mp3NoCRC
}

func isMP3(head []byte) bool {
	f := &file{size: int64(len(head)), window: head}
	start := skipID3(f, 0)
	_, h := findMP3Packet(f, start, start+1, 0)
	return h != 0
}

// findMP3Packet returns the first packet that starts between two offsets, and
// is followed by two more or by the end of the file: one alone may be chance.
func findMP3Packet(f *file, from, to int64, like mp3Header) (int64, mp3Header) {
	for ; from < min(to, f.size) && f.err == nil; from++ {
		from = skipID3(f, from)
		first := parseMP3Header(f.at(from, 4), like)
		h, next := first, from
		for i := 0; i < 2 && h != 0; i++ {
			if next += int64(h.size()); next == f.size {
				break
			}
			h = parseMP3Header(f.at(next, 4), first)
		}
		if h != 0 {
			return from, first
		}
	}
	return 0, 0
}

// skipID3 returns the offset after any ID3v2 tags, which taggers put before files of every format.
func skipID3(f *file, offset int64) int64 {
	for {
		h := f.at(offset, 10)
		if len(h) < 10 || string(h[:3]) != "ID3" || h[3] > 4 || be.Uint32(h[6:])&0x80808080 != 0 {
			return offset
		}
		footer := int64(h[5] >> 4 & 1)
		offset += 10 + 10*footer + (int64(h[6])<<21 | int64(h[7])<<14 | int64(h[8])<<7 | int64(h[9]))
	}
}

// mp3Summary is what an encoder writes in a first packet that has no sound.
type mp3Summary struct {
	packets, bytes int64
	delay, padding int64 // frames to leave out at the start and the end
}

// readMP3Summary reads Fraunhofer's form, or Xing's with LAME's additions.
func readMP3Summary(h mp3Header, packet []byte) (s mp3Summary, ok bool) {
	packet = append(bytes.Clone(packet), make([]byte, 256)...) // the fields may run past a damaged one
	if has(36, "VBRI")(packet) {
		return mp3Summary{bytes: int64(be.Uint32(packet[46:])), packets: int64(be.Uint32(packet[50:]))}, true
	}
	rest := packet[4+h.sideSize():]
	if id := string(rest[:4]); id != "Xing" && id != "Info" {
		return s, false
	}
	present, rest := rest[7], rest[8:]
	field := func(bit, size int) int64 {
		if present>>bit&1 == 0 {
			return 0
		}
		value := be.Uint32(rest)
		rest = rest[size:]
		return int64(value)
	}
	s.packets, s.bytes = field(0, 4), field(1, 4)
	field(2, 100) // a seek table, too coarse to use
	field(3, 4)   // quality
	if encoder := string(rest[:3]); encoder == "LAM" || encoder == "Lav" || encoder == "L3." {
		both := int64(be.Uint32(rest[20:]))
		s.delay, s.padding = both>>12&0xfff+mp3DecoderDelay, max(0, both&0xfff-mp3DecoderDelay)
	}
	return s, true
}
