//go:build !js

package loader

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/container"
	"github.com/satchel/satchel/internal/watch"
	"github.com/satchel/satchel/resolve"
)

// Watch reloads assets as their files change, until Close, in every folder and
// container file that Mount has been or will be given. The game must call Update.
func (m *Manager) Watch() error {
	rl := &m.reloader
	rl.watchMu.Lock()
	defer rl.watchMu.Unlock()
	if rl.rewatch != nil {
		return nil
	}
	w, err := watch.New()
	if err != nil {
		return fmt.Errorf("watch: %w", err)
	}
	rewatch := func() error { return w.Set(m.view.Load().roots()) }
	warn := func(err error) { m.logger().Warn("some changes to files will be missed", "error", err) }
	if !m.spawn(func() { w.Run(m.ctx, m.filesChanged, warn) }) {
		w.Run(m.ctx, m.filesChanged, warn) // only closes it
		return ErrClosed
	}
	rl.rewatch = func() {
		if err := rewatch(); err != nil {
			warn(err)
		}
	}
	rl.watching.Store(true)
	m.collector.wanted.Store(true)
	if err := rewatch(); err != nil {
		return err
	}
	m.touch(watch.Change{Lost: true}, false) // whatever changed before now
	m.expectUpdate(5 * time.Second)
	return nil
}

// watchMounts follows a change of mounts.
func (m *Manager) watchMounts() {
	m.reloader.watchMu.Lock()
	defer m.reloader.watchMu.Unlock()
	if m.reloader.rewatch != nil {
		m.reloader.rewatch()
	}
}

// expectUpdate logs a warning, once, if the game has still never called Update after a while.
func (m *Manager) expectUpdate(within time.Duration) {
	if m.reloader.updated.Load() {
		return
	}
	m.spawn(func() {
		select {
		case <-m.ctx.Done():
		case <-time.After(within):
			if !m.reloader.updated.Swap(true) {
				m.logger().Warn("files are being watched, but no change reaches the game until it calls the Manager's Update each tick")
			}
		}
	})
}

func (v *view) roots() (roots []watch.Root) {
	for _, mt := range v.mounts {
		for _, root := range mt.watched() {
			roots = append(roots, watch.Root{Path: root, FollowLinks: mt.options.FollowLinks})
		}
	}
	return roots
}

// watched returns the mount's own path, and those of any files beside it that it reads.
func (mt *mount) watched() []string {
	if mt.path == "" {
		return nil
	}
	paths := []string{mt.path}
	if info, err := os.Stat(mt.path); err == nil && info.IsDir() {
		return paths
	}
	dir := filepath.Dir(mt.path)
	switch stem := strings.TrimSuffix(mt.path, filepath.Ext(mt.path)); strings.ToLower(filepath.Ext(mt.path)) {
	case ".cpkg":
		paths = append(paths, stem+".fres")
	case ".fres", ".wwproj":
		paths = append(paths, dir)
	}
	if target, err := filepath.EvalSymlinks(mt.path); err == nil && target != mt.path {
		paths = append(paths, target)
	}
	return paths
}

func (m *Manager) filesChanged(c watch.Change) {
	m.touch(c, true)
	m.expectUpdate(500 * time.Millisecond)
}

// touch moves on to a view that has seen c. It refreshes a folder, and if reopen is set opens any other container again.
func (m *Manager) touch(c watch.Change, reopen bool) {
	faults := map[string]error{}
	_ = m.advance(false, func(next *view) error { // fails only once closed
		for i, mt := range next.mounts {
			paths, whole := mt.changedPaths(c)
			if len(paths) == 0 {
				continue
			}
			var err error
			if folder, ok := mt.Container.(formats.Refresher); ok && isFolder(mt.path) && (!reopen || !slices.Contains(paths, ".")) {
				err = folder.Refresh(paths)
			} else if reopen {
				next.mounts[i], err = m.reopen(mt, next.Over(next.Mounts[:i]))
				next.Mounts = slices.Clone(next.Mounts)
				next.Mounts[i] = next.mounts[i].Mount
			}
			if whole {
				paths = []string{"."}
			}
			mt.touched.note(paths, next.number)
			if err != nil {
				faults[mt.Location] = err
			}
		}
		return nil
	})
	for location, err := range faults {
		m.reloader.fault(Reload{Key: location, Err: fmt.Errorf("mount: %w", err)})
	}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// changedPaths returns c's slash paths inside mt. whole says that entries may
// have changed whose files have other names.
func (mt *mount) changedPaths(c watch.Change) (paths []string, whole bool) {
	for _, root := range mt.watched() {
		if c.Lost {
			return []string{"."}, true
		}
		for _, changed := range c.Paths {
			if inside, ok := watch.Inside(root, changed); ok {
				ext := strings.ToLower(path.Ext(inside))
				paths, whole = append(paths, inside), whole || ext == ".cpkg" || ext == ".bpkg" || ext == ".fres"
			}
		}
		whole = whole || slices.ContainsFunc(c.Folders, func(folder string) bool {
			_, ok := watch.Inside(root, folder)
			return ok
		})
	}
	return paths, whole
}

// reopen returns a mount of what is now at mt's path, or mt if that is broken.
func (m *Manager) reopen(mt *mount, beneath *resolve.Namespace) (*mount, error) {
	c, err := container.Open(mt.path, mt.options)
	if err != nil {
		return mt, err
	}
	place := *mt.Mount
	place.Container = c
	if err := beneath.CheckPatch(&place); err != nil {
		_ = c.Close() // the first error is the one to tell
		return mt, fmt.Errorf("%s: %w", mt.Location, err)
	}
	return m.mounts.track(&mount{Mount: &place, origin: mt.origin, options: mt.options}), nil
}
