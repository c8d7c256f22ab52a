package fres

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/bpkg"
	"github.com/satchel/satchel/internal/vfs"
)

func (l *Library) openPack() error {
	if err := l.checkFile(); err != nil {
		return err
	}
	r, err := l.files.Stream(l.DataFile)
	if err != nil {
		return err
	}
	size, err := vfs.Size(r)
	if err == nil {
		l.pack, err = bpkg.Open(vfs.ReaderAt(r), size, l.files.Limits)
	}
	if err == nil {
		l.packFile = r
		return nil
	}
	if _, unread := errors.AsType[*fs.PathError](err); !unread {
		err = vfs.Faultf("%w", err)
	}
	return errors.Join(err, r.Close())
}

// verifyPack reports each resource that is not where the descriptor says.
func (l *Library) verifyPack() (faults []error) {
	for _, want := range l.Declared() {
		entries, err := l.pack.Lookup(want.Key)
		if err != nil {
			return append(faults, l.blame(err))
		}
		r := &l.resources[want.Handle]
		if !slices.ContainsFunc(entries, func(e formats.Entry) bool {
			return e.Name() == want.Name() && uint64(l.pack.Offset(&e)) == r.DataOffset && uint64(e.Size) == r.DataSize
		}) {
			faults = append(faults, l.blame(fmt.Errorf("it has no %q of %d bytes at offset %d", want.Name(), r.DataSize, r.DataOffset)))
		}
	}
	return faults
}

// DescribePack writes a descriptor beside a .bpkg file, with its name and the extension ".fres".
func DescribePack(path string, limits formats.Limits) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	sum := xxh3.New()
	size, err := io.Copy(sum, f)
	if err != nil {
		return err
	}
	pack, err := bpkg.Open(f, size, limits)
	if err != nil {
		return err
	}
	entries, err := pack.Entries()
	if err != nil {
		return err
	}
	d := &Descriptor{
		DataFilePath: "./" + filepath.Base(path), DataFileType: Pack, DataFileSize: uint64(size), DataFileHash: sum.Sum64(),
		UncompressedFileSize: uint64(pack.BlockSize() * pack.BlockCount()),
		BlockSize:            uint64(pack.BlockSize()), BlockCount: uint32(pack.BlockCount()),
	}
	for i := range entries {
		if e := &entries[i]; !e.Removed {
			d.Add(e, pack.Offset(e), e.Size)
		}
	}
	return d.writeBeside(path)
}

func (d *Descriptor) writeBeside(dataFile string) error {
	if d.ResourceCount == 0 {
		return errors.New("a .fres descriptor must list at least one asset")
	}
	dir, base := filepath.Split(dataFile)
	return os.WriteFile(dir+withExt(base, ".fres"), d.Bytes(), 0o666)
}
