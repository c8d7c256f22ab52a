// Package formats is the model that every container and codec shares: an
// [Entry] describes an asset, a [Container] holds entries, and a [Format] says
// what their bytes are. Its sub-packages read and write one format each.
// Nothing here needs Ebitengine or a display.
package formats

import (
	"path"
	"strings"

	"github.com/satchel/satchel/platform"
)

// Entry describes one variant of one asset. Its slices are shared and read-only.
type Entry struct {
	// Key is the name to load it by, without any variant: "icon.png" for the
	// file icon@windows.png, or a .fres ResourceKey.
	Key string
	// Path is the source file's slash path from the container's root, or Key
	// where that is lost. References are relative to it, and its extension
	// hints at the format.
	Path string

	Type         Type           // as declared, else by Path's extension
	Platform     platform.Flags // flags that the process must have
	Locale       string         // BCP 47; "" means every locale
	Flags        Flags          // import flags; a cooked entry keeps those that it was cooked with
	Dependencies []string       // declared, direct; see References for those inside the file
	Tags         []string       // sorted, without repeats
	MIME         string         // as declared; "" means by extension

	Size   int64  // of the bytes that the container gives
	Stored int64  // of what it stores for them; 0 means Size
	Hash   uint64 // XXH3-64 of the source file, before any cooking; 0 means unknown

	Cooked        bool // the bytes are an engine-ready form; see Uncook
	Width, Height int  // of a cooked texture, for planning uploads
	Removed       bool // hides this variant in the mounts beneath; has no bytes
	Skimmed       bool // lacks Dependencies, MIME and Hash, which Lookup gives; see Skimmer

	// Handle tells the container where the bytes are, and means nothing elsewhere.
	Handle int64
}

// Ext returns the extension of e's Path in lower case, with its dot.
func (e *Entry) Ext() string { return strings.ToLower(path.Ext(e.Path)) }

// Name returns the name that loads this very variant: "icon@windows.png".
func (e *Entry) Name() string { return JoinVariant(e.Key, e.Platform, e.Locale) }
