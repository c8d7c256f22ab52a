//go:build !satchel_lite

package container

import (
	"bytes"
	"errors"
	"io"
	"io/fs"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/fres"
	"github.com/satchel/satchel/formats/walgelijk"
	"github.com/satchel/satchel/formats/wwproj"
	"github.com/satchel/satchel/internal/vfs"
)

func init() {
	Register(Format{Extensions: []string{".zip"}, Match: magic(0, "PK\x03\x04"), Open: archive(vfs.Zip)})
	Register(Format{Extensions: []string{".tar"}, Match: magic(257, "ustar"), Open: archive(vfs.Tar)})
	Register(Format{Extensions: []string{".waa"}, Match: magic(0, walgelijk.Magic), Open: openWAA})
	Register(Format{Extensions: []string{".fres", ".cpkg"}, Open: openDescriptor})
	Register(Format{Extensions: []string{".wwproj"}, Open: openProject})
}

func magic(offset int, signature string) func([]byte) bool {
	return func(head []byte) bool { return bytes.HasPrefix(head[min(offset, len(head)):], []byte(signature)) }
}

// archive opens the files in an archive as it would those in a folder.
func archive(read func(io.ReaderAt, int64, formats.Limits) (*vfs.Archive, error)) func(File, Options) (formats.Container, error) {
	return func(f File, o Options) (formats.Container, error) {
		files, err := read(f.Reader, f.Size, o.Limits)
		if err != nil {
			return nil, err
		}
		o.FollowLinks = false // there is nothing outside an archive
		return OpenFS(files, o)
	}
}

// openPackage returns nil unless fsys holds a Walgelijk package.
func openPackage(fsys fs.FS, o Options) (formats.Container, error) {
	if ok, err := walgelijk.Match(fsys); !ok {
		return nil, err
	}
	return result(walgelijk.Open(fsys, o.Limits))
}

func openWAA(f File, o Options) (formats.Container, error) {
	return result(walgelijk.OpenWAA(f.Reader, f.Size, o.Limits))
}

var errAlone = errors.New("its data is in other files, so it has to be mounted from its folder")

func openDescriptor(f File, o Options) (formats.Container, error) {
	if f.Dir == nil {
		return nil, errAlone
	}
	return result(fres.Open(f.Dir, f.Name, o.Limits))
}

func openProject(f File, o Options) (formats.Container, error) {
	if f.Dir == nil {
		return nil, errAlone
	}
	data, err := formats.ReadAll(vfs.Section(f.Reader, 0, f.Size), f.Size, nil, o.Limits)
	if err != nil {
		return nil, err
	}
	return result(wwproj.Open(data, f.Dir, o.Limits))
}
