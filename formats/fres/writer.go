package fres

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/ordinary"
	"github.com/satchel/satchel/internal/parallel"
	"github.com/satchel/satchel/internal/vfs"
)

// Write writes items as a .cpkg batch at path, and its descriptor beside it.
func Write(path string, items []formats.Item, o formats.WriteOptions) error {
	d := &Descriptor{DataFilePath: "./" + filepath.Base(path), DataFileType: Batch, SatchelName: o.Name}
	if err := ordinary.Create(path, func(w io.Writer) error { return d.writeBatch(w, items, o) }); err != nil {
		return err
	}
	if err := d.writeBeside(path); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

// writeBatch also fills in the rest of d.
func (d *Descriptor) writeBatch(w io.Writer, items []formats.Item, o formats.WriteOptions) error {
	sum := xxh3.New()
	write := func(packed []byte) error {
		d.DataFileSize += uint64(len(packed))
		_, err := io.MultiWriter(w, sum).Write(packed)
		return err
	}
	var size int64
	err := ordinary.Each(items, o, func(files []ordinary.File) error {
		var plain []byte
		for i := range files {
			f := &files[i]
			if f.Type == formats.Unknown { // FragEngine detects no types in a batch
				f.Type = formats.Detect(&f.Entry, f.Data)
			}
			d.Add(&f.Entry, size, f.Size)
			plain, size = append(plain, f.Data...), size+f.Size
		}
		if err := o.Limits.CheckBytes(size); err != nil {
			return fmt.Errorf("a .cpkg is inflated whole: %w", err)
		}
		return write(deflate(plain))
	})
	if err == nil {
		err = write(vfs.Deflate(nil, true))
	}
	d.UncompressedFileSize, d.DataFileHash = uint64(size), sum.Sum64()
	for i := range d.Resources {
		if r := &d.Resources[i]; r.DataSize == 0 {
			r.DataOffset = uint64(size) // anywhere else it would run on to the next offset
		}
	}
	return err
}

// deflate compresses on every core, and leaves the stream open.
func deflate(plain []byte) []byte {
	parts := slices.Collect(slices.Chunk(plain, 1<<20))
	_ = parallel.For(len(parts), func(i int) error {
		parts[i] = vfs.Deflate(parts[i], false)
		return nil
	})
	return slices.Concat(parts...)
}
