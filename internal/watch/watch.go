// Package watch reports changes to folders, at any depth, and to single files,
// once for each burst of them.
package watch

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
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

// absentPoll is how often a root that is gone is looked for.
const absentPoll = 50 * time.Millisecond

// Change lists what was written, created or removed.
type Change struct {
	Paths   []string // absolute
	Folders []string // those of Paths that are or were folders: anything inside may have changed
	Lost    bool     // the system dropped events: anything at all may have changed
}

// Watcher is safe for concurrent use.
type Watcher struct {
	events *fsnotify.Watcher
	inbox  *inbox

	mu      sync.Mutex
	roots   map[string]bool // true if links to folders are watched too
	absent  map[string]bool // roots that were not there when last looked for
	folders map[string]bool // being watched
}

// New returns a Watcher of nothing. The caller must Run it.
func New() (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	return &Watcher{events: events, inbox: newInbox(events.Events, events.Errors), absent: map[string]bool{}, folders: map[string]bool{}}, nil
}

// Root is the absolute path of a file, or of a folder with all that is inside it.
type Root struct {
	Path        string
	FollowLinks bool
}

// Set replaces what is watched.
func (w *Watcher) Set(roots []Root) (err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	before := w.roots
	w.roots = map[string]bool{}
	for _, root := range roots {
		w.roots[root.Path] = w.roots[root.Path] || root.FollowLinks
	}
	for root, follow := range w.roots {
		if was, ok := before[root]; !ok || was != follow {
			err = errors.Join(err, w.addRoot(root))
		}
	}
	for folder := range w.folders {
		if watched, _ := w.covers(folder); !watched && len(w.rootsIn(folder)) == 0 {
			w.remove(folder)
		}
	}
	return err
}

// Inside returns path as a slash path from root, if it is root or inside it.
func Inside(root, path string) (relative string, ok bool) {
	if path == root {
		return ".", true
	}
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(root, string(filepath.Separator)))
	if !ok || rest == "" || rest[0] != filepath.Separator {
		return "", false
	}
	return filepath.ToSlash(rest[1:]), true
}

// covers reports whether path is a root or inside one, and whether links are followed there.
func (w *Watcher) covers(path string) (watched, follow bool) {
	for root, follows := range w.roots {
		if _, inside := Inside(root, path); inside {
			watched, follow = true, follow || follows
		}
	}
	return watched, follow
}

// rootsIn returns the roots that are folder or inside it.
func (w *Watcher) rootsIn(folder string) (roots []string) {
	for root := range w.roots {
		if _, inside := Inside(folder, root); inside {
			roots = append(roots, root)
		}
	}
	return roots
}

// addRoot watches the folder around root too, since editors and packers save by renaming.
func (w *Watcher) addRoot(root string) error {
	err := w.add(filepath.Dir(root))
	info, gone := os.Stat(root)
	if w.absent[root] = gone != nil; gone == nil && info.IsDir() {
		return w.addTree(root, nil) // without the one around it, only a swap of the whole folder is missed
	}
	return err
}

// findAbsent looks for the roots that were gone. No event tells of their return
// if the folder around them went too.
func (w *Watcher) findAbsent(b *burst) (err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for root := range w.roots {
		if w.absent[root] {
			if fault := w.addRoot(root); !w.absent[root] {
				b.add(root, true)
				err = errors.Join(err, fault)
			}
		}
	}
	return err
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
	_, follow := w.covers(folder)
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
	defer w.inbox.reader.Wait()
	defer w.events.Close()
	var b burst
	settled := time.NewTimer(time.Hour)
	settled.Stop()
	poll := time.Tick(absentPoll)
	for {
		var err error
		before := b.events
		select {
		case <-ctx.Done():
			return
		case <-settled.C:
			changed(b.Change)
			b = burst{}
		case <-poll:
			err = w.findAbsent(&b)
		case <-w.inbox.filled:
			for _, n := range w.inbox.take() {
				err = cmp.Or(w.track(n, &b), err)
			}
		}
		if err != nil {
			failed(err)
		}
		if b.events > before {
			settled.Reset(b.quiet())
		}
	}
}

// burst is a Change that is still growing.
type burst struct {
	Change
	seen   map[string]bool
	events int
	newest time.Time // when it last gained a path
}

func (b *burst) add(path string, isFolder bool) {
	if b.events++; isFolder {
		b.Folders = append(b.Folders, path)
	}
	if b.seen == nil {
		b.seen = map[string]bool{}
	}
	if !b.seen[path] {
		b.seen[path], b.Paths, b.newest = true, append(b.Paths, path), time.Now()
	}
}

// quiet returns how long to wait for more.
func (b *burst) quiet() time.Duration {
	return min(shortestQuiet+time.Duration(len(b.Paths))*quietPerFile, longestQuiet, longestWithoutNewFile-time.Since(b.newest))
}

// track follows folders as they come and go, and adds to b what is to be passed on.
func (w *Watcher) track(n notice, b *burst) (err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if errors.Is(n.err, fsnotify.ErrEventOverflow) {
		b.Lost, b.events, b.newest = true, b.events+1, time.Now()
		for root := range w.roots { // to find the folders whose creation went unseen
			err = errors.Join(err, w.addRoot(root))
		}
		return err
	}
	if n.err != nil || filepath.Base(n.Name) == ".git" {
		return n.err
	}
	wasFolder := w.folders[n.Name] && n.Has(fsnotify.Remove|fsnotify.Rename)
	if wasFolder {
		for folder := range w.folders {
			if _, inside := Inside(n.Name, folder); inside {
				w.remove(folder)
			}
		}
	}
	watched, follow := w.covers(n.Name)
	if n.Has(fsnotify.Create | fsnotify.Remove | fsnotify.Rename) {
		for _, root := range w.rootsIn(n.Name) {
			err = errors.Join(err, w.addRoot(root))
			b.add(root, true)
		}
		if info, gone := os.Lstat(n.Name); watched && gone == nil && (info.IsDir() || follow && info.Mode().Type() == fs.ModeSymlink) {
			b.add(n.Name, true)
			return errors.Join(err, w.addTree(n.Name, nil))
		}
	}
	// Windows reports a write to a folder for each change inside it.
	if watched && !w.folders[n.Name] {
		b.add(n.Name, wasFolder)
	}
	return err
}
