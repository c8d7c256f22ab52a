package loader

import (
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/door"
	"github.com/satchel/satchel/internal/gpu"
	"github.com/satchel/satchel/resolve"
)

// job is the decoding of one edition. A decoder may use it from several goroutines.
type job struct {
	scope
	flight *flight
	depth  int
	record *record // nil for a private copy
	own    *file   // nil if the key is missing
	stop   atomic.Pointer[stopped]

	replacing bool // it is reloading an asset that is in memory

	guard     sync.Mutex
	edition   *edition
	warning   error // the first
	borrowing bool  // it holds other assets, which Update must not change under it
}

func (s scope) newJob(own *flight, depth int) *job {
	j := &job{scope: s, flight: own, depth: depth, edition: new(edition)}
	j.edition.checked.Store(s.number)
	return j
}

func (j *job) finish() {
	if j.borrowing {
		j.m.reloader.lent.RUnlock()
	}
}

func (j *job) depend(in input) {
	j.guard.Lock()
	defer j.guard.Unlock()
	j.edition.inputs = append(j.edition.inputs, in)
}

// find asks a question, and makes the edition depend on the answer.
func (j *job) find(ask question) (*file, error) {
	f, err := j.file(ask)
	if err != nil {
		j.depend(stillMissing(ask, err))
		return nil, err
	}
	j.depend(stillFinds(ask, f))
	return f, nil
}

// need loads the asset that ask finds, and makes the edition depend on it.
func (j *job) need(name string, as reflect.Type, ask question) (any, error) {
	f, err := j.find(ask)
	if err != nil {
		return nil, link("needs", name, err)
	}
	// f stays unread, since the content is for the asset's own edition to check.
	own := j.fileOf(f.Found)
	r, err := j.recordOf(own, as)
	if err != nil {
		f.read.Store(true)
		return nil, link("needs", name, err)
	}
	res := j.obtain(r, own, j)
	if stop, ok := errors.AsType[*stopped](res.err); ok {
		j.stop.Store(stop)
	}
	j.guard.Lock()
	defer j.guard.Unlock()
	if len(res.inputs) == 0 { // a cycle
		j.edition.inputs = append(j.edition.inputs, never)
	} else {
		j.edition.needs = append(j.edition.needs, res.edition)
		j.edition.checked.Store(min(j.edition.checked.Load(), res.checked.Load()))
	}
	if res.value == nil {
		return nil, link("needs", name, res.err)
	}
	if !j.borrowing {
		j.m.reloader.lent.RLock()
		j.borrowing = true
	}
	if j.staging != nil {
		return j.staging.lend(r, res), nil
	}
	return res.value, nil
}

// host is a job at work on one file: the asset's own, or one that it includes. It is a [door.Host].
type host struct {
	job   *job
	file  *file
	entry *formats.Entry // describes the bytes that the decoder got, which may be cooked or uncooked from the file's
}

func (j *job) host(f *file) host { return host{j, f, &f.Entry} }

func (h host) File() door.File {
	o := &h.job.m.options
	return door.File{Key: h.file.Key, Part: h.file.Part, Entry: *h.entry, Limits: o.Limits, SampleRate: o.SampleRate, Replacing: h.job.replacing}
}

func (h host) reference(ref string) question {
	from := h.file.Found
	return func(n *resolve.Namespace) (resolve.Found, error) { return n.Reference(*from, ref) }
}

func (h host) Load(ref string, as reflect.Type) (any, error) {
	return h.job.need(ref, as, h.reference(ref))
}

func (h host) Read(ref string) ([]byte, door.Host, error) {
	f, err := h.job.find(h.reference(ref))
	var data []byte
	if err == nil {
		data, err = f.bytes(nil)
	}
	if err == nil {
		data, h, err = h.job.host(f).uncook(data)
	}
	if err != nil {
		return nil, nil, link("needs", ref, err)
	}
	return data, h, nil
}

func (h host) Resolve(ref string) (string, error) {
	f, err := h.job.find(h.reference(ref))
	if err != nil {
		return "", link("needs", ref, err)
	}
	return f.String(), nil
}

// uncook returns the file's bytes as an ordinary file, with a host that describes them.
func (h host) uncook(data []byte) ([]byte, host, error) {
	if !h.file.Cooked {
		return data, h, nil
	}
	e, data, err := formats.Uncook(h.file.Entry, data, h.job.Limits)
	h.entry = &e
	return data, h, err
}

func (h host) Find(pattern string) []string {
	keys := h.job.keys(pattern)
	h.job.depend(func(v *view, _ uint64) bool { return slices.Equal(v.keys(pattern), keys) })
	return slices.Clone(keys)
}

func (h host) Opener() func() (io.ReadSeekCloser, error) {
	m, f, since := h.job.m, h.file, h.job.number
	if f.read.Store(true); f.hash.Load() == 0 && m.reloader.watching.Load() {
		f.hash.Store(contentHash(f.Found)) // so that a touch without a change does nothing
	}
	return func() (io.ReadSeekCloser, error) {
		r, err := f.mount.stream(f.Found)
		if errors.Is(err, errUnmounted) {
			r, err = m.streamSame(f, since)
		}
		if err != nil {
			return nil, fmt.Errorf("stream %q: %w", f.Key, err)
		}
		return r, nil
	}
}

func (h host) Whole() ([]byte, error) {
	if err := h.job.Limits.CheckBytes(h.file.Size); err != nil {
		return nil, err
	}
	// Unlike growing a slice, make leaves fresh pages for the cores that fill them to touch.
	return h.file.bytes(make([]byte, 0, h.file.Size+1))
}

// streamSame opens the entry that has taken f's place, if that has the same content.
func (m *Manager) streamSame(f *file, since uint64) (io.ReadSeekCloser, error) {
	v, err := m.acquire()
	if err != nil {
		return nil, err
	}
	defer v.release()
	now, err := v.file(byKey(f.String()))
	if err != nil || !f.same(now.Found, since) {
		return nil, errUnmounted
	}
	return now.mount.stream(now.Found)
}

func (h host) Warn(err error) {
	j := h.job
	if isStopped(err) {
		return
	}
	j.guard.Lock()
	if j.edition.warnings++; j.warning == nil {
		j.warning = err
	}
	j.guard.Unlock()
	j.m.warn("an asset has a fault", h.file.Key, err)
}

func (h host) Charge(bytes int64) { h.job.charge(bytes, 0) }

func (j *job) charge(bytes, onGPU int64) {
	j.guard.Lock()
	defer j.guard.Unlock()
	j.edition.cost += bytes + onGPU
	j.edition.gpuBytes += onGPU
}

func (h host) Upload(pix []byte, width, height int) (*ebiten.Image, error) {
	j := h.job
	if err := context.Cause(j.ctx); err != nil {
		j.stop.Store(&stopped{err})
		return nil, j.stop.Load()
	}
	img, err := gpu.NewImage(width, height, j.m.options.MaxImageSize)
	if err != nil {
		return nil, err
	}
	j.charge(0, gpu.Bytes(width, height))
	if j.m.options.Headless {
		return img, nil
	}
	var pacer *gpu.Pacer
	if j.batch != nil || j.staging != nil && j.staging.isLarge(len(pix)) {
		pacer = &j.m.pacer
	}
	gpu.Write(img, pix, pacer)
	return img, nil
}
