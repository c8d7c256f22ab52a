package wwproj

import (
	"bytes"
	"io"
	"io/fs"
	"path"
	"slices"

	"github.com/satchel/satchel/formats"
)

type mod struct {
	dir     fs.FS
	entries []formats.Entry
	files   []string
}

// Open reads a project as a mod whose replacement files lie in dir, the project's folder.
func Open(data []byte, dir fs.FS, limits formats.Limits) (formats.Container, error) {
	p, err := Parse(data, limits)
	if err != nil {
		return nil, err
	}
	m := &mod{dir: dir}
	for _, c := range p.Changes {
		name := "files/" + path.Base(formats.Clean(c.Associated))
		if info, err := fs.Stat(dir, name); err == nil && !info.IsDir() {
			m.entries = append(m.entries, formats.Entry{Key: c.Key(), Path: c.Key(), Type: formats.TypeOf(c.Key()), Size: info.Size(), Handle: int64(len(m.files))})
			m.files = append(m.files, name)
		}
	}
	return m, nil
}

func (m *mod) Entries() ([]formats.Entry, error) { return slices.Clone(m.entries), nil }

func (m *mod) Lookup(key string) ([]formats.Entry, error) {
	return slices.DeleteFunc(slices.Clone(m.entries), func(e formats.Entry) bool { return formats.Fold(e.Key) != formats.Fold(key) }), nil
}

func (m *mod) Open(e *formats.Entry) (io.ReadSeekCloser, error) {
	data, err := fs.ReadFile(m.dir, m.files[e.Handle])
	return struct {
		io.ReadSeeker
		io.Closer
	}{bytes.NewReader(data), m}, err
}

func (m *mod) Close() error { return nil }
