package sound

import (
	"bytes"
	"errors"
	"io"

	"github.com/jfreymuth/vorbis"
)

// oggVorbis decodes a page at a time, with the library behind Ebitengine's audio/vorbis.
type oggVorbis struct {
	oggStream
	decoder vorbis.Decoder
	setup   []byte // the third header, until the decoder needs it
	mixer   mixer

	first  mark  // the first page of sound
	origin int64 // the granule position of frame 0
	frame  int64 // the next to be decoded
	placed bool  // frame is known
	from   int64 // the offset last sought
	// ends has the frame at which each page ended when it was decoded, by its
	// offset. FFmpeg writes some granule positions too high, and a loop has to be exact.
	ends map[int64]int64

	samples, run []float32
}

func openVorbis(f *file, start int64, info *Info) (codec, error) {
	v := &oggVorbis{oggStream: oggStream{file: f, offset: start}, ends: map[int64]int64{}}
	if err := v.readHeaders(info); errors.Is(err, io.EOF) {
		return nil, errTruncated
	} else if err != nil {
		return nil, err
	}
	v.first.offset = v.offset
	last, err := v.lastGranule()
	if err != nil {
		return nil, err
	}
	// A piece cut from a longer stream keeps that stream's clock.
	if p, err := readOggPage(f, v.offset); err == nil && p.granule > int64(p.packets()*v.decoder.BufferSize()/info.Channels) {
		if _, v.origin, err = v.next(); err != nil {
			return nil, err
		}
		clear(v.ends)
	}
	info.Frames = last - v.origin
	return v, nil
}

func (v *oggVorbis) readHeaders(info *Info) error {
	for {
		p, err := readOggPage(v.file, v.offset)
		if err != nil {
			return err
		}
		if has(0, "\x01vorbis")(p.body) {
			v.serial = p.serial
			break
		}
		v.offset = p.end
	}
	headers := 0
	use := func(packet []byte) error {
		if headers++; headers > 3 || !vorbis.IsHeader(packet) || int(packet[0]) != 2*headers-1 {
			return errors.New("its three headers are not in order")
		}
		switch headers {
		case 1:
			if err := v.decoder.ReadHeader(packet); err != nil {
				return err
			}
			if short, long := packet[28]&15, packet[28]>>4; short < 6 || short > long || long > 13 {
				return errors.New("its block sizes are out of range")
			}
			return info.setLayout(uint32(v.decoder.SampleRate()), v.decoder.Channels())
		case 2:
			info.readComments(packet[7:])
		case 3:
			v.setup = bytes.Clone(packet)
			return checkCodebooks(packet[7:])
		}
		return nil
	}
	for headers < 3 {
		if _, err := v.nextPage(use); err != nil {
			return err
		}
	}
	v.mixer, v.partial = newMixer(info.Channels, vorbisLayouts, 0), nil
	return nil
}

func (v *oggVorbis) seek(target int64) {
	first := mark{v.first.offset, v.origin}
	v.from, v.placed = v.file.bisect(first, v.origin+target, v.nextMark).offset, false
	v.oggStream.seek(v.from)
	v.decoder.Clear()
}

func (v *oggVorbis) next() ([]float32, int64, error) {
	if !v.decoder.HeadersRead() {
		if err := v.decoder.ReadHeader(v.setup); err != nil {
			return nil, 0, err
		}
		v.setup, v.samples = nil, make([]float32, v.decoder.BufferSize())
	}
	v.run = v.run[:0]
	for len(v.run) == 0 {
		p, err := v.nextPage(v.decode)
		if err != nil {
			return nil, 0, err
		}
		if p.granule != -1 {
			if !v.placed {
				v.frame, v.placed = v.place(p), true
			}
			v.ends[p.offset] = v.frame + int64(len(v.run)/2)
		}
	}
	clip(v.run)
	first := v.frame
	v.frame += int64(len(v.run) / 2)
	return v.run, first, nil
}

// place returns the number of the first frame in run, which ends with the first page since a seek.
func (v *oggVorbis) place(p oggPage) int64 {
	decoded := int64(len(v.run) / 2)
	if end, ok := v.ends[p.offset]; ok {
		return end - decoded
	}
	// A start before 0 is to be left out, unless this is the last page, which is cut at its end.
	start := p.granule - v.origin - decoded
	tooHigh := v.from == v.first.offset && start > 0 && start < int64(len(v.samples)/len(v.mixer)/2)
	if tooHigh || start < 0 && p.flags&oggLast != 0 {
		return 0
	}
	return start
}

func (v *oggVorbis) decode(packet []byte) error {
	if packet[0]&1 != 0 { // not sound, and to be passed over
		return nil
	}
	samples, err := v.decoder.DecodeInto(packet, v.samples)
	v.run = v.mixer.append(v.run, samples)
	return err
}
