package loader

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/door"
	"github.com/satchel/satchel/resolve"
)

// edition is one attempt to decode an asset, and all that went into it.
type edition struct {
	checked  atomic.Uint64 // the latest view in which it is known to be up to date
	outdated atomic.Uint64 // the latest in which it is known not to be

	inputs []input // the first is the asset's own file
	needs  []*edition

	err      error
	reported bool     // the game has been told of err
	gone     bool     // err only says that the key went with a mount or locale
	shows    *edition // the one that made the value: itself, an earlier one, or nil
	warnings int

	decoder        *door.Decoder
	location       string // of the mount
	cost, gpuBytes int64
	took           time.Duration
}

// input is a question that a decoder put to the mounts. It reports whether v
// gives the answer that the view numbered since gave.
type input func(v *view, since uint64) (same bool)

// upToDate reports whether e has seen every change up to the view numbered
// least. If it has to look, it looks at v.
func (e *edition) upToDate(v *view, least uint64) bool {
	since := e.checked.Load()
	if since >= least || e.outdated.Load() == v.number {
		return since >= least
	}
	if !e.sameInputs(v, since) || slices.ContainsFunc(e.needs, func(need *edition) bool { return !need.upToDate(v, v.number) }) {
		e.outdated.Store(v.number)
		return false
	}
	e.checked.CompareAndSwap(since, v.number)
	return true
}

func (e *edition) sameInputs(v *view, since uint64) bool {
	return !slices.ContainsFunc(e.inputs, func(same input) bool { return !same(v, since) })
}

// question finds an entry, as a key or a reference does.
type question func(*resolve.Namespace) (resolve.Found, error)

// file is an entry that a question found.
type file struct {
	*resolve.Found
	mount *mount

	hash  atomic.Uint64          // of the source, once known
	read  atomic.Bool            // a decoder has seen the content, or tried to
	early atomic.Pointer[[]byte] // what was read to tell its type, until a decoder takes it
}

func (v *view) file(ask question) (*file, error) {
	found, err := ask(v.Namespace)
	if err != nil {
		return nil, err
	}
	return v.fileOf(&found), nil
}

func (v *view) fileOf(found *resolve.Found) *file {
	f := &file{Found: found, mount: v.mountOf(found)}
	f.hash.Store(found.Hash)
	return f
}

func byKey(key string) question {
	return func(n *resolve.Namespace) (resolve.Found, error) { return n.Resolve(key) }
}

// bytes returns the entry as stored, in buf's memory if that is large enough.
func (f *file) bytes(buf []byte) (data []byte, err error) {
	f.read.Store(true)
	if early := f.early.Swap(nil); early != nil {
		data = *early
	} else if data, err = f.Read(buf); err != nil {
		f.hash.Store(0)
		return nil, err
	}
	if f.Hash == 0 {
		f.hash.Store(xxh3.Hash(data))
	}
	return data, nil
}

// stillFinds is the input for a question that found f.
func stillFinds(ask question, f *file) input {
	return func(v *view, since uint64) bool {
		now, err := ask(v.Namespace)
		return err == nil && f.same(&now, since)
	}
}

// same reports whether now gives a decoder what f gave in the view numbered since.
func (f *file) same(now *resolve.Found, since uint64) bool {
	if !sameMeaning(now, f.Found) {
		return false
	}
	if !f.read.Load() || now.Source() == f.Source() && !f.mount.touched.after(f.Path, since) {
		return true
	}
	was := f.hash.Load()
	return was != 0 && now.Size == f.Size && was == contentHash(now)
}

// sameMeaning reports whether equal bytes would give a decoder the same asset.
func sameMeaning(a, b *resolve.Found) bool {
	return a.Key == b.Key && a.Part == b.Part && a.Path == b.Path && a.Type == b.Type && a.Flags == b.Flags &&
		a.MIME == b.MIME && a.Cooked == b.Cooked && slices.Equal(a.Dependencies, b.Dependencies) && slices.Equal(a.Tags, b.Tags)
}

// contentHash returns 0 if the file cannot be read.
func contentHash(f *resolve.Found) uint64 {
	if f.Hash != 0 {
		return f.Hash
	}
	r, err := f.Open()
	if err != nil {
		return 0
	}
	defer r.Close()
	h := xxh3.New()
	if _, err := io.Copy(h, r); err != nil {
		return 0
	}
	return h.Sum64()
}

// stillMissing is the input for a question that failed with err.
func stillMissing(ask question, err error) input {
	missing := errors.Is(err, fs.ErrNotExist)
	return func(v *view, _ uint64) bool {
		_, err := ask(v.Namespace)
		return missing && errors.Is(err, fs.ErrNotExist)
	}
}

// touches says in which view each file of a mount was last written to. Files go
// by their base names, because a container's paths need not be those on the disk.
type touches struct {
	mu     sync.Mutex
	all    uint64
	byName map[string]uint64
}

func touchName(file string) string { return strings.ToLower(path.Base(formats.Clean(file))) }

// note takes slash paths; "." means every file.
func (t *touches) note(files []string, number uint64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, file := range files {
		if file == "." {
			t.all, t.byName = number, nil
			return
		}
		if t.byName == nil {
			t.byName = map[string]uint64{}
		}
		t.byName[touchName(file)] = number
	}
}

func (t *touches) after(file string, number uint64) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.all > number || len(t.byName) > 0 && t.byName[touchName(file)] > number
}
