package formats

import (
	"errors"
	"fmt"
	"slices"
)

// ErrUnsupported is wrapped by the error for a known format that has no decoder, such as FBX.
var ErrUnsupported = errors.New("has no decoder")

// Format is a kind of file. A codec's package registers its formats when it is
// imported, so the loader and the packer share one account of each.
type Format struct {
	Name string // "OBJ"
	Type Type

	// Extensions, in lower case with the dot, mean this format unless the content is another's.
	Extensions []string
	// Within lists extensions such as ".json" that mean this format only where Match says so.
	Within []string
	// Match recognises a whole file, quickly. It may be nil.
	Match func(data []byte) bool
	// Weak says that Match can mistake other files, and is asked only of those of this Type or Within.
	Weak bool

	// References lists the files that data names, spelled as it spells them. It may be nil.
	References func(data []byte, limits Limits) ([]string, error)

	// Cook returns the engine-ready form of data with flags applied, or nil
	// where the source is better kept. It may be nil. The result must be of a
	// registered format that has Uncook, and must never depend on the machine.
	// A cooked format may have one too, for data that was cooked for speed and not for size.
	Cook func(data []byte, flags Flags, limits Limits) ([]byte, error)
	// CookFast is Cook for the loader's cache on the disk, where time counts for
	// more than size. It is nil where the source loads as quickly.
	CookFast func(data []byte, flags Flags, limits Limits) ([]byte, error)
	// Uncook marks a cooked format. It returns an ordinary file, and those of
	// flags that the file still needs to load as the cooked form does.
	Uncook func(data []byte, flags Flags, limits Limits) ([]byte, Flags, error)
	// Dimensions returns the size of a cooked texture. It may be nil.
	Dimensions func(data []byte) (width, height int)
}

// CookerVersion changes whenever any Cook gives other bytes for the same
// input, so that caches of cooked files are never stale.
const CookerVersion = 1

var registered []*Format

// Register adds a format. Call it from an init function.
func Register(f Format) { registered = append(registered, &f) }

// Identify returns the format of an entry's bytes, or nil. Content counts for more than the extension.
func Identify(e *Entry, data []byte) *Format {
	ext := e.Ext()
	var best *Format
	bestRank := 0
	for _, f := range registered {
		if rank := f.rank(e, ext, data); rank > bestRank {
			best, bestRank = f, rank
		}
	}
	return best
}

// rank says how sure it is that an entry has format f: 0 for not at all.
func (f *Format) rank(e *Entry, ext string, data []byte) int {
	if e.Cooked != (f.Uncook != nil) {
		return 0
	}
	within, own := slices.Contains(f.Within, ext), slices.Contains(f.Extensions, ext)
	candidate := e.Cooked || within || own || e.Type == f.Type || e.Type == Unknown && !f.Weak
	switch matches := candidate && f.Match != nil && f.Match(data); {
	case matches && within:
		return 5
	case matches && !f.Weak:
		return 4
	case matches && own:
		return 3
	case matches:
		return 2
	case own:
		return 1
	}
	return 0
}

// NeedsContent reports whether [Detect] has to see an entry's bytes.
func NeedsContent(e *Entry) bool {
	ext := e.Ext()
	return e.Type == Unknown || e.Type == TypeOf(e.Path) &&
		slices.ContainsFunc(registered, func(f *Format) bool { return slices.Contains(f.Within, ext) })
}

// Detect returns the type that an entry loads as: Data if nothing else fits.
func Detect(e *Entry, data []byte) Type {
	if NeedsContent(e) {
		if f := Identify(e, data); f != nil {
			return f.Type
		}
	}
	if e.Type == Unknown {
		return Data
	}
	return e.Type
}

// References lists the files that an entry's bytes name.
func References(e *Entry, data []byte, limits Limits) ([]string, error) {
	if f := Identify(e, data); f != nil && f.References != nil {
		return f.References(data, limits)
	}
	return nil, nil
}

// Cook returns the entry and bytes that a pack stores: cooked where the format
// gains by it, else as they were.
func Cook(e Entry, data []byte, limits Limits) (Entry, []byte, error) {
	if f := Identify(&e, data); f != nil && f.Cook != nil {
		cooked, err := f.Cook(data, e.Flags, limits)
		if err != nil {
			return e, data, err
		}
		if cooked != nil {
			e.Cooked, e.Size, data = true, int64(len(cooked)), cooked
		}
	}
	if e.Cooked {
		if f := Identify(&e, data); f != nil && f.Dimensions != nil {
			e.Width, e.Height = f.Dimensions(data)
		}
	}
	return e, data, nil
}

// Uncook returns an entry as an ordinary file: a cooked texture as PNG, a mesh
// as OBJ. The new entry lacks the flags that are already applied.
func Uncook(e Entry, data []byte, limits Limits) (Entry, []byte, error) {
	if !e.Cooked {
		return e, data, nil
	}
	f := Identify(&e, data)
	if f == nil {
		return e, nil, fmt.Errorf("this cooked form %w", ErrUnsupported)
	}
	data, flags, err := f.Uncook(data, e.Flags, limits)
	e.Cooked, e.Flags, e.Size, e.Stored, e.Hash, e.Width, e.Height = false, flags, int64(len(data)), 0, 0, 0, 0
	return e, data, err
}
