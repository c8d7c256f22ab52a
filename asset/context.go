package asset

import (
	"io"
	"reflect"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/door"
	"github.com/satchel/satchel/internal/parallel"
)

// Context is a decoder's view of the loader. It is safe for concurrent use,
// and valid until the decoder returns.
//
// A ref is a file's name as another file spells it. It is looked for relative
// to this file, then from the root; an artist's absolute path means its longest
// tail that exists beside this file. One that is not found gives an error that
// wraps [io/fs.ErrNotExist]. Whatever is asked for, found or not, becomes a
// dependency: when it changes, the asset is decoded again.
type Context struct {
	Key    string         // as the mount spells it, without Part
	Part   string         // what follows "#" in the key, if anything
	Entry  formats.Entry  // the source path, import flags and the rest
	Limits formats.Limits // what the file may claim

	sampleRate int
	host       door.Host
}

func newContext(h door.Host) *Context {
	f := h.File()
	return &Context{Key: f.Key, Part: f.Part, Entry: f.Entry, Limits: f.Limits, sampleRate: f.SampleRate, host: h}
}

// Need loads a dependency as a T.
func Need[T any](c *Context, ref string) (*T, error) {
	v, err := c.host.Load(ref, reflect.TypeFor[*T]())
	if err != nil {
		return nil, err
	}
	return v.(*T), nil
}

// NeedAll loads dependencies in parallel, and gives each one's asset or error.
func NeedAll[T any](c *Context, refs []string) ([]*T, []error) {
	assets, errs := make([]*T, len(refs)), make([]error, len(refs))
	_ = parallel.For(len(refs), func(i int) error {
		assets[i], errs[i] = Need[T](c, refs[i])
		return nil
	})
	return assets, errs
}

// Load loads a dependency as the type that its file implies.
func (c *Context) Load(ref string) (any, error) { return c.host.Load(ref, nil) }

// Read returns the bytes of a file that is no asset by itself, such as an
// include, with the Context for the references inside it.
func (c *Context) Read(ref string) ([]byte, *Context, error) {
	data, h, err := c.host.Read(ref)
	if err != nil {
		return nil, nil, err
	}
	return data, newContext(h), nil
}

// Resolve returns the key, from the root, that a ref means.
func (c *Context) Resolve(ref string) (key string, err error) { return c.host.Resolve(ref) }

// Find returns the sorted keys that match a glob from the root. Put "/" before
// one to use it as a ref.
func (c *Context) Find(pattern string) []string { return c.host.Find(pattern) }

// Opener returns a function that streams this file. Unlike the Context, it
// stays valid while the file's mount does.
func (c *Context) Opener() func() (io.ReadSeekCloser, error) { return c.host.Opener() }

// ReadAll returns this file as its container holds it, for a [Streamed] decoder
// that turns out to need all of it. The decoder may keep and change the bytes.
func (c *Context) ReadAll() ([]byte, error) { return c.host.Whole() }

// Warn reports a fault that the asset loads in spite of. The Manager logs it,
// and "satchel verify" fails on it.
func (c *Context) Warn(err error) { c.host.Warn(err) }

// Charge adds memory that the asset holds to its cost in the cache. Uploaded
// images and dependencies are counted already. An asset that is charged
// nothing costs the size of its file.
func (c *Context) Charge(bytes int64) { c.host.Charge(bytes) }
