package wwproj

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/tree"
	"github.com/satchel/satchel/internal/vfs"
)

// Copy writes p at path as it was read, with the replacements that it has in the folder from.
//
// The copy is meant for the folder to, where it overwrites no file: if a replacement's name
// means another file there, it is named as [Write] would name it, and that is the only change.
func (p *Project) Copy(path string, from, to fs.FS, o formats.WriteOptions) error {
	source, target := vfs.NewIndex(from, o.Limits, false), vfs.NewIndex(to, o.Limits, false)
	copied := *p
	copied.Changes = slices.Clone(p.Changes)
	for i := range copied.Changes {
		c := &copied.Changes[i]
		name, err := replacement(source, c.Associated)
		if err != nil && vfs.Lasting(err) {
			continue // a tag, or a fault that Open reports
		}
		f := tree.File{Name: name}
		if err == nil {
			f.Data, err = source.ReadFile(name)
		}
		if err == nil {
			err = c.place(f, filepath.Dir(path), target)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", c.Key(), err)
		}
	}
	return os.WriteFile(path, copied.Bytes(), 0o666)
}

// place writes c's replacement into dir, unless target has it already.
func (c *Change) place(f tree.File, dir string, target *vfs.Index) error {
	if present, err := replacement(target, c.Associated); !errors.Is(err, fs.ErrNotExist) {
		if data, err := target.ReadFile(present); err == nil && bytes.Equal(data, f.Data) {
			return nil
		}
		c.Associated = storedName(f)
		f.Name = c.Associated
	}
	return store(dir, f.Name, f.Data)
}

// HasGameFields reports whether p says anything that only WebWorks can use, and that its mod therefore lacks.
func (p *Project) HasGameFields() bool {
	return p.TOC != "" && p.TOC != NoTOC || !p.all(func(c *Change) bool {
		return c.Span == 0 && c.ID == PathID(c.Key()) && (c.Archive == "" || c.Archive == "-") && (c.HasHeader != 0 || p.Layout == Documented)
	})
}
