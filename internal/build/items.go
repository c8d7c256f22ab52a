package build

import (
	"fmt"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/parallel"
	"github.com/satchel/satchel/resolve"
)

// items prepares entries for a writer. None holds its bytes: they are read
// again when the writer asks, so memory does not grow with the output.
func (r *run) items(found []resolve.Found, l *linker) ([]formats.Item, error) {
	items := make([]formats.Item, len(found))
	return items, parallel.For(len(found), func(i int) (err error) {
		if items[i], err = r.item(&found[i], l); err != nil {
			return fmt.Errorf("%s: %w", found[i].Name(), err)
		}
		return nil
	})
}

func (r *run) item(f *resolve.Found, l *linker) (formats.Item, error) {
	item := formats.Item{Entry: f.Entry, Read: func() ([]byte, error) { return r.read(f) }}
	if f.Removed {
		return item, nil
	}
	warn := func(err error) { r.warn(fmt.Errorf("%s: %w", f.Name(), err)) }
	if resolve.MayRefer(f.Type) {
		data, err := item.Read()
		if err == nil {
			item.Entry, data, err = l.file(f, data, warn)
		}
		if err != nil {
			return item, err
		}
		if data != nil {
			item.Size, item.Stored, item.Hash = int64(len(data)), 0, 0
			item.Read = func() ([]byte, error) {
				data, err := r.read(f)
				if err == nil {
					_, data, err = l.file(f, data, func(error) {})
				}
				return data, err
			}
		}
	}
	item.Dependencies = l.dependencies(f, warn)
	return item, nil
}

// read is where a cancelled run stops.
func (r *run) read(f *resolve.Found) ([]byte, error) {
	if err := r.ctx.Err(); err != nil {
		return nil, err
	}
	return f.Read(nil)
}
