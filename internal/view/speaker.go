package view

import (
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"github.com/ebitengine/oto/v3"

	"github.com/satchel/satchel/asset"
)

// sampleRate is that of every sound that the library loads.
const sampleRate = 48000

// device is the audio device, or the reason that there is none. It does without
// Ebitengine's audio context, which ends the game where there is no device.
type device struct {
	context *oto.Context
	err     error
}

// speaker starts opening the device at its first call.
var speaker = sync.OnceValue(func() *task[device] {
	return start(func() device {
		context, ready, err := oto.NewContext(&oto.NewContextOptions{SampleRate: sampleRate, ChannelCount: 2, Format: oto.FormatFloat32LE})
		if err == nil {
			<-ready
			err = context.Err()
		}
		return device{context, err}
	})
})

// playback is a sound on its way to the device.
type playback struct {
	player *oto.Player
	stream io.ReadSeeker
	offset atomic.Int64 // of stream
}

func (d device) play(sound *asset.Sound, fromFrame int64) (*playback, error) {
	if d.err != nil {
		return nil, fmt.Errorf("there is no audio device to play on: %w", d.err)
	}
	stream, err := sound.Stream()
	if err != nil {
		return nil, err
	}
	p := &playback{stream: stream}
	p.player = d.context.NewPlayer(p)
	p.offset.Store(fromFrame * frameBytes)
	if _, err := stream.Seek(fromFrame*frameBytes, io.SeekStart); err != nil {
		return nil, errors.Join(err, p.stop())
	}
	p.player.Play()
	return p, nil
}

func (p *playback) Read(buf []byte) (int, error) {
	n, err := p.stream.Read(buf)
	p.offset.Add(int64(n))
	return n, err
}

// frame returns the one that is being heard.
func (p *playback) frame() int64 {
	return (p.offset.Load() - int64(p.player.BufferedSize())) / frameBytes
}

func (p *playback) stop() error {
	p.player.PauseAndStopReading()
	return errors.Join(p.player.Err(), p.stream.(io.Closer).Close())
}
