//go:build satchel_lite

package vfs

import (
	"compress/flate"
	"io"
)

// The standard library's DEFLATE is slower, but Ebitengine links it already.

type (
	flateWriter   = flate.Writer
	flateResetter = flate.Resetter
	flateError    = flate.CorruptInputError
)

func newFlateReader(r io.Reader) io.ReadCloser { return flate.NewReader(r) }

func newFlateWriter() *flateWriter {
	w, _ := flate.NewWriter(nil, flate.DefaultCompression) // only a bad level fails
	return w
}
