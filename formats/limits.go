package formats

import (
	"cmp"
	"errors"
	"fmt"
)

// ErrLimit is wrapped by every refusal of a file that claims more than [Limits] allow.
var ErrLimit = errors.New("over the limit")

// Limits bound what a file may claim, and are checked before the memory is
// allocated. A zero field means its default.
type Limits struct {
	ImageSide int64 // pixels along either side of an image; 16384
	Bytes     int64 // of one asset in memory, read, inflated or decoded; 1 GiB
	Entries   int64 // in one container; 4,194,304
	Nodes     int64 // in one scene, prefab or model, nested copies included; 1,048,576
	Nesting   int64 // levels of nodes, or of files that refer to files; 256
	Depth     int64 // length of a chain of declared dependencies; 100,000
}

// OrDefault returns l with its zero fields filled in.
func (l Limits) OrDefault() Limits {
	return Limits{
		ImageSide: cmp.Or(l.ImageSide, 16384),
		Bytes:     cmp.Or(l.Bytes, 1<<30),
		Entries:   cmp.Or(l.Entries, 1<<22),
		Nodes:     cmp.Or(l.Nodes, 1<<20),
		Nesting:   cmp.Or(l.Nesting, 256),
		Depth:     cmp.Or(l.Depth, 100_000),
	}
}

// CheckImage refuses an image that is empty, or too large at four bytes a pixel.
func (l Limits) CheckImage(width, height int) error {
	if width <= 0 || height <= 0 {
		return fmt.Errorf("the image is empty (%dx%d)", width, height)
	}
	if err := check(int64(max(width, height)), l.OrDefault().ImageSide, "pixels a side", "ImageSide"); err != nil {
		return err
	}
	return l.CheckBytes(4 * int64(width) * int64(height))
}

// CheckBytes refuses an allocation of n bytes. A negative n counts as an overflow.
func (l Limits) CheckBytes(n int64) error { return check(n, l.OrDefault().Bytes, "bytes", "Bytes") }

// CheckEntries refuses a container of n entries.
func (l Limits) CheckEntries(n int64) error {
	return check(n, l.OrDefault().Entries, "entries", "Entries")
}

// CheckNodes refuses a tree of n nodes.
func (l Limits) CheckNodes(n int) error {
	return check(int64(n), l.OrDefault().Nodes, "nodes", "Nodes")
}

// CheckNesting refuses n levels of nesting.
func (l Limits) CheckNesting(n int) error {
	return check(int64(n), l.OrDefault().Nesting, "levels of nesting", "Nesting")
}

// CheckDepth refuses a chain of n declared dependencies.
func (l Limits) CheckDepth(n int) error {
	return check(int64(n), l.OrDefault().Depth, "dependencies in a chain", "Depth")
}

func check(n, limit int64, unit, field string) error {
	if n < 0 || n > limit {
		return fmt.Errorf("%d %s is %w of %d (Limits.%s)", uint64(n), unit, ErrLimit, limit, field)
	}
	return nil
}
