package sound

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/satchel/satchel/formats"
)

// What a header may claim: far more than any recording has, and little enough that positions cannot overflow.
const (
	maxRate     = 1 << 22
	maxChannels = 64
	maxSeconds  = 1 << 24
)

// codec is one format's decoder.
type codec interface {
	// seek makes next go on from the target frame, or from shortly before it.
	seek(target int64)
	// next returns some stereo samples, valid until the next call, and the
	// number of their first frame. It returns io.EOF after the last.
	next() (run []float32, frame int64, err error)
}

// Decoder is a file as a [Signal]. It holds only a small part of the file at a time.
type Decoder struct {
	Info
	// Warning is a fault that the file plays in spite of, such as loop points beyond its end.
	Warning error

	file  *file
	codec codec
	run   []float32 // the codec's latest samples
	first int64     // the number of run's first frame
	lost  bool      // the codec does not stand at the end of run
}

// NewDecoder reads a file's headers, and applies the import flags gain,
// loopStart, loopLength and loopEnd. The format is told by the content; one
// that is known but has no decoder gives [formats.ErrUnsupported].
func NewDecoder(r io.ReadSeeker, flags formats.Flags) (*Decoder, error) {
	size, err := r.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	d := &Decoder{Info: Info{Gain: 1}, file: &file{r: r, size: size, start: size}, lost: true}
	err = d.guard(func() (err error) {
		d.codec, err = openCodec(d.file, &d.Info)
		return err
	})
	if err != nil {
		return nil, err
	}
	if d.Frames < 0 || d.Frames/int64(d.Rate) > maxSeconds {
		return nil, fmt.Errorf("invalid %s: it claims %d frames at %d Hz", d.Format, uint64(d.Frames), d.Rate)
	}
	if d.Warning = d.settleLoop(); d.Warning != nil {
		d.LoopStart, d.LoopEnd = 0, d.Frames
	}
	if err := d.applyFlags(flags); err != nil {
		return nil, err
	}
	return d, nil
}

// setLayout takes a header's sample rate and number of channels.
func (i *Info) setLayout(rate uint32, channels int) error {
	if rate < 1 || rate > maxRate || channels < 1 || channels > maxChannels {
		return fmt.Errorf("it claims %d channels at %d Hz", channels, rate)
	}
	i.Rate, i.Channels = int(rate), channels
	return nil
}

// guard runs a codec's step. The Vorbis and MP3 libraries panic on some damaged input.
func (d *Decoder) guard(step func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("damaged data (%v)", p)
		}
		if err != nil && !errors.Is(err, formats.ErrUnsupported) {
			err = fmt.Errorf("invalid %s: %w", cmp.Or(d.Format, "audio"), err)
		}
		err, d.file.err = cmp.Or(d.file.err, err), nil
	}()
	return step()
}

// Len implements [Signal].
func (d *Decoder) Len() int64 { return d.Frames }

// ReadFrames implements [Signal].
func (d *Decoder) ReadFrames(dst []float32, from int64) error {
	err := d.guard(func() error { return d.read(dst, from) })
	if err != nil {
		d.run, d.lost = nil, true
	} else if d.Gain != 1 {
		for i := range dst {
			dst[i] *= d.Gain
		}
	}
	return err
}

func (d *Decoder) read(dst []float32, from int64) error {
	if d.lost || from < d.first || from > d.first+int64(len(d.run)/2+d.Rate/4) {
		d.codec.seek(from)
		d.run, d.first, d.lost = nil, from, false
	}
	for len(dst) > 0 {
		var n int
		switch {
		case from < d.first: // an Ogg stream may start a little after its clock
			n = int(min(int64(len(dst)), 2*(d.first-from)))
			clear(dst[:n])
		case from < d.first+int64(len(d.run)/2):
			n = copy(dst, d.run[2*(from-d.first):])
		default:
			run, first, err := d.codec.next()
			if errors.Is(err, io.EOF) {
				// Encoders overstate the length by up to a packet or two.
				if d.Frames-from > 4096 {
					return errTruncated
				}
				run, first = make([]float32, 2*(d.Frames-from)), from
			} else if err != nil {
				return err
			}
			d.run, d.first = run, first
		}
		dst, from = dst[n:], from+int64(n/2)
	}
	return nil
}
