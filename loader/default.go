package loader

import (
	"io/fs"
	"path"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/container"
)

var (
	theDefault  atomic.Pointer[Manager]
	makeDefault sync.Mutex
)

// Default returns the manager that [Load] and [Get] use. Unless one was set, it
// mounts the first that exists of "assets" and "assets.bpkg": beside the
// executable, else in the working directory, else at the root of the Go module
// around that. In a browser it mounts the "assets.bpkg" beside the page.
// If that fails, each load says why and tries again.
func Default() *Manager {
	if m := theDefault.Load(); m != nil {
		return m
	}
	makeDefault.Lock()
	defer makeDefault.Unlock()
	if theDefault.Load() == nil {
		theDefault.CompareAndSwap(nil, newDefault())
	}
	return theDefault.Load()
}

// newDefault returns a manager that, until it has mounted the game's assets, tries to at each load.
func newDefault() *Manager {
	m := New(Options{})
	var (
		mu      sync.Mutex
		mounted bool
	)
	m.mountDefault = func() bool {
		mu.Lock()
		defer mu.Unlock()
		if mounted {
			return true
		}
		location, err := defaultLocation()
		if err == nil {
			err = m.Mount(location)
		}
		m.explainEmptiness(err)
		mounted = err == nil
		return mounted
	}
	m.mountDefault()
	return m
}

// SetDefault makes m the default manager. After a nil m, the next use makes a new one.
func SetDefault(m *Manager) { theDefault.Store(m) }

// Embed returns a manager for an embed.FS, and makes it the default. It mounts
// the packs that fsys holds, in the order of their names, or else its lone
// folder, so that keys do not start with "assets/".
//
//	//go:embed all:assets
//	var files embed.FS
//	var assets = loader.Embed(files)
func Embed(fsys fs.FS) *Manager {
	m := New(Options{})
	m.explainEmptiness(m.mountEmbedded(fsys))
	SetDefault(m)
	return m
}

// explainEmptiness makes err, which kept something from being mounted, part of the error for each missing key.
func (m *Manager) explainEmptiness(err error) {
	if err != nil || m.view.Load().Unmounted != nil {
		_ = m.advance(false, func(next *view) error { // fails only once closed
			next.Unmounted = err
			return nil
		})
	}
}

func (m *Manager) mountEmbedded(fsys fs.FS) error {
	dir := "."
	entries, err := fs.ReadDir(fsys, dir)
	if len(entries) == 1 && entries[0].IsDir() {
		dir = entries[0].Name()
		entries, err = fs.ReadDir(fsys, dir)
	}
	if err != nil {
		return err
	}
	var packs []string
	others := 0
	for _, e := range entries {
		switch ext := strings.ToLower(path.Ext(e.Name())); {
		case !e.IsDir() && (ext == ".bpkg" || ext == ".waa" || len(entries) == 1 && (ext == ".zip" || ext == ".tar" || ext == ".db")):
			packs = append(packs, path.Join(dir, e.Name()))
		default:
			others++
		}
	}
	if others > 0 || len(packs) == 0 {
		sub, err := fs.Sub(fsys, dir)
		if dir == "." {
			dir = "embed"
		}
		if err == nil {
			err = m.MountFS(dir, sub)
		}
		if err != nil {
			return err
		}
	}
	for _, name := range packs {
		open := func(o mountOptions) (formats.Container, error) { return container.OpenFile(fsys, name, o.container) }
		if err := m.mount(name, origin{}, nil, open); err != nil {
			return err
		}
	}
	return nil
}
