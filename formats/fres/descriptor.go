// Package fres reads and writes FragEngine resource descriptors. A .fres file
// names one data file and the keyed resources in it: a single loose file, a
// DEFLATE batch (.cpkg), or a pack (.bpkg).
package fres

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/platform"
)

// FileType says how a data file holds its resources.
type FileType int

// The values of DataFileType.
const (
	Single FileType = iota // the file is the resource
	Batch                  // a .cpkg: the resources end to end, as one raw DEFLATE stream
	Pack                   // a .bpkg
)

// Descriptor is a .fres file.
type Descriptor struct {
	DataFilePath         string // from the descriptor's folder
	DataFileType         FileType
	DataFileSize         uint64 // on disk; 0 means unknown
	DataFileHash         uint64 // XXH3-64 of the file on disk; 0 means unknown
	UncompressedFileSize uint64
	BlockSize            uint64 // of a Pack
	BlockCount           uint32
	ResourceCount        uint32
	Resources            []Resource // nil means one, named after the data file

	SatchelName string `json:",omitempty"` // the package's name; FragEngine ignores it
	// SatchelNext describes the data file that is about to replace this one; see [Library.Bridge].
	SatchelNext *Descriptor `json:",omitempty"`
}

// Resource is one variant of one asset.
type Resource struct {
	ResourceKey     string
	ResourceType    formats.Type
	PlatformFlags   platform.Flags `json:",omitzero"`
	ImportFlags     formats.Flags  `json:",omitzero"`
	DataOffset      uint64         // in the inflated data
	DataSize        uint64         // 0 means up to the next greater offset, or the end
	DependencyCount uint32         `json:",omitzero"`
	Dependencies    []string       `json:",omitempty"`

	Satchel *Extra `json:",omitempty"`
}

// Extra is what an entry can have and FragEngine has no field for. FragEngine ignores it.
type Extra struct {
	Path   string   `json:",omitempty"` // of the source file, in a batch
	Locale string   `json:",omitempty"` // also spelled in ResourceKey, to keep that unique
	Tags   []string `json:",omitempty"`
	MIME   string   `json:",omitempty"`
}

// Parse reads a descriptor, and cuts its lists to their counts.
func Parse(data []byte, limits formats.Limits) (*Descriptor, error) {
	d := &Descriptor{}
	if err := formats.UnmarshalJSON(data, d); err != nil {
		return nil, err
	}
	if next := d.SatchelNext; next != nil {
		if _, err := next.checked(limits); err != nil {
			return nil, fmt.Errorf("SatchelNext: %w", err)
		}
	}
	return d.checked(limits)
}

func (d *Descriptor) checked(limits formats.Limits) (*Descriptor, error) {
	switch {
	case d.DataFilePath == "":
		return nil, errors.New("DataFilePath is missing")
	case d.DataFileType < Single || d.DataFileType > Pack:
		return nil, fmt.Errorf("DataFileType is %d; it must be 0, 1 or 2", d.DataFileType)
	case d.DataFileType == Single && (d.BlockSize != 0 || strings.EqualFold(path.Ext(d.DataFilePath), ".cpkg")):
		return nil, fmt.Errorf("DataFileType is 0, for a single file, but %s is a batch", d.DataFilePath)
	case d.Resources == nil && d.DataFileType == Single:
		return d, nil
	case d.ResourceCount == 0 || uint64(d.ResourceCount) > uint64(len(d.Resources)):
		return nil, fmt.Errorf("ResourceCount is %d, and Resources lists %d", d.ResourceCount, len(d.Resources))
	}
	d.Resources = d.Resources[:d.ResourceCount]
	for i := range d.Resources {
		r := &d.Resources[i]
		if err := r.check(); err != nil {
			return nil, fmt.Errorf("resource %d (%q): %w", i+1, r.ResourceKey, err)
		}
		r.Dependencies = r.Dependencies[:r.DependencyCount:r.DependencyCount]
	}
	return d, limits.CheckEntries(int64(len(d.Resources)))
}

func (r *Resource) check() error {
	switch {
	case r.ResourceKey == "" && r.ResourceType != formats.Ignored:
		return errors.New("ResourceKey is missing")
	case !r.ResourceType.Valid():
		return fmt.Errorf("ResourceType %d is unknown", r.ResourceType)
	case uint64(r.DependencyCount) > uint64(len(r.Dependencies)):
		return fmt.Errorf("DependencyCount is %d, and Dependencies lists %d", r.DependencyCount, len(r.Dependencies))
	case max(r.DataOffset, r.DataSize) > math.MaxInt64/2:
		return errors.New("DataOffset or DataSize is beyond any file")
	}
	return nil
}

// Bytes returns the descriptor's file, with a line for each resource.
func (d *Descriptor) Bytes() []byte {
	data, _ := json.Marshal(d)         // every field can be encoded
	const resource = `{"ResourceKey":` // never inside a string, where quotes are escaped
	return append(bytes.ReplaceAll(data, []byte(resource), []byte("\n"+resource)), '\n')
}

// Add declares e as a resource at the given range of the inflated data.
func (d *Descriptor) Add(e *formats.Entry, offset, size int64) {
	r := Resource{
		ResourceKey: formats.JoinVariant(e.Key, 0, e.Locale), ResourceType: e.Type, PlatformFlags: e.Platform, ImportFlags: e.Flags,
		DataOffset: uint64(offset), DataSize: uint64(size), DependencyCount: uint32(len(e.Dependencies)), Dependencies: e.Dependencies,
	}
	extra := Extra{Locale: e.Locale, Tags: e.Tags, MIME: e.MIME}
	if d.DataFileType == Batch && e.Path != e.Key {
		extra.Path = e.Path
	}
	if extra.Path != "" || extra.Locale != "" || len(extra.Tags) > 0 || extra.MIME != "" {
		r.Satchel = &extra
	}
	d.Resources, d.ResourceCount = append(d.Resources, r), d.ResourceCount+1
}

// key returns r's key without the locale that Add put in it.
func (r *Resource) key() string {
	if r.Satchel == nil || r.Satchel.Locale == "" {
		return r.ResourceKey
	}
	ext, mark := path.Ext(r.ResourceKey), "@"+r.Satchel.Locale
	if end := len(r.ResourceKey) - len(ext); end >= len(mark) && r.ResourceKey[end-len(mark):end] == mark {
		return r.ResourceKey[:end-len(mark)] + ext
	}
	return r.ResourceKey
}

// entry returns r without its size. file is "" in a batch.
func (r *Resource) entry(file string) formats.Entry {
	e := formats.Entry{Key: formats.Clean(r.key()), Platform: r.PlatformFlags, Flags: r.ImportFlags}
	if len(r.Dependencies) > 0 {
		e.Dependencies = r.Dependencies
	}
	if x := r.Satchel; x != nil {
		e.Locale, e.MIME, file = formats.CanonicalLocale(x.Locale), x.MIME, cmp.Or(file, x.Path)
		e.Tags = slices.Compact(slices.Sorted(slices.Values(x.Tags)))
	}
	e.Path = formats.Clean(cmp.Or(file, e.Key))
	e.Type = cmp.Or(r.ResourceType, formats.TypeOf(e.Path))
	return e
}
