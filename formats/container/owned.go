package container

import (
	"errors"
	"io"

	"github.com/satchel/satchel/formats"
)

// owned is a container with the file that it reads. It passes on the optional interfaces.
type owned struct {
	formats.Container
	file   io.Closer
	limits formats.Limits
}

// openOwned closes file when the container is closed, or fails to open.
func openOwned(f File, file io.Closer, o Options) (formats.Container, error) {
	format, err := identify(f)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	c, err := format.Open(f, o)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &owned{c, file, o.Limits}, nil
}

func (c *owned) Close() error                      { return errors.Join(c.Container.Close(), c.file.Close()) }
func (c *owned) Entries() ([]formats.Entry, error) { return formats.List(c.Container) }
func (c *owned) Skim() ([]formats.Entry, error)    { return formats.Skim(c.Container) }
func (c *owned) About() formats.About              { return formats.Describe(c.Container) }

func (c *owned) ReadEntry(e *formats.Entry, buf []byte) ([]byte, error) {
	return formats.Read(c.Container, e, buf, c.limits)
}

func (c *owned) LookupID(id string) ([]formats.Entry, error) {
	if ids, ok := c.Container.(formats.IDFinder); ok {
		return ids.LookupID(id)
	}
	return nil, nil
}

func (c *owned) Verify() []error {
	if v, ok := c.Container.(formats.Verifier); ok {
		return v.Verify()
	}
	return nil
}
