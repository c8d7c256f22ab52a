package fres

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/bpkg"
	"github.com/satchel/satchel/internal/vfs"
)

// Library is a descriptor joined to its data file, and a [formats.Container].
type Library struct {
	Name       string // the descriptor's path
	Descriptor *Descriptor
	DataFile   string // the data file's path, as it is spelled on disk if it exists
	// Fault says why the data file cannot be used. The resources are then
	// still found, and reading one gives this error.
	Fault error

	files     *vfs.Index
	resources []Resource
	byKey     func() map[string][]int

	batch    *batch     // of a Batch
	pack     *bpkg.Pack // of a Pack, which answers for itself
	packFile io.Closer
}

// Open mounts a .fres file in fsys, or the one that describes a .cpkg file there.
func Open(fsys fs.FS, name string, limits formats.Limits) (*Library, error) {
	files := vfs.NewIndex(fsys, limits, false)
	load := Load
	if strings.EqualFold(path.Ext(name), ".cpkg") {
		load = loadBeside
	}
	l, err := load(files, name, limits)
	if err != nil {
		return nil, err
	}
	if l.Fault != nil {
		return nil, l.Fault
	}
	return l, nil
}

// Load is [Open] for one .fres file among many: a missing or damaged data file
// is the library's Fault, and not an error.
func Load(fsys fs.FS, name string, limits formats.Limits) (*Library, error) {
	l := &Library{Name: name, files: vfs.NewIndex(fsys, limits, false)}
	data, err := l.files.ReadFile(name)
	if err != nil {
		return nil, err
	}
	if l.Descriptor, err = Parse(data, limits); err != nil {
		return nil, vfs.Faultf("%s: %w", name, err)
	}
	if err = l.locate(); err == nil {
		err = l.crossBridge()
	}
	if err == nil {
		switch l.Descriptor.DataFileType {
		case Batch:
			l.batch, err = newBatch(l)
		case Pack:
			err = l.openPack()
		}
	}
	if err != nil {
		if l.Fault = l.blame(err); !vfs.Lasting(err) {
			return nil, l.Fault
		}
	}
	if l.resources = l.Descriptor.Resources; l.resources == nil {
		l.resources = []Resource{{ResourceKey: path.Base(l.DataFile)}}
	}
	l.byKey = sync.OnceValue(l.index)
	return l, nil
}

// blame names both files in an error.
func (l *Library) blame(err error) error {
	return fmt.Errorf("%s: data file %s: %w", l.Name, l.DataFile, err)
}

func (l *Library) index() map[string][]int {
	byKey, all := make(map[string][]int, len(l.resources)), make([]int, len(l.resources))
	for i := range l.resources {
		if r := &l.resources[i]; r.ResourceType != formats.Ignored {
			key := formats.Fold(r.key())
			if all[i] = i; byKey[key] == nil {
				byKey[key] = all[i : i+1 : i+1] // most keys have one variant
			} else {
				byKey[key] = append(byKey[key], i)
			}
		}
	}
	return byKey
}

// Declared returns the resources as the descriptor has them, without their sizes.
func (l *Library) Declared() []formats.Entry {
	var entries []formats.Entry
	for i := range l.resources {
		if l.resources[i].ResourceType != formats.Ignored {
			entries = append(entries, l.declared(i))
		}
	}
	return entries
}

func (l *Library) declared(i int) formats.Entry {
	var file string
	if l.Descriptor.DataFileType == Single {
		file = l.DataFile
	}
	e := l.resources[i].entry(file)
	e.Handle = int64(i)
	return e
}

// Lookup returns every variant of a key, in any spelling.
func (l *Library) Lookup(key string) ([]formats.Entry, error) {
	if l.pack != nil {
		return l.pack.Lookup(key)
	}
	var entries []formats.Entry
	for _, i := range l.byKey()[formats.Fold(key)] {
		entries = append(entries, l.declared(i))
	}
	return l.sized(entries)
}

// Entries returns every resource.
func (l *Library) Entries() ([]formats.Entry, error) {
	if l.pack != nil {
		return l.pack.Entries()
	}
	return l.sized(l.Declared())
}

// sized fills in sizes. It leaves a lasting fault for the read to report.
func (l *Library) sized(entries []formats.Entry) ([]formats.Entry, error) {
	for i := 0; i < len(entries) && l.Fault == nil; i++ {
		var err error
		if e := &entries[i]; l.batch != nil {
			e.Size, err = l.batch.size(&l.resources[e.Handle])
		} else {
			e.Size, err = l.fileSize()
		}
		if err != nil && !vfs.Lasting(err) {
			return nil, l.blame(err)
		}
	}
	return entries, nil
}

func (l *Library) fileSize() (int64, error) {
	info, err := l.files.Stat(l.DataFile)
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

// Open streams a resource.
func (l *Library) Open(e *formats.Entry) (io.ReadSeekCloser, error) {
	switch {
	case l.Fault != nil:
		return nil, l.Fault
	case l.pack != nil:
		return l.pack.Open(e)
	case l.batch == nil:
		return l.files.Stream(l.DataFile)
	}
	data, err := l.batch.read(&l.resources[e.Handle])
	if err != nil {
		return nil, l.blame(err)
	}
	return vfs.Bytes(data), nil
}

// ReadEntry returns a resource's bytes, in buf's memory if that is large enough.
func (l *Library) ReadEntry(e *formats.Entry, buf []byte) ([]byte, error) {
	if l.pack != nil {
		return l.pack.ReadEntry(e, buf)
	}
	return formats.Read(struct{ formats.Container }{l}, e, buf, l.files.Limits)
}

// About returns the package's name, if it has one.
func (l *Library) About() formats.About {
	if l.pack != nil {
		return l.pack.About()
	}
	return formats.About{Name: l.Descriptor.SatchelName}
}

// Verify reports a data file that does not have the declared size and hash. A
// single file loads regardless, since both go stale whenever an artist saves it.
func (l *Library) Verify() []error {
	if l.Fault != nil {
		return []error{l.Fault}
	}
	var faults []error
	if l.pack != nil {
		faults = l.verifyPack()
	} else if err := l.checkFile(); err != nil {
		faults = []error{l.blame(err)}
	}
	return faults
}

// Close closes a pack's file, and frees a batch's inflated data.
func (l *Library) Close() error {
	if l.batch != nil {
		l.batch.release()
	}
	if l.packFile != nil {
		return l.packFile.Close()
	}
	return nil
}

// loadBeside finds a batch's descriptor: the one with its name, else any in its folder.
func loadBeside(fsys fs.FS, batch string, limits formats.Limits) (*Library, error) {
	files := vfs.NewIndex(fsys, limits, false)
	dir, err := files.Dir(path.Dir(batch))
	if err != nil {
		return nil, err
	}
	if batch, err = files.Find(batch); err != nil {
		return nil, err
	}
	names := slices.DeleteFunc(slices.Sorted(slices.Values(dir.Files)), func(name string) bool { return !IsDescriptor(name) })
	twin, hasTwin := dir.Find(withExt(path.Base(batch), ".fres"))
	if hasTwin {
		names = slices.Insert(names, 0, twin)
	}
	for _, name := range names {
		l, err := Load(files, dir.Join(name), limits)
		switch {
		case err != nil && (name == twin || !vfs.Lasting(err)):
			return nil, err
		case err != nil:
			continue
		case l.DataFile == batch || name == twin && l.Fault != nil:
			return l, nil
		}
		if err := l.Close(); err != nil {
			return nil, err
		}
	}
	return nil, errors.New("no descriptor lists its contents; put " + withExt(path.Base(batch), ".fres") + " beside it")
}

// IsDescriptor reports whether a file's name ends in ".fres", in any letter case.
func IsDescriptor(name string) bool {
	const ext = ".fres"
	return len(name) >= len(ext) && strings.EqualFold(name[len(name)-len(ext):], ext)
}

func withExt(name, ext string) string { return strings.TrimSuffix(name, path.Ext(name)) + ext }
