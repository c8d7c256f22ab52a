package assetdb

import (
	"fmt"
	"os"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/satchel/satchel/formats"
)

// stamp hashes a blob with all that went into it. So a later build can tell
// that the source is the same, and that the blob has not been damaged or edited.
func stamp(e *formats.Entry, source []byte, c *compiled) uint64 {
	return xxh3.HashString(fmt.Sprint(formats.CookerVersion, e.Ext(), e.Type, e.Flags, e.Cooked, xxh3.Hash(source), c.kind, c.outline, xxh3.Hash(c.blob)))
}

// openPrevious returns nil for a file that is missing or damaged, since that only costs time.
func openPrevious(o formats.WriteOptions) (_ *Reader, closeAll func()) {
	f, err := os.Open(o.Previous)
	if err != nil {
		return nil, func() {}
	}
	var previous *Reader
	if info, err := f.Stat(); err == nil && !o.Raw {
		previous, _ = Open(f, info.Size(), o.Limits)
	}
	return previous, func() {
		if previous != nil {
			previous.Close()
		}
		f.Close()
	}
}

// reuse returns what the previous database compiled from the same source, or nil.
func (c *compiler) reuse(e *formats.Entry, source []byte) (out *compiled) {
	if c.previous == nil {
		return nil
	}
	_ = c.previous.withBlob(ID(e.Key), func(r *row, blob []byte) error {
		old := &compiled{kind: r.kind, blob: blob, extras: extras{outline: r.outline, Stamp: r.Stamp}}
		if r.Stamp != 0 && r.Stamp == stamp(e, source, old) {
			old.blob, out = slices.Clone(blob), old
		}
		return nil
	})
	return out
}
