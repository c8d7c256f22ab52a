//go:build !wasm

package assetdb

import (
	"database/sql"
	"errors"
	"io"
	"io/fs"
	"net/url"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	_ "modernc.org/sqlite" // the driver
	"modernc.org/sqlite/vfs"
)

// create opens a new database. It needs no journal, as a failed one is thrown away.
func create(path string) (*sql.DB, error) {
	return sql.Open("sqlite", "file:"+url.PathEscape(path)+"?_pragma=journal_mode(OFF)&_pragma=synchronous(OFF)")
}

// connect opens s, until release is called.
func connect(s *source) (db *sql.DB, release func(), err error) {
	vfsName, err := registerVFS()
	if err != nil {
		return nil, nil, err
	}
	name := strconv.FormatUint(shelf.count.Add(1), 10)
	// SQLite advises all but the last for a file from a stranger. A blob passes
	// through the page cache, and faulting in a large cache takes longer than reading it.
	db, err = sql.Open("sqlite", "file:"+name+"?vfs="+vfsName+
		"&mode=ro&immutable=1&_defensive=1&_pragma=trusted_schema(OFF)&_pragma=cell_size_check(ON)&_pragma=cache_size(-256)")
	if err != nil {
		return nil, nil, err
	}
	shelf.sources.Store(name, s)
	return db, func() { shelf.sources.Delete(name) }, nil
}

// sourceFS is the only file system that SQLite reads from here, so a database
// can be any [io.ReaderAt] and can reach no other file.
type sourceFS struct {
	sources sync.Map // from a name to its *source
	count   atomic.Uint64
}

var (
	shelf       sourceFS
	registerVFS = sync.OnceValues(func() (string, error) {
		name, _, err := vfs.New(&shelf)
		return name, err
	})
)

func (f *sourceFS) Open(name string) (fs.File, error) {
	s, ok := f.sources.Load(name)
	if !ok {
		return nil, fs.ErrNotExist
	}
	return &sourceFile{source: s.(*source), name: name}, nil
}

// sourceFile is one connection's view of a source, and its own [fs.FileInfo].
type sourceFile struct {
	*source
	name string
	at   int64

	// SQLite reads a large blob a page at a time, so a run of pages is read ahead.
	ahead   []byte
	aheadAt int64
	run     int64 // bytes read since the last jump
}

func (f *sourceFile) Seek(offset int64, whence int) (int64, error) {
	if whence != io.SeekStart || offset < 0 {
		return 0, errors.ErrUnsupported
	}
	if offset != f.at {
		f.run = 0
	}
	f.at = offset
	return offset, nil
}

func (f *sourceFile) Read(p []byte) (int, error) {
	const mostAhead = 256 << 10
	if f.at >= f.size {
		return 0, io.EOF
	}
	if f.at < f.aheadAt || f.at >= f.aheadAt+int64(len(f.ahead)) {
		size := int(min(max(int64(len(p)), min(f.run, mostAhead)), f.size-f.at))
		if cap(f.ahead) < size {
			f.ahead = make([]byte, size)
		}
		f.ahead, f.aheadAt = f.ahead[:size], f.at
		if err := f.readAt(f.ahead, f.at); err != nil {
			f.ahead = f.ahead[:0]
			f.failure.Store(&err)
			return 0, fs.ErrInvalid // after an EOF, SQLite would take zeros for the page
		}
	}
	n := copy(p, f.ahead[f.at-f.aheadAt:])
	f.at, f.run = f.at+int64(n), f.run+int64(n)
	return n, nil
}

func (f *sourceFile) Stat() (fs.FileInfo, error) { return f, nil }
func (f *sourceFile) Close() error               { return nil }
func (f *sourceFile) Name() string               { return f.name }
func (f *sourceFile) Size() int64                { return f.size }
func (f *sourceFile) Mode() fs.FileMode          { return 0o444 }
func (f *sourceFile) ModTime() time.Time         { return time.Time{} }
func (f *sourceFile) IsDir() bool                { return false }
func (f *sourceFile) Sys() any                   { return nil }
