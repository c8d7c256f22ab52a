package formats

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
)

// Container is a set of entries: a folder, an archive, a pack or a database.
// Its methods are safe for concurrent use. Faster paths and extras are the
// optional interfaces below.
type Container interface {
	// Lookup returns every entry whose key [Fold]s as key does, in a slice that
	// the caller may change. No such entry is not an error.
	Lookup(key string) ([]Entry, error)
	// Open streams an entry that this container gave, checking what checksums it has.
	// Only e.Handle is sure to be unchanged: a mount may have put a prefix on Key and Path.
	Open(e *Entry) (io.ReadSeekCloser, error)
	io.Closer
}

// ErrUnlisted says that a container can find keys but not list them.
var ErrUnlisted = errors.New("the container cannot list its keys")

// Lister is a container that can list its entries.
type Lister interface {
	// Entries returns them all, in any order, in a slice that the caller may change.
	Entries() ([]Entry, error)
}

// List returns c's entries, or [ErrUnlisted].
func List(c Container) ([]Entry, error) {
	if l, ok := c.(Lister); ok {
		return l.Entries()
	}
	return nil, ErrUnlisted
}

// Skimmer is a [Lister] that can list names, sizes and tags faster than whole entries.
type Skimmer interface {
	// Skim is Entries, but any of the entries may be Skimmed.
	Skim() ([]Entry, error)
}

// Skim is [List] for a caller that can do with skimmed entries.
func Skim(c Container) ([]Entry, error) {
	if s, ok := c.(Skimmer); ok {
		return s.Skim()
	}
	return List(c)
}

// WholeReader is a container that reads a whole entry faster than it streams it.
type WholeReader interface {
	// ReadEntry returns the entry's bytes, in buf's memory if that is large
	// enough. They belong to the caller.
	ReadEntry(e *Entry, buf []byte) ([]byte, error)
}

// Read returns an entry's bytes as stored, in buf's memory if that is large enough.
func Read(c Container, e *Entry, buf []byte, limits Limits) ([]byte, error) {
	if err := limits.CheckBytes(e.Size); err != nil {
		return nil, err
	}
	if r, ok := c.(WholeReader); ok {
		return r.ReadEntry(e, buf)
	}
	f, err := c.Open(e)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return ReadAll(f, e.Size, buf, limits)
}

// ReadAll reads r to its end, expecting about size bytes and refusing more than limits allow.
func ReadAll(r io.Reader, size int64, buf []byte, limits Limits) ([]byte, error) {
	if err := limits.CheckBytes(size); err != nil {
		return nil, err
	}
	buf = slices.Grow(buf[:0], int(size)+1) // the spare byte meets EOF without growing
	for {
		n, err := r.Read(buf[len(buf):cap(buf)])
		buf = buf[:len(buf)+n]
		if over := limits.CheckBytes(int64(len(buf))); over != nil {
			return nil, over
		}
		if errors.Is(err, io.EOF) {
			return buf, nil
		}
		if err != nil {
			return nil, fmt.Errorf("after %d bytes: %w", len(buf), err)
		}
		buf = slices.Grow(buf, 1)
	}
}

// About is what a container says of itself.
type About struct {
	Name string // the package's own name, for keys such as "base:ui/a.png"
	ID   string // a decimal number that stands for Name in such keys
	// Base is set in a patch: the fingerprint of the entries that it was made for.
	Base uint64
	// Warnings are faults that left the rest usable, such as a mod's missing replacement.
	Warnings []error
}

// Describer is a container with something to say of itself.
type Describer interface{ About() About }

// Describe returns what c says of itself, if anything.
func Describe(c Container) About {
	if d, ok := c.(Describer); ok {
		return d.About()
	}
	return About{}
}

// IDFinder is a container whose entries also have numbers.
type IDFinder interface {
	// LookupID is Lookup for a decimal ID.
	LookupID(id string) ([]Entry, error)
}

// Prefetcher is a container for which it pays to announce reads, as over a network.
type Prefetcher interface {
	// Prefetch starts fetching the entries and returns at once. Failures surface when they are read.
	Prefetch(ctx context.Context, entries []Entry)
}

// Verifier is a container with checks that loading leaves out.
type Verifier interface {
	// Verify returns each fault, such as a descriptor whose hash has gone stale.
	Verify() []error
}

// Refresher is a container whose files can change under it: a folder.
type Refresher interface {
	// Refresh takes note that the given slash paths (files or folders; "." for
	// everything) were written, created or removed. Entries given earlier can still be opened.
	Refresh(paths []string) error
}
