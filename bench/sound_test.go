package bench_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/audio"
	"github.com/hajimehoshi/ebiten/v2/audio/mp3"
	"github.com/hajimehoshi/ebiten/v2/audio/vorbis"
	"github.com/hajimehoshi/ebiten/v2/audio/wav"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"github.com/mewkiz/flac"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/formats/sound"
	"github.com/satchel/satchel/loader"
)

// soundKind is a format, the command that makes it from a WAV file, and the plain way to decode it.
type soundKind struct {
	name    string
	encoder []string
	decode  func(r io.Reader) (io.Reader, int64, error)
}

func byEbitengine[S interface {
	io.Reader
	Length() int64
}](decode func(io.Reader) (S, error)) func(io.Reader) (io.Reader, int64, error) {
	return func(r io.Reader) (io.Reader, int64, error) {
		s, err := decode(r)
		if err != nil {
			return nil, 0, err
		}
		return s, s.Length(), nil
	}
}

// byMewkiz stands in for the FLAC decoder that Ebitengine lacks.
func byMewkiz(r io.Reader) (io.Reader, int64, error) {
	stream, err := flac.New(r)
	var pcm []byte
	for err == nil {
		frame, failure := stream.ParseNext()
		for i := 0; failure == nil && i < 2*int(frame.BlockSize); i++ {
			pcm = binary.LittleEndian.AppendUint32(pcm, math.Float32bits(float32(frame.Subframes[i%2].Samples[i/2])/(1<<15)))
		}
		err = failure
	}
	if !errors.Is(err, io.EOF) {
		return nil, 0, err
	}
	return bytes.NewReader(pcm), int64(len(pcm)), nil
}

// eachSoundKind runs a benchmark on a stereo file at 44.1 kHz, in each format whose encoder is installed.
func eachSoundKind(b *testing.B, seconds int, run func(b *testing.B, kind soundKind, file []byte)) {
	random, samples := rand.New(rand.NewPCG(1, 2)), make([]int16, 2*44100*seconds)
	for i := range samples { // plucked notes over a little noise
		t := float64(i/2) / 44100
		note, since := math.Modf(4 * t)
		hz := 220 * math.Pow(2, math.Mod(7*note+float64(i%2)*4, 24)/12)
		samples[i] = int16(math.Exp(-4*since) * (9000*math.Sin(2*math.Pi*hz*t) + 4000*math.Sin(6*math.Pi*hz*t) + 600*random.NormFloat64()))
	}
	size := uint32(2 * len(samples))
	wave := fmt.Appendf(binary.LittleEndian.AppendUint32([]byte("RIFF"), 36+size), "WAVEfmt ")
	wave, _ = binary.Append(wave, binary.LittleEndian, []uint32{16, 1 | 2<<16, 44100, 4 * 44100, 4 | 16<<16})
	wave, _ = binary.Append(binary.LittleEndian.AppendUint32(append(wave, "data"...), size), binary.LittleEndian, samples)
	for _, kind := range []soundKind{
		{"wav", nil, byEbitengine(wav.DecodeF32)},
		{"ogg", []string{"oggenc", "-Q", "-q5", "-"}, byEbitengine(vorbis.DecodeF32)},
		{"mp3", []string{"lame", "--quiet", "-b192", "-", "-"}, byEbitengine(mp3.DecodeF32)},
		{"flac", []string{"flac", "--totally-silent", "-c", "-"}, byMewkiz},
	} {
		file := wave
		if kind.encoder != nil {
			encoder := exec.Command(kind.encoder[0], kind.encoder[1:]...)
			encoder.Stdin = bytes.NewReader(wave)
			var err error
			if file, err = encoder.Output(); err != nil {
				fmt.Printf("%s is left out (Debian has the encoders in vorbis-tools, lame and flac): %v\n", kind.name, err)
				continue
			}
		}
		b.Run(kind.name, func(b *testing.B) { run(b, kind, file) })
	}
}

// looseAndPackedFiles writes files to a folder, and to a pack.

// raceCopies loads 16 copies of a file from a folder: the plain way one after
// another, and Satchel both one after another and by Preload.
func raceCopies[T any](b *testing.B, extension string, file []byte, plain func(data []byte) (T, error)) {
	copies := files{}
	for i := range 16 {
		copies[fmt.Sprint(i, ".", extension)] = file
	}
	folder := copies.folder(b)
	each := func(load func(key string) error) (err error) {
		for key := range copies {
			err = errors.Join(err, load(key))
		}
		return err
	}
	byHand := timed(b, func() error {
		kept := map[string]T{} // as a game keeps them
		return each(func(key string) (err error) {
			kept[key], err = plain(loader.Must(os.ReadFile(filepath.Join(folder, key))))
			return err
		})
	})
	b.Run("Load", func(b *testing.B) {
		race(b, byHand, mounted(b, folder, func(m *loader.Manager) error {
			return each(func(key string) error { _, err := m.Load(key); return err })
		}))
	})
	b.Run("Preload", func(b *testing.B) {
		race(b, byHand, mounted(b, folder, func(m *loader.Manager) error { return m.Preload(b.Context(), "*").Wait() }))
	})
}

// BenchmarkEffects makes effects of a second at 44.1 kHz ready to play at 48 kHz.
func BenchmarkEffects(b *testing.B) {
	eachSoundKind(b, 1, func(b *testing.B, kind soundKind, file []byte) {
		raceCopies(b, kind.name, file, func(data []byte) ([]byte, error) {
			stream, length, err := kind.decode(bytes.NewReader(data))
			if err != nil {
				return nil, err
			}
			return io.ReadAll(audio.ResampleReaderF32(stream, length, 44100, 48000))
		})
	})
}

// BenchmarkResampler converts a second of one tone from 44.1 to 48 kHz. It also
// reports how far each result is above its error, in decibels.
func BenchmarkResampler(b *testing.B) {
	for _, hz := range []float64{100, 1000, 10000, 16000, 19000, 20000} {
		tone := func(i int, rate float64) float64 { return 0.5 * math.Sin(2*math.Pi*hz*float64(i/2)/rate) }
		source := make(sound.Samples, 2*44100)
		for i := range source {
			source[i] = float32(tone(i, 44100))
		}
		measure := func(b *testing.B, unit string, r io.Reader) time.Duration {
			pcm := make([]byte, 8*47000)
			took := timed(b, func() error { _, err := io.ReadFull(r, pcm); return err })()
			var signal, noise float64
			for i := 1000; i < len(pcm)/4; i++ {
				want, got := tone(i, 48000), float64(math.Float32frombits(binary.LittleEndian.Uint32(pcm[4*i:])))
				signal, noise = signal+want*want, noise+(got-want)*(got-want)
			}
			b.ReportMetric(10*math.Log10(signal/noise), unit)
			return took
		}
		b.Run(fmt.Sprint(hz, "Hz"), func(b *testing.B) {
			race(b, func() time.Duration {
				return measure(b, "plain-dB", audio.ResampleReaderF32(sound.NewReader(source), 8*44100, 44100, 48000))
			}, func() time.Duration {
				return measure(b, "satchel-dB", sound.NewReader(sound.Resample(source, 44100, 48000)))
			})
		})
	}
}

// BenchmarkMusic loads a track of three minutes from a pack. The plain way reads its file and makes a decoder.
func BenchmarkMusic(b *testing.B) {
	eachSoundKind(b, 180, func(b *testing.B, kind soundKind, file []byte) {
		key := "theme." + kind.name
		track := files{key: file}
		folder := track.folder(b)
		race(b, timed(b, func() (err error) {
			r := bytes.NewReader(loader.Must(os.ReadFile(filepath.Join(folder, key))))
			if kind.name == "flac" {
				_, err = flac.NewSeek(r)
			} else {
				_, _, err = kind.decode(r)
			}
			return err
		}), mounted(b, track.pack(b), loading[asset.Sound](key)))
	})
}

func BenchmarkFonts(b *testing.B) {
	raceCopies(b, "ttf", goregular.TTF, func(data []byte) (*text.GoTextFaceSource, error) {
		return text.NewGoTextFaceSource(bytes.NewReader(data))
	})
}

func BenchmarkShaders(b *testing.B) {
	shader := []byte("//kage:unit pixels\npackage main\nvar Time float\n")
	for i := range 20 {
		shader = fmt.Appendf(shader, "func wave%d(p vec2) float { return sin(p.x*%[1]d+Time) * cos(length(p)-Time) }\n", i)
	}
	shader = append(shader, "func Fragment(_ vec4, p vec2, c vec4) vec4 { return c * wave3(p) }\n"...)
	raceCopies(b, "kage", shader, ebiten.NewShader)
}
