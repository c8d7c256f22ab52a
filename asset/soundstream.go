//go:build !satchel_lite

package asset

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"

	"github.com/satchel/satchel/formats/sound"
)

// soundStream is a clip being read. It closes its file when it is collected.
type soundStream struct {
	*sound.Reader
	key   string
	close func() error
}

func (clip *soundClip) stream(rate int, loop bool) (*soundStream, error) {
	s := &soundStream{key: clip.key, close: func() error { return nil }}
	signal, info := sound.Signal(clip.samples), clip.info
	switch {
	case clip.samples != nil && rate == clip.rate && !loop:
		info.Rate = rate
	case clip.samples != nil && info.Rate == clip.rate: // the samples are the file's own
	default:
		file, err := clip.open()
		if err != nil {
			return nil, err
		}
		// The headers are read again, since a folder's file may have changed.
		decoder, err := sound.NewDecoder(file, clip.flags)
		if err != nil {
			file.Close()
			return nil, s.fault(err)
		}
		signal, info, s.close = decoder, decoder.Info, sync.OnceValue(file.Close)
		runtime.AddCleanup(s, func(release func() error) {
			go func() { _ = release() }() // closing may block, which a cleanup must not
		}, s.close)
	}
	if loop {
		signal = sound.Loop(signal, info)
	}
	s.Reader = sound.NewReader(sound.Resample(signal, info.Rate, rate))
	return s, nil
}

func (s *soundStream) Read(p []byte) (int, error) {
	defer runtime.KeepAlive(s)
	n, err := s.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = s.fault(err)
	}
	return n, err
}

func (s *soundStream) Close() error { return s.close() }

func (s *soundStream) fault(err error) error { return fmt.Errorf("stream %q: %w", s.key, err) }

// playerSource is what a player reads. It follows its Sound through reloads,
// and keeps faults from Ebitengine, which would end the game.
type playerSource struct {
	sound *Sound
	rate  int
	loop  bool

	clip   *soundClip
	stream *soundStream
}

// follow moves to the same place in the Sound's latest clip.
func (p *playerSource) follow() error {
	clip := p.sound.clip.Load()
	if clip == p.clip {
		return nil
	}
	p.clip = clip // one that fails is not tried again, and the old stream plays on
	stream, err := clip.stream(p.rate, p.loop)
	if err != nil {
		return err
	}
	if p.stream != nil {
		position, _ := p.stream.Seek(0, io.SeekCurrent)
		_, _ = stream.Seek(position, io.SeekStart) // only a negative position fails
		p.stream.Close()
	}
	p.stream = stream
	return nil
}

func (p *playerSource) Read(b []byte) (int, error) {
	p.report(p.follow())
	n, err := p.stream.Read(b)
	if err != nil {
		p.report(err)
		return n, io.EOF
	}
	return n, nil
}

func (p *playerSource) Seek(offset int64, whence int) (int64, error) {
	return p.stream.Seek(offset, whence)
}

func (p *playerSource) report(err error) {
	if err != nil && !errors.Is(err, io.EOF) {
		failure := err
		p.sound.failure.Store(&failure)
	}
}
