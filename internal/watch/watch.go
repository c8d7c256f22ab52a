// Package watch reports changes to folders, at any depth, and to single files,
// once for each burst of them.
package watch

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// A burst ends after a quiet spell, which grows with the burst so that a
// branch switch is one change and a single save is seen soon.
const (
	shortestQuiet = 15 * time.Millisecond
	quietPerFile  = 2 * time.Millisecond
	longestQuiet  = 250 * time.Millisecond
	// A file that is written to without end must not hold the others back.
	longestWithoutNewFile = 500 * time.Millisecond
)

// Change lists what was written, created or removed.
type Change struct {
	Paths   []string // absolute
	Folders []string // those of Paths that are or were folders: anything inside may have changed
	Lost    bool     // the system dropped events: anything at all may have changed
}

// Watcher is safe for concurrent use.
type Watcher struct {
	events *fsnotify.Watcher

	mu      sync.Mutex
	roots   map[string]bool // true for a folder
	follow  map[string]bool // roots whose links to folders are watched too
	folders map[string]bool // being watched
}

// New returns a Watcher of nothing. The caller must Run it.
func New() (*Watcher, error) {
	events, err := fsnotify.NewBufferedWatcher(4096)
	if err != nil {
		return nil, err
	}
	return &Watcher{events: events, roots: map[string]bool{}, follow: map[string]bool{}, folders: map[string]bool{}}, nil
}

// Root is an absolute path to watch.
type Root struct {
	Path        string
	Deep        bool // watch its subfolders too
	FollowLinks bool
}

// Set replaces what is watched. The folder around each root is watched too,
// since editors and packers save by renaming.
func (w *Watcher) Set(roots []Root) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	before := w.roots
	w.roots, w.follow = map[string]bool{}, map[string]bool{}
	for _, root := range roots {
		w.roots[root.Path] = w.roots[root.Path] || root.Deep
		w.follow[root.Path] = w.follow[root.Path] || root.FollowLinks
	}
	var errs []error
	for path, deep := range w.roots {
		if was, ok := before[path]; !ok || was != deep {
			if deep {
				_ = w.add(filepath.Dir(path)) // only to see the whole folder replaced
				errs = append(errs, w.addTree(path, nil))
			} else {
				errs = append(errs, w.add(filepath.Dir(path)))
			}
		}
	}
	for folder := range w.folders {
		isParent := func(root string) bool { return filepath.Dir(root) == folder }
		if w.rootOf(folder) == "" && !slices.ContainsFunc(slices.Collect(maps.Keys(w.roots)), isParent) {
			w.remove(folder)
		}
	}
	return errors.Join(errs...)
}

// Inside returns path as a slash path from root, if it is root or inside it.
func Inside(root, path string) (relative string, ok bool) {
	if path == root {
		return ".", true
	}
	relative, ok = strings.CutPrefix(path, strings.TrimSuffix(root, string(filepath.Separator))+string(filepath.Separator))
	return filepath.ToSlash(relative), ok
}

// rootOf returns a deep root that holds path, or "".
func (w *Watcher) rootOf(path string) string {
	for root, deep := range w.roots {
		if _, inside := Inside(root, path); inside && deep {
			return root
		}
	}
	return ""
}

func (w *Watcher) add(folder string) error {
	err := w.events.Add(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // gone again, which its parent reports
	}
	if err != nil {
		return &fs.PathError{Op: "watch", Path: folder, Err: err}
	}
	w.folders[folder] = true
	return nil
}

func (w *Watcher) remove(folder string) {
	delete(w.folders, folder)
	_ = w.events.Remove(folder) // fails if the system has dropped it already
}

// addTree watches a folder and those inside it. above are the folders that led here.
func (w *Watcher) addTree(folder string, above []fs.FileInfo) error {
	info, err := os.Stat(folder)
	if err != nil || !info.IsDir() || slices.ContainsFunc(above, func(a fs.FileInfo) bool { return os.SameFile(a, info) }) {
		return nil //nolint:nilerr // gone again, no folder, or a link back up
	}
	if err := w.add(folder); err != nil {
		if errors.Is(err, fs.ErrPermission) && len(above) > 0 {
			return nil // nothing loads from it either
		}
		return err
	}
	follow := w.follow[w.rootOf(folder)]
	entries, _ := os.ReadDir(folder) // what can be listed is watched
	for _, e := range entries {
		if e.IsDir() && e.Name() != ".git" || follow && e.Type() == fs.ModeSymlink {
			if err := w.addTree(filepath.Join(folder, e.Name()), append(above, info)); err != nil {
				return err
			}
		}
	}
	return nil
}

// Run reports changes and faults until ctx is done, then closes the Watcher.
func (w *Watcher) Run(ctx context.Context, changed func(Change), failed func(error)) {
	defer w.events.Close()
	var (
		burst   Change
		seen    = map[string]bool{}
		newest  time.Time // when the burst last gained a path
		settled = time.NewTimer(time.Hour)
	)
	settled.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-settled.C:
			changed(burst)
			burst, seen = Change{}, map[string]bool{}
			continue
		case err := <-w.events.Errors:
			if !errors.Is(err, fsnotify.ErrEventOverflow) {
				failed(err)
				continue
			}
			burst.Lost, newest = true, time.Now()
			if err := w.rescan(); err != nil {
				failed(err)
			}
		case e := <-w.events.Events:
			wanted, isFolder, err := w.track(e)
			if err != nil {
				failed(err)
			}
			if !wanted {
				continue
			}
			if isFolder {
				burst.Folders = append(burst.Folders, e.Name)
			}
			if !seen[e.Name] {
				seen[e.Name], burst.Paths, newest = true, append(burst.Paths, e.Name), time.Now()
			}
		}
		quiet := min(shortestQuiet+time.Duration(len(seen))*quietPerFile, longestQuiet)
		settled.Reset(min(quiet, longestWithoutNewFile-time.Since(newest)))
	}
}

// track follows folders as they come and go, and reports whether an event is one to pass on.
func (w *Watcher) track(e fsnotify.Event) (wanted, isFolder bool, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, isRoot := w.roots[e.Name]
	root := w.rootOf(e.Name)
	if !isRoot && root == "" || filepath.Base(e.Name) == ".git" {
		return false, false, nil
	}
	if w.folders[e.Name] && e.Has(fsnotify.Remove|fsnotify.Rename) {
		isFolder = true
		for folder := range w.folders {
			if _, inside := Inside(e.Name, folder); inside {
				w.remove(folder)
			}
		}
	}
	if root != "" && (e.Has(fsnotify.Create) || isFolder) {
		if info, statErr := os.Lstat(e.Name); statErr == nil && (info.IsDir() || info.Mode().Type() == fs.ModeSymlink && (isRoot || w.follow[root])) {
			return true, true, w.addTree(e.Name, nil)
		}
	}
	// Windows reports a write to a folder for each change inside it.
	return isFolder || !w.folders[e.Name], isFolder, nil
}

// rescan finds the folders whose creation went unseen.
func (w *Watcher) rescan() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	var errs []error
	for root, deep := range w.roots {
		if deep {
			errs = append(errs, w.addTree(root, nil))
		}
	}
	return errors.Join(errs...)
}
