// Package sound decodes WAV, Ogg Vorbis, MP3 and FLAC files to stereo float32.
//
// A [Decoder] is a [Signal], which can be read from any position. [Loop] and
// [Resample] make one Signal from another, and a [Reader] turns one into the
// bytes that Ebitengine plays. A frame is a left sample and a right one.
//
// Vorbis and MP3 packets go through the libraries that Ebitengine uses. FLAC is
// decoded here: the usual library, mewkiz/flac (as of v1.0.14), refuses 32-bit
// files, prints to the standard log for those at 24 or 176.4 kHz, and decodes
// a whole file to seek in it unless the file has a seek table.
package sound

import (
	"bytes"
	"fmt"
	"time"

	"github.com/satchel/satchel/formats"
)

// Signal is stereo sound of known length. Unless its type says so, it is not safe for concurrent use.
type Signal interface {
	// Len returns the number of frames.
	Len() int64
	// ReadFrames fills dst with the len(dst)/2 frames from the given one on, all of which must exist.
	// It is fastest where the last call left off.
	ReadFrames(dst []float32, from int64) error
}

// Samples is a Signal in memory, left and right in turn. It is safe for concurrent use.
type Samples []float32

// Len implements [Signal].
func (s Samples) Len() int64 { return int64(len(s) / 2) }

// ReadFrames implements [Signal].
func (s Samples) ReadFrames(dst []float32, from int64) error {
	copy(dst, s[2*from:])
	return nil
}

// Info describes a file, with its import flags applied.
type Info struct {
	Format   string // "WAV", "Ogg Vorbis", "MP3" or "FLAC"
	Rate     int    // frames a second
	Channels int    // in the file, before they are mixed to two
	Frames   int64
	// LoopStart is the first frame to repeat, and LoopEnd the one after the
	// last. They are 0 and Frames where there are no loop points.
	LoopStart, LoopEnd int64
	Gain               float32 // the factor by which the samples are scaled
}

// Duration returns the time that the sound takes to play once.
func (i Info) Duration() time.Duration {
	return time.Duration(scale(i.Frames, int64(time.Second), int64(i.Rate)))
}

// IsEffect reports whether the sound is to be decoded whole when it loads,
// rather than streamed: if it lasts up to ten seconds, unless the import flag
// "decode" or "stream" says otherwise.
func (i Info) IsEffect(flags formats.Flags) bool {
	return flags.Has("decode") || !flags.Has("stream") && i.Duration() <= 10*time.Second
}

// scale returns n*times/over, without overflowing on the way.
func scale(n, times, over int64) int64 { return n/over*times + n%over*times/over }

// headSize is how much of a file tells its format.
const headSize = 512

type fileFormat struct {
	name       string
	extensions []string
	match      func(head []byte) bool
	// open reads the headers from offset start. It is nil for a format that is only recognised.
	open func(f *file, start int64, info *Info) (codec, error)
}

// MP3 has no signature, so it comes last and gets whatever is left.
var fileFormats = []fileFormat{
	{"WAV", []string{".wav"}, isWAV, openWAV},
	{"Ogg Vorbis", []string{".ogg", ".oga"}, isOgg("\x01vorbis"), openVorbis},
	{"FLAC", []string{".flac"}, has(0, "fLaC"), openFLAC},
	{"Opus", []string{".opus"}, isOgg("OpusHead"), nil},
	{"FLAC in Ogg", nil, isOgg("\x7fFLAC"), nil},
	{"Speex", nil, isOgg("Speex   "), nil},
	{"AIFF", []string{".aif", ".aiff"}, has(8, "AIF"), nil},
	{"MPEG-4 audio", []string{".m4a"}, has(4, "ftyp"), nil},
	{"MP3", []string{".mp3"}, isMP3, openMP3},
}

func init() {
	for _, f := range fileFormats {
		formats.Register(formats.Format{Name: f.name, Type: formats.Audio, Extensions: f.extensions, Match: f.match, Weak: f.open == nil})
	}
}

func has(offset int, signature string) func([]byte) bool {
	return func(head []byte) bool {
		return len(head) >= offset && bytes.HasPrefix(head[offset:], []byte(signature))
	}
}

// openCodec tells a file's format by its content.
func openCodec(f *file, info *Info) (codec, error) {
	start := skipID3(f, 0)
	head := f.at(start, headSize)
	format := fileFormats[len(fileFormats)-1]
	for _, candidate := range fileFormats {
		if candidate.match(head) {
			format = candidate
			break
		}
	}
	if format.open == nil {
		return nil, unsupported(format.name)
	}
	info.Format = format.name
	return format.open(f, start, info)
}

func unsupported(what string) error {
	return fmt.Errorf("%s %w; convert it to WAV, Ogg Vorbis, MP3 or FLAC", what, formats.ErrUnsupported)
}
