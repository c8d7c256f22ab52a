// Package tree makes a container of ordinary files: a folder, an [fs.FS] or an
// archive. Sidecar files hold what a file's name cannot, and [Layout] is the way back.
package tree

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/fres"
	"github.com/satchel/satchel/internal/parallel"
	"github.com/satchel/satchel/internal/sorting"
	"github.com/satchel/satchel/internal/vfs"
)

// Options adjust a tree. The zero value is right for most.
type Options struct {
	Limits      formats.Limits
	FollowLinks bool // follow symbolic links that lead outside the tree
	// Annotate, if not nil, adds what else is known of the named file to its entry.
	Annotate func(name string, e *formats.Entry) error
}

// Tree is a [formats.Container] of files.
type Tree struct {
	files    *vfs.Index
	annotate func(string, *formats.Entry) error
	survey   atomic.Pointer[survey]
	sources  sources

	mu      sync.Mutex      // held by Refresh and Close
	pending []string        // changes that a failed Refresh has not taken in
	retired []*fres.Library // replaced packs, from which something may still stream
}

// Open reads the names in fsys and its descriptors, since those may declare any
// key. Files' sizes and other sidecars are read when a key is looked up.
func Open(fsys fs.FS, o Options) (*Tree, error) {
	t := &Tree{files: vfs.NewIndex(fsys, o.Limits, o.FollowLinks), annotate: o.Annotate}
	s, err := newSurvey(t.files, &survey{}, nil)
	if err != nil {
		return nil, err
	}
	t.survey.Store(s)
	return t, nil
}

// Lookup returns every variant of a key, in any spelling.
func (t *Tree) Lookup(key string) ([]formats.Entry, error) {
	s, key := t.survey.Load(), formats.Clean(key)
	folded := formats.Fold(key)
	var entries []formats.Entry
	for _, d := range s.declaring(folded) {
		declared, err := d.library.Lookup(key)
		if err == nil {
			declared, err = t.resources(s, d, declared)
		}
		if err != nil {
			return nil, err
		}
		entries = append(entries, declared...)
	}
	dirs, dirErr := t.files.Dirs(path.Dir(key))
	if dirErr != nil && (len(entries) == 0 || !vfs.Lasting(dirErr)) {
		return nil, dirErr
	}
	candidates := slices.Clone(s.backslashed[folded])
	for _, dir := range dirs {
		names, _ := dir.Alike(path.Base(key))
		for _, base := range names {
			candidates = append(candidates, file{dir, base})
		}
	}
	var files []formats.Entry
	for _, f := range candidates {
		if e := f.named(); formats.Fold(e.Key) == folded {
			if err := t.describe(s, f, &e); err != nil {
				return nil, err
			}
			files = append(files, e)
		}
	}
	return settle(append(files, entries...)), nil
}

// Entries returns every file that is an asset, and every declared resource.
func (t *Tree) Entries() ([]formats.Entry, error) { return t.list(false) }

// Skim is Entries, but hands Options.Annotate each file's entry as Skimmed.
func (t *Tree) Skim() ([]formats.Entry, error) { return t.list(t.annotate != nil) }

func (t *Tree) list(skim bool) ([]formats.Entry, error) {
	s := t.survey.Load()
	dirs, _, err := t.files.Walk()
	if err != nil {
		return nil, err
	}
	var files []file
	sorting.Sort(dirs, func(a, b *vfs.Dir) int { return cmp.Compare(a.Path, b.Path) })
	for _, dir := range dirs {
		for _, base := range slices.Sorted(slices.Values(dir.Files)) {
			files = append(files, file{dir, base})
		}
	}
	entries := make([]formats.Entry, len(files))
	err = parallel.For(len(files), func(i int) error {
		entries[i] = files[i].named()
		entries[i].Skimmed = skim
		return t.describe(s, files[i], &entries[i])
	})
	if err != nil {
		return nil, err
	}
	for _, d := range s.descriptors {
		if d.library == nil {
			continue
		}
		declared, err := d.library.Entries()
		if err == nil {
			declared, err = t.resources(s, d, declared)
		}
		if err != nil {
			return nil, err
		}
		entries = append(entries, declared...)
	}
	return settle(entries), nil
}

// settle drops entries that are not assets, and of two for one variant the earlier.
func settle(entries []formats.Entry) []formats.Entry {
	last := make(map[string]int, len(entries))
	variant := func(e *formats.Entry) string {
		if e.Platform == 0 && e.Locale == "" {
			return e.Key
		}
		return e.Name() + "\x00"
	}
	for i := range entries {
		if entries[i].Type != formats.Ignored {
			last[variant(&entries[i])] = i + 1
		}
	}
	kept := entries[:0]
	for i := range entries {
		if last[variant(&entries[i])] == i+1 {
			kept = append(kept, entries[i])
		}
	}
	return kept
}

// Open streams an entry.
func (t *Tree) Open(e *formats.Entry) (io.ReadSeekCloser, error) {
	s, err := t.sources.get(e.Handle)
	switch {
	case err != nil:
		return nil, err
	case s.library != nil:
		return s.library.Open(s.inLibrary(*e))
	}
	return t.files.Stream(s.file)
}

// ReadEntry returns an entry's bytes, in buf's memory if that is large enough.
func (t *Tree) ReadEntry(e *formats.Entry, buf []byte) ([]byte, error) {
	if s, err := t.sources.get(e.Handle); err == nil && s.library != nil {
		return s.library.ReadEntry(s.inLibrary(*e), buf)
	}
	return formats.Read(struct{ formats.Container }{t}, e, buf, t.files.Limits)
}

// About warns of each folder and descriptor that cannot be used.
func (t *Tree) About() formats.About { return formats.About{Warnings: t.survey.Load().faults} }

// Verify returns the faults of folders and descriptors, stale sizes and hashes included.
func (t *Tree) Verify() []error {
	s := t.survey.Load()
	faults := slices.Clone(s.faults)
	for _, d := range s.descriptors {
		if d.fault() == nil {
			faults = append(faults, d.library.Verify()...)
		}
	}
	return faults
}

// Refresh takes note that the given paths were written, created or removed.
func (t *Tree) Refresh(paths []string) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.files.Forget()
	t.pending = append(t.pending, paths...)
	old := t.survey.Load()
	s, err := newSurvey(t.files, old, t.pending)
	if err != nil {
		return fmt.Errorf("read the folder again: %w", err)
	}
	t.pending = nil
	t.survey.Store(s)
	for _, l := range old.librariesNotIn(s) {
		if l.Descriptor.DataFileType == fres.Pack {
			t.retired = append(t.retired, l)
		} else {
			err = errors.Join(err, l.Close()) // it can still be read
		}
	}
	return err
}

// Close closes the packs that descriptors name.
func (t *Tree) Close() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return closeAll(append(t.survey.Load().librariesNotIn(&survey{}), t.retired...))
}

func closeAll(libraries []*fres.Library) (err error) {
	for _, l := range libraries {
		err = errors.Join(err, l.Close())
	}
	return err
}
