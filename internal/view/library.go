package view

import (
	"errors"
	"io"
	"log/slog"
	"sync"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/formats/container"
	"github.com/satchel/satchel/internal/build"
	"github.com/satchel/satchel/internal/inspect"
	"github.com/satchel/satchel/loader"
	"github.com/satchel/satchel/platform"
)

// mostSource is how much of a file is shown as text.
const mostSource = 1 << 20

// subject is an entry, loaded.
type subject struct {
	entry   *entry
	manager *loader.Manager
	info    loader.Info
	asset   any    // nil if it failed
	source  []byte // the file's start, unless the asset is a picture, a model, a sound or a font
	err     error
}

// library loads entries as a game would. Its methods work from any goroutine.
type library struct {
	locations []string
	options   container.Options
	faults    faults

	mounting sync.Mutex
	closed   bool
	managers sync.Map        // of *loader.Manager, by platform.Flags
	reloads  []loader.Reload // only update touches it
}

func (l *library) load(e *entry) subject {
	s := subject{entry: e}
	if s.manager, s.err = l.manager(platformFor(e, platform.Detect())); s.err != nil {
		return s
	}
	s.info, _ = s.manager.Info(e.name) // Load has the same fault to tell
	s.asset, s.err = s.manager.Load(e.name)
	l.faults.settle()
	switch s.asset.(type) {
	case *asset.Texture, *asset.Video, *asset.Model, *asset.Sound, *asset.Font:
	default:
		if f, err := s.manager.Open(e.name); err == nil {
			defer f.Close()
			s.source, _ = io.ReadAll(io.LimitReader(f, mostSource)) // whatever could be read
		}
	}
	return s
}

// platformFor returns a platform that gets e, with dependencies to suit: here, if that does.
func platformFor(e *entry, here platform.Flags) platform.Flags {
	if !here.Has(e.Platform) {
		return build.Widen(e.Platform)
	}
	if e.name != e.Key {
		return here
	}
	// The plain variant has no name of its own, so it loads only where no other applies.
	elsewhere, hidden := build.Widen(0), false
	for _, other := range e.variants {
		elsewhere &^= other.Platform
		hidden = hidden || other.Platform != 0 && other.Locale == "" && here.Has(other.Platform)
	}
	if hidden {
		return elsewhere
	}
	return here
}

// manager mounts and watches the sources for a platform, the first time that it is asked for.
func (l *library) manager(p platform.Flags) (*loader.Manager, error) {
	l.mounting.Lock()
	defer l.mounting.Unlock()
	if l.closed {
		return nil, loader.ErrClosed
	}
	if m, ok := l.managers.Load(p); ok {
		return m.(*loader.Manager), nil
	}
	m, err := inspect.Mount(l.locations, l.options.FollowLinks, loader.Options{
		Platform: p, Limits: l.options.Limits, Logger: slog.New(&l.faults), SampleRate: sampleRate,
	})
	if err != nil {
		return nil, err
	}
	_ = m.Watch() // the lister watches the same folders, and reports those that cannot be
	m.OnReload(func(r loader.Reload) {
		l.faults.renew(r.Key)
		l.reloads = append(l.reloads, r)
	})
	l.managers.Store(p, m)
	return m, nil
}

// update applies changes to loaded assets, and returns them.
func (l *library) update() []loader.Reload {
	l.reloads = nil
	for _, m := range l.managers.Range {
		m.(*loader.Manager).Update()
	}
	return l.reloads
}

func (l *library) close() (err error) {
	l.mounting.Lock()
	defer l.mounting.Unlock()
	l.closed = true
	for _, m := range l.managers.Range {
		err = errors.Join(err, m.(*loader.Manager).Close())
	}
	return err
}
