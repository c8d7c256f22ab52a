package door

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/satchel/satchel/formats"
)

var (
	mu       sync.RWMutex
	decoders []*Decoder // the latest first

	// Plain returns the decoder for a pointer type that has none registered.
	Plain func(as reflect.Type) *Decoder
	// TypeName returns the name by which a file declares its own type, or "".
	TypeName func(e *formats.Entry, data []byte) string
)

// Register adds a decoder, which comes before all earlier ones.
func Register(d *Decoder) {
	mu.Lock()
	defer mu.Unlock()
	decoders = slices.Concat([]*Decoder{d}, decoders)
}

func all() []*Decoder {
	mu.RLock()
	defer mu.RUnlock()
	return decoders
}

// IsAsset reports whether a decoder is registered for the pointer type t.
func IsAsset(t reflect.Type) bool {
	return slices.ContainsFunc(all(), func(d *Decoder) bool { return d.Asset == t })
}

// Choose returns the decoder for an entry, or for a part of it. A nil as asks
// for the entry's own Go type. It calls read only if the content has a say.
func Choose(e *formats.Entry, isPart bool, as reflect.Type, read func() ([]byte, error)) (*Decoder, error) {
	var candidates []*Decoder
	name := strings.ToLower(e.Key)
	for _, d := range all() {
		if d.Parts != isPart || as != nil && d.Asset != as {
			continue
		}
		for _, ext := range d.Extensions {
			if strings.HasSuffix(name, ext) || e.Ext() == ext {
				return d, nil
			}
		}
		candidates = append(candidates, d)
	}
	if as != nil && len(candidates) < 2 {
		return general(candidates, isPart, as), nil
	}
	typ := e.Type
	// Once the Go type is settled, only a type's name is worth a read.
	named := func(d *Decoder) bool { return len(d.TypeNames) > 0 }
	if (as == nil || slices.ContainsFunc(candidates, named)) && (formats.NeedsContent(e) || typ == formats.Data) {
		data, err := read()
		if err != nil {
			return nil, err
		}
		if declared := TypeName(e, data); declared != "" {
			if i := slices.IndexFunc(candidates, func(d *Decoder) bool { return slices.Contains(d.TypeNames, declared) }); i >= 0 {
				return candidates[i], nil
			}
		}
		typ = formats.Detect(e, data)
	}
	if i := slices.IndexFunc(candidates, func(d *Decoder) bool { return d.Type == typ && typ != formats.Unknown }); i >= 0 {
		return candidates[i], nil
	}
	if as != nil {
		return general(candidates, isPart, as), nil
	}
	if isPart {
		return nil, nil
	}
	return nil, fmt.Errorf("the %s type %w in this build", typ, formats.ErrUnsupported)
}

// general picks, of one Go type's decoders, the one that is not tied to extensions.
func general(candidates []*Decoder, isPart bool, as reflect.Type) *Decoder {
	if i := slices.IndexFunc(candidates, func(d *Decoder) bool { return d.Type != formats.Unknown }); i >= 0 {
		return candidates[i]
	}
	if len(candidates) > 0 {
		return candidates[0]
	}
	if isPart {
		return nil
	}
	return Plain(as)
}
