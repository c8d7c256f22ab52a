package fres

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/satchel/satchel/internal/vfs"
)

// placeholder is what FragEngine's bundler writes in place of its output's name.
const placeholder = "outputDataFileName"

// locate sets l.DataFile. An absolute path is from another machine, and means
// its longest tail that exists beside the descriptor.
func (l *Library) locate() error {
	dir, name := path.Dir(l.Name), strings.ReplaceAll(l.Descriptor.DataFilePath, `\`, "/")
	if l.Descriptor.DataFileType == Batch && path.Base(name) == placeholder {
		name = withExt(path.Base(l.Name), ".cpkg")
	}
	absolute := vfs.IsAbs(name)
	if l.DataFile = path.Join(dir, name); absolute {
		l.DataFile = name
	}
	const longestPath = 4096 // bounds the work, which grows with the square
	for tail, more := name, len(name) <= longestPath; more; more = more && absolute {
		if candidate := path.Join(dir, tail); !vfs.Within(candidate, "..") {
			switch found, err := l.files.Find(candidate); {
			case err == nil:
				l.DataFile = found
				return nil
			case !errors.Is(err, fs.ErrNotExist):
				return err
			}
		}
		_, tail, more = strings.Cut(tail, "/")
	}
	if absolute || vfs.Within(l.DataFile, "..") {
		return vfs.Faultf("it lies outside what was mounted")
	}
	return vfs.Faultf("it is missing")
}

func (d *Descriptor) checkSize(size int64) error {
	if d.DataFileSize != 0 && d.DataFileSize != uint64(size) {
		return vfs.Faultf("its size is %d bytes, but DataFileSize is %d: it is truncated or has changed", size, d.DataFileSize)
	}
	return nil
}

func (d *Descriptor) checkHash(hash uint64) error {
	if d.DataFileHash != 0 && d.DataFileHash != hash {
		return vfs.Faultf("its hash is %d, but DataFileHash is %d: it is damaged or has changed", hash, d.DataFileHash)
	}
	return nil
}

// checkFile compares the data file with its declared size and hash.
func (l *Library) checkFile() error {
	size, err := l.fileSize()
	if err == nil {
		err = l.Descriptor.checkSize(size)
	}
	if err != nil || l.Descriptor.DataFileHash == 0 {
		return err
	}
	r, err := l.files.Stream(l.DataFile)
	if err != nil {
		return err
	}
	defer r.Close()
	sum := xxh3.New()
	if _, err := io.Copy(sum, r); err != nil {
		return err
	}
	return l.Descriptor.checkHash(sum.Sum64())
}
