package loader

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/resolve"
)

// attempt calls do in the current view, and again if it misses a file that has
// appeared since the mounts were read.
func attempt[T any](q *request, do func(scope) (T, error)) (T, error) {
	once := func() (none T, err error) {
		s, err := q.begin()
		if err != nil {
			return none, err
		}
		defer s.release()
		return do(s)
	}
	v, err := once()
	if missing, ok := errors.AsType[*resolve.NotFoundError](err); ok && q.m.lookAgain(missing.Tried) {
		q.results = nil // forgets its failures
		return once()
	}
	return v, err
}

// lookAgain reports whether one of keys may exist by now.
func (m *Manager) lookAgain(keys []string) bool {
	mounts := m.view.Load().mounts
	if len(mounts) == 0 && m.mountDefault != nil {
		return m.mountDefault()
	}
	return slices.ContainsFunc(mounts, func(mt *mount) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return m.rescanFor(mt, key) })
	})
}

// sighting is a version of a file for which a folder was read again.
type sighting struct {
	name          string
	size, written int64
}

// rescanFor reads a folder again if it has a file whose name is exactly key, and reports whether it has.
// A file that is no asset causes that only once.
func (m *Manager) rescanFor(mt *mount, key string) bool {
	folder, ok := mt.Container.(formats.Refresher)
	if !ok || mt.files == nil {
		return false
	}
	name := formats.Clean(key)
	if mt.Prefix != "" {
		name, ok = strings.CutPrefix(name, mt.Prefix+"/")
	}
	if !ok || !fs.ValidPath(name) {
		return false
	}
	info, err := fs.Lstat(mt.files, name)
	if err != nil || info.IsDir() {
		return false
	}
	seen := sighting{name, info.Size(), info.ModTime().UnixNano()}
	rescan, _ := mt.rescans.LoadOrStore(seen, sync.OnceValue(func() error {
		return m.advance(false, func(next *view) error {
			if !slices.Contains(next.mounts, mt) {
				return nil // it may be closed
			}
			return folder.Refresh([]string{name})
		})
	}))
	if rescan.(func() error)() != nil {
		mt.rescans.Delete(seen)
	}
	return true
}
