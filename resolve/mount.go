// Package resolve joins mounted containers into one namespace. It decides which
// entry a key means, and in what order dependencies load.
package resolve

import (
	"io"
	"path"
	"strings"

	"github.com/satchel/satchel/formats"
)

// Mount is a container's place in a namespace.
type Mount struct {
	Name      string // for keys such as "base:ui/a.png"
	Location  string // for messages
	Prefix    string // a clean slash path put before each key, or ""
	Container formats.Container
}

// NewMount names a container after its package, or else after the last element
// of its location, without the extension.
func NewMount(location string, c formats.Container) *Mount {
	name := formats.Describe(c).Name
	if name == "" {
		name = path.Base(formats.Clean(location))
		if ext := path.Ext(name); ext != name {
			name = strings.TrimSuffix(name, ext)
		}
	}
	return &Mount{Name: name, Location: location, Container: c}
}

// IsCalled reports whether name is m's name or its package's ID.
func (m *Mount) IsCalled(name string) bool {
	return name != "" && (formats.Fold(name) == formats.Fold(m.Name) || name == formats.Describe(m.Container).ID)
}

// lookup returns m's entries for a clean key that includes the prefix.
func (m *Mount) lookup(key string) ([]formats.Entry, error) {
	if m.Prefix != "" {
		// Folding can change a name's length, so count elements and not bytes.
		depth := strings.Count(m.Prefix, "/") + 1
		parts := strings.SplitN(key, "/", depth+1)
		if len(parts) <= depth || formats.Fold(path.Join(parts[:depth]...)) != formats.Fold(m.Prefix) {
			return nil, nil
		}
		key = parts[depth]
	}
	return m.placed(m.Container.Lookup(key))
}

// placed puts m's prefix on entries, and drops those that are not assets.
func (m *Mount) placed(entries []formats.Entry, err error) ([]formats.Entry, error) {
	kept := entries[:0]
	for _, e := range entries {
		if e.Type == formats.Ignored {
			continue
		}
		if m.Prefix != "" {
			e.Key, e.Path = m.Prefix+"/"+e.Key, m.Prefix+"/"+e.Path
		}
		kept = append(kept, e)
	}
	return kept, err
}

// Found is an entry, with the mount that holds it. Key and Path include the mount's prefix.
type Found struct {
	formats.Entry
	Mount *Mount
	Part  string // what followed "#" in the key

	// Address is a key that asks for the same thing as the one that found this
	// entry, without Part. It is Key, unless the entry is pinned.
	Address string
	// Pinned says that the key named one mount, variant or ID, so that a later
	// mount or another locale may not change its meaning as they would Key's.
	Pinned bool
	// Twin says that the mount has another key that differs only in spelling.
	Twin bool

	limits formats.Limits
}

// Read returns the entry's bytes as stored, in buf's memory if that is large enough.
func (f *Found) Read(buf []byte) ([]byte, error) {
	return formats.Read(f.Mount.Container, &f.Entry, buf, f.limits)
}

// Open streams the entry's bytes as stored.
func (f *Found) Open() (io.ReadSeekCloser, error) { return f.Mount.Container.Open(&f.Entry) }

// String returns a key that finds f again, Part included.
func (f *Found) String() string {
	if f.Part == "" {
		return f.Address
	}
	return f.Address + "#" + f.Part
}
