//go:build !satchel_lite

package asset

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hajimehoshi/ebiten/v2/audio"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/sound"
)

// Sound is a WAV, Ogg Vorbis, MP3 or FLAC file. Its methods are safe for concurrent use.
//
// One of up to ten seconds is an effect, decoded once when it loads. A longer
// one is music, streamed from its mount by each player. The import flags
// "decode" and "stream" choose otherwise. Holding a player counts as holding
// the Sound, and a reload reaches players where they are.
type Sound struct {
	clip    atomic.Pointer[soundClip]
	failure atomic.Pointer[error]
}

// soundClip is one version of a Sound's file.
type soundClip struct {
	key   string
	info  sound.Info
	flags formats.Flags
	open  func() (io.ReadSeekCloser, error)

	rate    int           // of samples, and of the audio context if the game makes none
	samples sound.Samples // nil for music
}

const defaultSampleRate = 48000

func init() {
	Register(Decoder[Sound]{
		Type: formats.Audio, Input: Streamed, Decode: decodeSound,
		Replace: func(held, fresh *Sound) {
			held.clip.Store(fresh.clip.Load())
			held.failure.Store(nil)
		},
		SameShape: func(held, fresh *Sound) bool { return held.Info() == fresh.Info() },
	})
}

func decodeSound(_ []byte, c *Context) (*Sound, error) {
	clip := &soundClip{key: c.Key, flags: c.Entry.Flags, open: c.Opener(), rate: playbackRate(cmp.Or(c.sampleRate, defaultSampleRate))}
	if clip.rate < 1000 || clip.rate > 1<<20 {
		return nil, fmt.Errorf("sound cannot be played at a sample rate of %d", clip.rate)
	}
	file, err := clip.open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	decoder, err := sound.NewDecoder(file, clip.flags)
	if err != nil {
		return nil, err
	}
	if clip.info = decoder.Info; decoder.Warning != nil {
		c.Warn(decoder.Warning)
	}
	if clip.info.IsEffect(clip.flags) {
		if err := clip.makeEffect(file, c); err != nil {
			return nil, err
		}
	}
	c.Charge(512) // music costs next to nothing, and not the size of its file
	s := new(Sound)
	s.clip.Store(clip)
	return s, nil
}

// makeEffect decodes the file. It also keeps it, to loop exactly and to play
// at another rate, whatever becomes of its mount.
func (clip *soundClip) makeEffect(file io.ReadSeeker, c *Context) error {
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	data, err := formats.ReadAll(file, c.Entry.Size, nil, c.Limits)
	if err != nil {
		return err
	}
	clip.open = func() (io.ReadSeekCloser, error) { return memoryFile{bytes.NewReader(data)}, nil }
	clip.samples, err = sound.Decode(data, clip.flags, clip.rate, c.Limits)
	c.Charge(int64(len(data) + 4*len(clip.samples)))
	return err
}

type memoryFile struct{ *bytes.Reader }

func (memoryFile) Close() error { return nil }

// Info describes the file: its own rate and channels, its loop points and its gain.
func (s *Sound) Info() sound.Info { return s.clip.Load().info }

// Duration returns the time that the sound takes to play once.
func (s *Sound) Duration() time.Duration { return s.Info().Duration() }

// SampleRate returns the rate of [Sound.Stream]: the audio context's, or
// while there is none, the one that it would be made with.
func (s *Sound) SampleRate() int { return playbackRate(s.clip.Load().rate) }

// Streamed reports whether the sound is music, which is read from its mount as it plays.
func (s *Sound) Streamed() bool { return s.clip.Load().samples == nil }

// Stream returns the sound as stereo, little-endian float32 at SampleRate. It
// needs no audio device. The stream is also an [io.Closer]; one that is not
// closed lets go of its file when it is collected.
func (s *Sound) Stream() (io.ReadSeeker, error) {
	stream, err := s.clip.Load().stream(s.SampleRate(), false)
	if err != nil {
		return nil, err
	}
	return stream, nil
}

// Play plays the sound once, over whatever is playing, itself included.
func (s *Sound) Play() error {
	p, err := s.NewPlayer()
	if err == nil {
		p.Play()
	}
	return err
}

// NewPlayer returns a paused player. There is no need to close it.
// The first player makes the audio context, unless the game has.
func (s *Sound) NewPlayer() (*audio.Player, error) { return s.newPlayer(false) }

// NewLoop is NewPlayer for a sound that repeats without a gap: between its
// loop points, or else whole. Pause it when it should end.
func (s *Sound) NewLoop() (*audio.Player, error) { return s.newPlayer(true) }

// Err returns the fault that last stopped one of the sound's players, such as
// a damaged file or a lost connection. Such a fault does not end the game.
func (s *Sound) Err() error {
	if err := s.failure.Load(); err != nil {
		return *err
	}
	return nil
}

func (s *Sound) newPlayer(loop bool) (*audio.Player, error) {
	context := s.AudioContext()
	source := &playerSource{sound: s, rate: context.SampleRate(), loop: loop}
	if err := source.follow(); err != nil {
		return nil, err
	}
	return context.NewPlayerF32(source)
}

// AudioContext is [AudioContext] at the sound's rate, which is the Manager's Options.SampleRate.
func (s *Sound) AudioContext() *audio.Context { return AudioContext(s.SampleRate()) }

var audioContextMu sync.Mutex

// AudioContext returns the process's audio context. If there is none it makes
// one at the given rate, or at 48000 for 0. Unlike [audio.NewContext], it may
// be called any number of times. A context ends the game on a machine with no
// audio device, so loading a Sound does not make one.
func AudioContext(sampleRate int) *audio.Context {
	audioContextMu.Lock()
	defer audioContextMu.Unlock()
	if context := audio.CurrentContext(); context != nil {
		return context
	}
	return audio.NewContext(cmp.Or(sampleRate, defaultSampleRate))
}

func playbackRate(otherwise int) int {
	if context := audio.CurrentContext(); context != nil {
		return context.SampleRate()
	}
	return otherwise
}
