package bpkg

import (
	"os"
	"slices"

	"github.com/satchel/satchel/formats"
)

// previous is an earlier pack whose blocks may be copied. The zero value has none.
type previous struct {
	file    *os.File
	pack    *Pack
	records map[recipe]*record
}

// recipe is all that an entry's blocks depend on, apart from the cooker. It has no key, so a renamed file is found too.
type recipe struct {
	hash  uint64
	kind  formats.Type
	ext   string
	flags formats.Flags
}

func (r *record) recipe() recipe { return recipe{r.Hash, r.Type, r.Ext(), r.Flags} }

// openPrevious passes over a file that is missing, damaged or made otherwise than like, since that only costs time.
func openPrevious(path string, like *index, limits formats.Limits) (p previous) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return p
	}
	if p.file, err = os.Open(path); err != nil {
		return p
	}
	p.pack, err = Open(p.file, info.Size(), limits)
	if err != nil || p.pack.index.cooker != like.cooker || p.pack.index.blockSize != like.blockSize {
		return p
	}
	p.records = make(map[recipe]*record, p.pack.index.count)
	for n := range p.pack.index.pages {
		records, _ := p.pack.index.records(n)
		for i := range records {
			if r := &records[i]; r.reusable && r.Size > 0 {
				p.records[r.recipe()] = r
			}
		}
	}
	return p
}

func (p previous) close() {
	if p.file != nil {
		p.file.Close()
	}
}

// reuse does the work of writer.prepare, if the pack has sound blocks that were made from the same source in the same way.
func (p previous) reuse(r *record) (frames []byte, ok bool) {
	old := p.records[r.recipe()]
	if old == nil || !r.reusable || p.pack.limits.CheckBytes(old.Stored) != nil {
		return nil, false
	}
	frames = make([]byte, old.Stored)
	start := old.blocks[0].Offset
	if p.pack.readAt(frames, start) != nil {
		return nil, false
	}
	for _, b := range old.blocks {
		if b.Check(frames[b.Offset-start:][:b.Size]) != nil {
			return nil, false
		}
	}
	r.Cooked, r.Size, r.Width, r.Height, r.blocks = old.Cooked, old.Size, old.Width, old.Height, slices.Clone(old.blocks)
	return frames, true
}
