package loader

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/container"
	"github.com/satchel/satchel/formats/remote"
	"github.com/satchel/satchel/resolve"
)

// MountOption adjusts a mount.
type MountOption func(*mountOptions)

type mountOptions struct {
	prefix, name string
	container    container.Options
	remote       remote.Options
}

// At puts a mount's keys inside a folder: with At("dlc"), its a.png is "dlc/a.png".
func At(prefix string) MountOption { return func(o *mountOptions) { o.prefix = prefix } }

// Named sets the name for Unmount and for keys such as "base:a.png". The default
// is the package's own name, or else the location's base name without its extension.
func Named(name string) MountOption { return func(o *mountOptions) { o.name = name } }

// FollowLinks lets symbolic links lead out of a mounted folder. Do not use it on strangers' mods.
func FollowLinks() MountOption { return func(o *mountOptions) { o.container.FollowLinks = true } }

// Mount puts a folder, a container file or the URL of a pack over what is
// already mounted. Loads see it at once, and assets that the game holds follow in Update.
func (m *Manager) Mount(location string, opts ...MountOption) error {
	if remote.IsURL(location) {
		return m.mount(withoutSecrets(location), origin{}, opts, func(o mountOptions) (formats.Container, error) { return m.openRemote(location, o) })
	}
	path, _ := filepath.Abs(location) // without a working directory there is nothing to watch
	return m.mount(location, origin{path, os.DirFS(path)}, opts, func(o mountOptions) (formats.Container, error) { return container.Open(location, o.container) })
}

// MountFS is Mount for any file system, such as an embed.FS.
func (m *Manager) MountFS(name string, fsys fs.FS, opts ...MountOption) error {
	return m.mount(name, origin{files: fsys}, opts, func(o mountOptions) (formats.Container, error) {
		c, err := container.OpenFS(fsys, o.container)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		return c, nil
	})
}

// MountReader is Mount for a container file that is already open, or in memory. It never closes r.
func (m *Manager) MountReader(name string, r io.ReaderAt, size int64, opts ...MountOption) error {
	return m.mount(name, origin{}, opts, func(o mountOptions) (formats.Container, error) {
		return container.OpenReader(name, r, size, o.container)
	})
}

// Unmount removes the latest mount with this location or name. Its file is
// closed once nothing streams from it.
func (m *Manager) Unmount(name string) error {
	path, _ := filepath.Abs(name)
	return m.rearrange(func(next *view) error {
		for _, matches := range []func(*mount) bool{
			func(mt *mount) bool { return mt.Location == name || mt.Location == withoutSecrets(name) },
			func(mt *mount) bool { return mt.IsCalled(name) || mt.path != "" && mt.path == path },
		} {
			for i, mt := range slices.Backward(next.mounts) {
				if matches(mt) {
					next.mounts = slices.Delete(next.mounts, i, i+1)
					return nil
				}
			}
		}
		return fmt.Errorf("unmount %q: no such mount: %w", withoutSecrets(name), fs.ErrNotExist)
	})
}

func (m *Manager) mount(location string, from origin, opts []MountOption, open func(mountOptions) (formats.Container, error)) error {
	o := mountOptions{container: container.Options{Limits: m.options.Limits, CacheDir: m.options.CacheDir}}
	for _, apply := range opts {
		apply(&o)
	}
	fail := func(err error) error { return fmt.Errorf("mount: %s: %w", location, err) }
	prefix := formats.Clean(o.prefix)
	if !fs.ValidPath(prefix) {
		return fail(fmt.Errorf("the prefix %q leads out of the root", o.prefix))
	}
	c, err := open(o)
	if err != nil {
		return fmt.Errorf("mount: %w", err)
	}
	mt := &mount{Mount: resolve.NewMount(location, c), origin: from, options: o.container}
	if prefix != "." {
		mt.Prefix = prefix
	}
	if o.name != "" {
		mt.Name = o.name
	}
	err = m.rearrange(func(next *view) error {
		if err := next.CheckPatch(mt.Mount); err != nil {
			return err
		}
		next.mounts = append(next.mounts, m.mounts.track(mt))
		return nil
	})
	if err != nil {
		_ = mt.close() // the first error is the one to tell
		return fail(err)
	}
	for _, warning := range formats.Describe(c).Warnings {
		m.logger().Warn("a mount has a fault", "mount", location, "error", warning)
	}
	return nil
}

// mount is an open container. Views and streams keep it open.
type mount struct {
	*resolve.Mount
	origin
	options container.Options
	users   users
	touched touches
	rescans sync.Map // by sighting

	closing sync.Once
	forget  func()
}

// origin is where a mount's changes can be seen.
type origin struct {
	path  string // absolute, if it is on the disk
	files fs.FS  // its files as they are now, if it may be a folder
}

func (mt *mount) release() {
	if mt.users.release() {
		_ = mt.close() // nothing was written, and no one is left to tell
	}
}

func (mt *mount) close() (err error) {
	mt.closing.Do(func() {
		if err = mt.Container.Close(); mt.forget != nil {
			mt.forget()
		}
	})
	return err
}

// stream opens one of mt's entries, and keeps mt open until that is closed.
func (mt *mount) stream(f *resolve.Found) (io.ReadSeekCloser, error) {
	if !mt.users.acquire() {
		return nil, errUnmounted
	}
	file, err := f.Open()
	if err != nil {
		mt.release()
		return nil, err
	}
	return &stream{ReadSeeker: file, close: sync.OnceValue(func() error {
		defer mt.release()
		return file.Close()
	})}, nil
}

// read returns one of mt's entries, unless mt has been closed.
func (mt *mount) read(f *resolve.Found) ([]byte, error) {
	if !mt.users.acquire() {
		return nil, errUnmounted
	}
	defer mt.release()
	return f.Read(nil)
}

var errUnmounted = fmt.Errorf("its mount is gone: %w", fs.ErrClosed)

type stream struct {
	io.ReadSeeker
	close func() error
}

func (s *stream) Close() error { return s.close() }

// mounts knows every open mount, including those that only a stream still uses.
type mounts struct {
	mu   sync.Mutex // orders changes of view
	open sync.Map   // of *mount
}

func (ms *mounts) track(mt *mount) *mount {
	ms.open.Store(mt, nil)
	mt.forget = func() { ms.open.Delete(mt) }
	return mt
}

func (ms *mounts) closeAll() (err error) {
	for mt := range ms.open.Range {
		err = errors.Join(err, mt.(*mount).close())
	}
	return err
}
