package loader

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/resolve"
)

// Info describes the entry that a key means.
type Info struct {
	Key          string // as its mount spells it
	Type         formats.Type
	Tags         []string
	Dependencies []string // direct: those declared, and those that the file names
	MIME         string   // as declared, else by extension
	Size         int64    // in bytes, as its mount gives it: cooked, in a pack
	Mount        string   // the mount's name
}

// Info describes an asset without loading it.
func (m *Manager) Info(key string) (Info, error) {
	return inspect(m, key, func(v *view, f *file) (Info, error) {
		info := Info{Key: f.Key, Type: f.Type, Tags: slices.Clone(f.Tags), MIME: cmp.Or(f.MIME, formats.MIMEOf(f.Path)), Size: f.Size, Mount: f.Mount.Name}
		if formats.NeedsContent(&f.Entry) {
			data, err := f.Read(nil)
			if err != nil {
				return Info{}, err
			}
			info.Type = formats.Detect(&f.Entry, data)
		}
		info.Dependencies = v.dependencies(f.Found)
		return info, nil
	})
}

// dependencies lists the keys that f needs, and after them any declared ones that are missing.
func (v *view) dependencies(f *resolve.Found) (keys []string) {
	missing := map[string]bool{}
	// A file too broken to name its references still has the rest to tell.
	deps, _ := v.Direct(*f, func(name string, _ error) { missing[name] = true })
	for i := range deps {
		keys = append(keys, deps[i].Key)
	}
	for _, key := range f.Dependencies {
		if missing[key] {
			keys = append(keys, key)
		}
	}
	return keys
}

// GoType returns the pointer type that Load gives for a key.
func (m *Manager) GoType(key string) (reflect.Type, error) {
	return inspect(m, key, func(_ *view, f *file) (reflect.Type, error) {
		d, err := decoderFor(f, nil)
		if err != nil {
			return nil, err
		}
		return d.Asset, nil
	})
}

func inspect[T any](m *Manager, key string, look func(*view, *file) (T, error)) (T, error) {
	found, err := attempt(m.newRequest(m.ctx), func(s scope) (none T, err error) {
		f, err := s.file(byKey(key))
		if err != nil {
			return none, err
		}
		return look(s.view, f)
	})
	if err != nil {
		err = link("look up", key, err)
	}
	return found, err
}

// Find returns, sorted, the keys that patterns match. A pattern is a key, a
// folder, a glob ("levels/1/**", "*.{png,jpg}") or a tag ("#music"). With none it returns every key.
func (m *Manager) Find(patterns ...string) []string {
	v, err := m.acquire()
	if err != nil {
		return nil
	}
	defer v.release()
	return v.keys(patterns...)
}

func (v *view) keys(patterns ...string) []string {
	matches, _ := v.MatchSkimmed(patterns...) // matching nothing is no error here
	var keys []string
	for i := range matches {
		keys = append(keys, matches[i].String())
	}
	return keys
}
