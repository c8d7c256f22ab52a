package container

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/bpkg"
	"github.com/satchel/satchel/internal/vfs"
)

// Format is a kind of container file.
type Format struct {
	Extensions []string // in lower case, with the dot
	// Match recognises a file by its first 512 bytes, or fewer. It may be nil.
	Match func(head []byte) bool
	// Open need not name the file in its errors.
	Open func(f File, o Options) (formats.Container, error)
}

// File is a container file on its way to being opened.
type File struct {
	Name   string      // without any folder
	Reader io.ReaderAt // open until the container is closed
	Size   int64
	Dir    fs.FS  // the folder that it is in, for companion files; nil if there is none
	Path   string // on disk; "" if it is elsewhere
}

var registered = []Format{{
	Extensions: []string{".bpkg"},
	Match:      bpkg.Match,
	Open: func(f File, o Options) (formats.Container, error) {
		return result(bpkg.Open(f.Reader, f.Size, o.Limits))
	},
}}

// Register adds a kind of container file. Call it from an init function.
func Register(f Format) { registered = append(registered, f) }

// identify goes by content, and then by extension.
func identify(f File) (Format, error) {
	head := make([]byte, min(max(f.Size, 0), 512))
	if _, err := io.ReadFull(vfs.Section(f.Reader, 0, f.Size), head); err != nil {
		return Format{}, err
	}
	ext := strings.ToLower(path.Ext(f.Name))
	var known []string
	for _, format := range slices.Backward(registered) {
		if format.Match != nil && format.Match(head) {
			return format, nil
		}
	}
	for _, format := range slices.Backward(registered) {
		if slices.Contains(format.Extensions, ext) {
			return format, nil
		}
		known = append(known, format.Extensions...)
	}
	if ext == ".db" || bytes.HasPrefix(head, []byte("SQLite format 3\x00")) {
		return Format{}, errors.New(`reading an asset database takes import _ "github.com/satchel/satchel/formats/assetdb"`)
	}
	slices.Sort(known)
	return Format{}, fmt.Errorf("it is not a folder or a kind of container that this program reads (%s)", strings.Join(known, " "))
}
