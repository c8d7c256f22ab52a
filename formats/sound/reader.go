package sound

import (
	"errors"
	"io"
	"math"
)

// FrameSize is the number of bytes that a [Reader] gives for each frame.
const FrameSize = 8

// Reader gives a [Signal] as little-endian float32 samples, left and right in
// turn. Reads and seeks need not be of whole frames.
type Reader struct {
	signal   Signal
	position int64
	samples  []float32
}

// NewReader returns a Reader at the start of s.
func NewReader(s Signal) *Reader { return &Reader{signal: s} }

// Length returns the number of bytes in all.
func (r *Reader) Length() int64 { return FrameSize * r.signal.Len() }

// Read implements [io.Reader].
func (r *Reader) Read(p []byte) (n int, err error) {
	if r.position >= r.Length() {
		return 0, io.EOF
	}
	p = p[:min(int64(len(p)), r.Length()-r.position)]
	for n < len(p) {
		skip := int(r.position % FrameSize)
		frames := min((len(p)-n)/FrameSize, 2048)
		out := p[n:][:FrameSize*frames]
		split := skip > 0 || frames == 0
		if split {
			frames, out = 1, make([]byte, FrameSize)
		}
		r.samples = resize(r.samples, 2*frames)
		if err := r.signal.ReadFrames(r.samples, r.position/FrameSize); err != nil {
			return n, err
		}
		for i, s := range r.samples {
			le.PutUint32(out[4*i:], math.Float32bits(s))
		}
		done := len(out)
		if split {
			done = copy(p[n:], out[skip:])
		}
		n, r.position = n+done, r.position+int64(done)
	}
	return n, nil
}

// Seek implements [io.Seeker]. It reads nothing.
func (r *Reader) Seek(offset int64, whence int) (int64, error) {
	switch whence {
	case io.SeekCurrent:
		offset += r.position
	case io.SeekEnd:
		offset += r.Length()
	}
	if offset < 0 {
		return 0, errors.New("seeking before the start of a sound")
	}
	r.position = offset
	return offset, nil
}
