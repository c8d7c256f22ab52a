//go:build !satchel_lite

package asset_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2/audio"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/bpkg"
	"github.com/satchel/satchel/loader"
)

// toneWAV is a mono file at 8 kHz, at half of full scale.
func toneWAV(seconds, hz float64) string {
	samples := make([]int16, int(8000*seconds))
	for i := range samples {
		samples[i] = int16(math.Round(1 << 14 * math.Sin(2*math.Pi*hz*float64(i)/8000)))
	}
	file, _ := binary.Append([]byte("RIFF\x00\x00\x00\x00WAVEfmt "), binary.LittleEndian, []uint32{16, 1 | 1<<16, 8000, 16000, 2 | 16<<16})
	file, _ = binary.Append(binary.LittleEndian.AppendUint32(append(file, "data"...), uint32(2*len(samples))), binary.LittleEndian, samples)
	return string(file)
}

// hearsTone checks the next 500 frames of r, which stands at a frame.
func hearsTone(t *testing.T, r io.Reader, rate, frame int, hz, peak float64) {
	t.Helper()
	samples := make([]float32, 2*500)
	if err := binary.Read(r, binary.LittleEndian, samples); err != nil {
		t.Fatal(err)
	}
	for i, got := range samples {
		if want := peak * math.Sin(2*math.Pi*hz*float64(frame+i/2)/float64(rate)); math.Abs(float64(got)-want) > 1e-3 {
			t.Fatalf("frame %d is %.4f, want %.4f", frame+i/2, got, want)
		}
	}
}

func streamAt(t *testing.T, s *asset.Sound, frame int) io.ReadSeeker {
	t.Helper()
	stream := loader.Must(s.Stream())
	t.Cleanup(func() { stream.(io.Closer).Close() })
	loader.Must(stream.Seek(8*int64(frame), io.SeekStart))
	return stream
}

var soundFiles = textFiles{"jump.wav": toneWAV(0.5, 440), "theme.wav": toneWAV(60, 300)}

func ExampleSound() {
	m := loader.New(loader.Options{SampleRate: 44100})
	defer m.Close()
	_ = m.MountFS("assets", soundFiles.fs())

	jump := loader.Must(loader.From[asset.Sound](m, "jump.wav"))
	theme := loader.Must(loader.From[asset.Sound](m, "theme.wav"))
	// A game calls jump.Play(), and plays the player from theme.NewLoop().
	fmt.Println(jump.Duration(), jump.SampleRate(), jump.Streamed())
	fmt.Println(theme.Duration(), theme.SampleRate(), theme.Streamed())
	// Output:
	// 500ms 44100 false
	// 1m0s 44100 true
}

func TestSoundsAreResampledAndTheSameFromAPack(t *testing.T) {
	for _, m := range []*loader.Manager{soundFiles.mount(t), soundFiles.packed(t, bpkg.Write)} {
		jump, theme := loader.Must(m.Load("jump.wav")).(*asset.Sound), loader.Must(m.Load("theme.wav")).(*asset.Sound)
		hearsTone(t, streamAt(t, jump, 1000), 48000, 1000, 440, 0.5)
		hearsTone(t, streamAt(t, theme, 2_000_001), 48000, 2_000_001, 300, 0.5)
		if size := loader.Must(streamAt(t, theme, 0).Seek(0, io.SeekEnd)); size != 8*60*48000 {
			t.Errorf("the theme has %d bytes", size)
		}
	}
	if audio.CurrentContext() != nil {
		t.Error("loading made an audio context")
	}
}

func TestFlagsChooseGainAndStreamingAndChangeNoSample(t *testing.T) {
	long := toneWAV(11, 440)
	m := textFiles{
		"a.wav": long, "b.wav": long, "b.wav.flags": "decode",
		"quiet.wav": soundFiles["jump.wav"], "quiet.wav.flags": "stream;gain=0.5",
	}.mount(t)
	load := func(key string) *asset.Sound { return loader.Must(loader.From[asset.Sound](m, key)) }
	a, b, quiet := load("a.wav"), load("b.wav"), load("quiet.wav")
	if !a.Streamed() || b.Streamed() || !quiet.Streamed() {
		t.Errorf("streamed: %v, %v and %v", a.Streamed(), b.Streamed(), quiet.Streamed())
	}
	if !bytes.Equal(loader.Must(io.ReadAll(streamAt(t, a, 0))), loader.Must(io.ReadAll(streamAt(t, b, 0)))) {
		t.Error("a sound differs when it is streamed")
	}
	hearsTone(t, streamAt(t, quiet, 999), 48000, 999, 440, 0.25)
}

// meteredFS counts its open WAV files and the bytes read from them, and can make their reads fail.
type meteredFS struct {
	fs.FS
	open, read atomic.Int64
	broken     atomic.Bool
}

type meteredFile struct {
	fs.File
	io.Seeker
	fsys *meteredFS
}

func (m *meteredFS) Open(name string) (fs.File, error) {
	f, err := m.FS.Open(name)
	if err != nil || !strings.HasSuffix(name, ".wav") {
		return f, err
	}
	m.open.Add(1)
	return meteredFile{f, f.(io.Seeker), m}, nil
}

func (f meteredFile) Read(p []byte) (int, error) {
	if f.fsys.broken.Load() {
		return 0, errors.New("bad sector")
	}
	n, err := f.File.Read(p)
	f.fsys.read.Add(int64(n))
	return n, err
}

func (f meteredFile) Close() error {
	f.fsys.open.Add(-1)
	return f.File.Close()
}

func meteredTheme(t *testing.T) (*asset.Sound, *meteredFS, *loader.Manager) {
	m, fsys := textFiles{}.mount(t), &meteredFS{FS: soundFiles.fs()}
	if err := m.MountFS("sounds", fsys); err != nil {
		t.Fatal(err)
	}
	return loader.Must(loader.From[asset.Sound](m, "theme.wav")), fsys, m
}

func (m *meteredFS) awaitRelease(t *testing.T) {
	t.Helper()
	for deadline := time.Now().Add(10 * time.Second); m.open.Load() > 0; time.Sleep(time.Millisecond) {
		if runtime.GC(); time.Now().After(deadline) {
			t.Fatal("a file is still open")
		}
	}
}

func TestMusicIsNeverWholeInMemoryAndADroppedStreamIsReleased(t *testing.T) {
	theme, fsys, m := meteredTheme(t)
	if fsys.open.Load() != 0 || m.Stats().Bytes > 10_000 {
		t.Errorf("loading left %d files open, and costs %d bytes", fsys.open.Load(), m.Stats().Bytes)
	}
	stream := loader.Must(theme.Stream())
	loader.Must(stream.Seek(8*48000*45, io.SeekStart))
	hearsTone(t, stream, 48000, 48000*45, 300, 0.5)
	if read := fsys.read.Load(); read > int64(len(soundFiles["theme.wav"])/5) {
		t.Errorf("%d bytes were read", read)
	}
	fsys.awaitRelease(t)
}

func TestAPlayerEndsAtAFaultInsteadOfEndingTheGame(t *testing.T) {
	theme, fsys, _ := meteredTheme(t)
	source, stream := asset.PlayerSource(theme, false), streamAt(t, theme, 0)
	fsys.broken.Store(true)
	if _, err := io.ReadAll(source); err != nil || theme.Err() == nil {
		t.Errorf("the player got %v, and Err is %v", err, theme.Err())
	}
	if _, err := io.ReadAll(stream); err == nil || !strings.Contains(err.Error(), `"theme.wav": bad sector`) {
		t.Errorf("the stream got %v", err)
	}
}

func TestALoopGoesOnWithoutASeam(t *testing.T) {
	// The loop is three cycles, in a file that does not end on one.
	for _, flags := range []string{"", "stream"} {
		m := textFiles{"a.wav": toneWAV(0.101, 300), "a.wav.flags": "loopStart=500;loopLength=80;" + flags}.mount(t)
		source := asset.PlayerSource(loader.Must(loader.From[asset.Sound](m, "a.wav")), true)
		loader.Must(source.Seek(8*3000, io.SeekStart))
		for frame := 3000; frame < 9000; frame += 500 {
			hearsTone(t, source, 48000, frame, 300, 0.5)
		}
	}
}

func TestAReloadReachesASoundAndItsPlayersWhereTheyAre(t *testing.T) {
	for key := range soundFiles {
		m := soundFiles.mount(t)
		s := loader.Must(loader.From[asset.Sound](m, key))
		source := asset.PlayerSource(s, false)
		loader.Must(io.CopyN(io.Discard, source, 8*1234))
		textFiles{key: toneWAV(12, 700)}.overlay(t, m, func() bool { return s.Duration() == 12*time.Second })
		hearsTone(t, source, 48000, 1234, 700, 0.5)
	}
}

func TestAudioWithoutADecoderIsNamedAndGlobsPassOverIt(t *testing.T) {
	m := textFiles{"a.aiff": "FORM\x00\x00\x00\x04AIFF", "named wrongly.mp3": soundFiles["jump.wav"]}.mount(t)
	if _, err := m.Load("a.aiff"); !errors.Is(err, formats.ErrUnsupported) || !strings.Contains(err.Error(), "AIFF") {
		t.Errorf("got %v", err)
	}
	if err := m.Preload(t.Context(), "*").Wait(); err != nil {
		t.Error(err)
	}
}

// inOwnProcess reports whether this is a process that runs only t, and
// otherwise runs one. A process has one audio context, for ever. No frame
// passes in it, so no audio device is opened.
func inOwnProcess(t *testing.T) bool {
	const variable = "SATCHEL_TEST_ALONE"
	if os.Getenv(variable) != "" {
		return true
	}
	child := exec.Command(os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), variable+"=1")
	if out, err := child.CombinedOutput(); err != nil || !bytes.Contains(out, []byte("--- PASS")) {
		t.Errorf("%v\n%s", err, out)
	}
	return false
}

func TestTheFirstPlayerMakesTheAudioContextAndADroppedOneIsReleased(t *testing.T) {
	if !inOwnProcess(t) {
		return
	}
	m, fsys := loader.New(loader.Options{SampleRate: 32000, CacheDir: t.TempDir()}), &meteredFS{FS: soundFiles.fs()}
	defer m.Close()
	_ = m.MountFS("sounds", fsys)
	jump, theme := loader.Must(loader.From[asset.Sound](m, "jump.wav")), loader.Must(loader.From[asset.Sound](m, "theme.wav"))
	player := loader.Must(theme.NewLoop())
	if c := audio.CurrentContext(); c.SampleRate() != 32000 || asset.AudioContext(0) != c {
		t.Errorf("the context is at %d Hz", c.SampleRate())
	}
	if err := errors.Join(jump.Play(), jump.Play(), player.SetPosition(time.Hour)); err != nil || fsys.open.Load() != 1 {
		t.Errorf("%d files are open: %v", fsys.open.Load(), err)
	}
	runtime.KeepAlive(player)
	fsys.awaitRelease(t)
}

func TestSoundsFollowTheGamesOwnContextEvenIfItComesLater(t *testing.T) {
	if !inOwnProcess(t) {
		return
	}
	m := textFiles{"early.wav": toneWAV(1, 440), "late.wav": toneWAV(1, 440)}.mount(t)
	early := loader.Must(loader.From[asset.Sound](m, "early.wav"))
	context := audio.NewContext(22050)
	for _, s := range []*asset.Sound{early, loader.Must(loader.From[asset.Sound](m, "late.wav"))} {
		hearsTone(t, streamAt(t, s, 5000), 22050, 5000, 440, 0.5)
		if err := s.Play(); err != nil || s.SampleRate() != 22050 || s.AudioContext() != context {
			t.Errorf("at %d Hz: %v", s.SampleRate(), err)
		}
	}
}
