package vfs

import (
	"bufio"
	"errors"
	"io"
	"sync"
)

// mostInflation is the greatest ratio that DEFLATE reaches.
const mostInflation = 1032

type inflater struct {
	source *bufio.Reader // flate has a fast path for this type
	flate  io.ReadCloser
}

var inflaters = sync.Pool{New: func() any {
	source := bufio.NewReaderSize(nil, 32<<10)
	return &inflater{source, newFlateReader(source)}
}}

// Inflate reads a raw DEFLATE stream. Close the result once, to recycle its memory.
func Inflate(r io.Reader) (io.ReadCloser, error) {
	z := inflaters.Get().(*inflater)
	z.source.Reset(r)
	return z, z.flate.(flateResetter).Reset(z.source, nil)
}

func (z *inflater) Read(p []byte) (int, error) {
	n, err := z.flate.Read(p)
	if _, corrupt := errors.AsType[flateError](err); corrupt || errors.Is(err, io.ErrUnexpectedEOF) {
		err = Faultf("the compressed data is damaged or truncated (%s)", err.Error())
	}
	return n, err
}

func (z *inflater) Close() error {
	z.source.Reset(nil)
	inflaters.Put(z)
	return nil
}
