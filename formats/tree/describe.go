package tree

import (
	"cmp"
	"errors"
	"io/fs"
	"path"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/fres"
	"github.com/satchel/satchel/internal/vfs"
)

// file is a name in a folder.
type file struct {
	dir  *vfs.Dir
	base string
}

func (f file) path() string { return f.dir.Join(f.base) }

// named returns what a file's name says of it.
func (f file) named() formats.Entry { return named(formats.Clean(f.path())) }

func named(name string) formats.Entry {
	e := formats.Entry{Path: name, Type: formats.TypeOf(name)}
	if e.Key, e.Platform, e.Locale = formats.SplitVariant(name); isSidecar(name) {
		e.Type = formats.Ignored
	}
	return e
}

// describe completes a file's entry. After a lasting fault the entry still
// exists, and reading it gives the fault, so that no other asset suffers.
func (t *Tree) describe(s *survey, f file, e *formats.Entry) error {
	name := f.path()
	fault := s.broken[name]
	if e.Type == formats.Ignored {
		if fault == nil || !fres.IsDescriptor(name) {
			return nil
		}
		e.Type = formats.Data // it stands for the resources that are lost
	}
	info, err := t.files.Stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		e.Type = formats.Ignored // removed since its folder was read
		return nil
	}
	if err == nil {
		e.Size = info.Size()
		s.importAsDeclared(name, e)
		err = t.decorate(s, f, e)
	}
	if err != nil && !vfs.Lasting(err) {
		return err
	}
	e.Handle = t.sources.handle(source{file: name}, cmp.Or(fault, err))
	return nil
}

// importAsDeclared gives a file's entry the settings of the one resource that describes it.
func (s *survey) importAsDeclared(name string, e *formats.Entry) {
	declared := s.described[name]
	for i := range declared {
		if declared[i].Key == e.Key {
			e.Type = formats.Ignored // the resource takes its place
			return
		}
	}
	if len(declared) == 1 {
		r := &declared[0]
		e.Type, e.Flags, e.Dependencies, e.Tags, e.MIME = r.Type, r.Flags, r.Dependencies, r.Tags, r.MIME
	}
}

// decorate adds what a file's sidecars and Options.Annotate say.
func (t *Tree) decorate(s *survey, f file, e *formats.Entry) error {
	m, err := s.ofFile(f)
	if err != nil {
		return err
	}
	if e.Cooked {
		m.flags = "" // too late for them
	}
	m = m.with(metadata{e.Tags, e.Flags, e.MIME})
	e.Tags, e.Flags, e.MIME = m.tags, m.flags, m.mime
	if t.annotate == nil {
		return nil
	}
	return t.annotate(f.path(), e)
}

// resources completes the entries that d's library gave.
func (t *Tree) resources(s *survey, d *descriptor, entries []formats.Entry) ([]formats.Entry, error) {
	l := d.library
	for i := range entries {
		e, err := &entries[i], d.fault()
		var dir *vfs.Dir
		if err == nil {
			dir, err = t.files.Dir(path.Dir(l.DataFile))
		}
		if hash := e.Hash; err == nil {
			err = t.decorate(s, file{dir, path.Base(l.DataFile)}, e)
			if l.Descriptor.DataFileType != fres.Single {
				e.Hash = hash // an annotated one is the whole batch's
			}
		}
		if err != nil && !vfs.Lasting(err) {
			return nil, err
		}
		e.Handle = t.sources.handle(source{library: l, handle: e.Handle}, err)
	}
	return entries, nil
}
