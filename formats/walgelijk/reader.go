// Package walgelijk reads and writes the Walgelijk engine's asset packages. A
// package is a set of files, which may be in a WAA file, a tar, a zip or a folder.
package walgelijk

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/tree"
	"github.com/satchel/satchel/internal/vfs"
)

// Package is an open package, and a [formats.Container]. Its assets are a tree
// like any other, so sidecars and variants among them count.
type Package struct {
	*tree.Tree
	files, assets *vfs.Index
	manifest      manifest
	hexIDs        bool
	warnings      []error
	known         sync.Map // an asset's path to its *metadata

	mu   sync.Mutex
	byID map[int32]string    // nil until needed
	tags map[string][]string // likewise; see tagged
}

// Match reports whether fsys is laid out as a package, if perhaps an incomplete one.
func Match(fsys fs.FS) (bool, error) {
	root, err := vfs.NewIndex(fsys, formats.Limits{}, false).Dir(".")
	if err != nil {
		return false, err
	}
	lacks := len(missing(root))
	return lacks == 0 || lacks <= 2 && slices.Contains(root.Dirs, metadataDir), nil
}

func missing(root *vfs.Dir) []string {
	return slices.DeleteFunc(slices.Clone(required), func(name string) bool { return slices.Contains(root.Files, name) })
}

// Open reads the package whose files are in fsys. An asset's metadata is read when it is looked up.
func Open(fsys fs.FS, limits formats.Limits) (*Package, error) {
	p := &Package{files: vfs.NewIndex(fsys, limits, false)}
	root, err := p.files.Dir(".")
	if err != nil {
		return nil, err
	}
	if lacks := missing(root); len(lacks) > 0 {
		return nil, fmt.Errorf("this Walgelijk package lacks %s", strings.Join(lacks, " and "))
	}
	if err := p.readJSON(manifestFile, &p.manifest); err != nil {
		return nil, err
	}
	if p.manifest.Name = cmp.Or(p.manifest.Name, string(p.manifest.ID)); p.manifest.Name == "" {
		return nil, errors.New(manifestFile + " has no Name")
	}
	p.hexIDs = p.manifest.hexIDs()
	if p.manifest.Count == 0 && !slices.Contains(root.Dirs, assetsDir) {
		p.assets = vfs.NewIndex(vfs.NewArchive(limits, nil), limits, false)
	} else if p.assets, err = p.files.Folder(assetsDir); err != nil {
		return nil, err
	}
	p.assets.Guard = p.guard
	if p.Tree, err = tree.Open(p.assets, tree.Options{Annotate: p.annotate}); err != nil {
		return nil, err
	}
	if err := p.count(); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

// count warns of lost assets, at no cost while there are as many as the manifest says.
func (p *Package) count() error {
	dirs, _, err := p.assets.Walk()
	count := 0
	for _, d := range dirs {
		count += len(d.Files)
	}
	if err == nil && count != p.manifest.Count {
		p.warnings = p.verifyTables()
	}
	return err
}

func (p *Package) readJSON(name string, v any) error {
	data, err := p.files.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return vfs.Faultf("%s is missing", name)
	}
	if err != nil {
		return err
	}
	if err := formats.UnmarshalJSON(data, v); err != nil {
		return vfs.Faultf("%s: %w", name, err)
	}
	return nil
}

// metadata returns an asset's metadata, and its hash: 0 if it has none.
func (p *Package) metadata(asset string) (m *metadata, hash uint64, err error) {
	if known, ok := p.known.Load(asset); ok {
		m = known.(*metadata)
	} else {
		m = &metadata{}
		if err := p.readJSON(metadataName(asset), m); err != nil {
			return nil, 0, err
		}
		if formats.Fold(m.Path) != formats.Fold(asset) {
			return nil, 0, vfs.Faultf("%s describes another asset, %q", metadataName(asset), m.Path)
		}
		p.known.Store(asset, m)
	}
	if hash, err = strconv.ParseUint(cmp.Or(m.XXH3, "0"), 16, 64); err != nil {
		return nil, 0, vfs.Faultf("%s: XXH3 is %q, not a hash", metadataName(asset), m.XXH3)
	}
	return m, hash, nil
}

func (p *Package) annotate(asset string, e *formats.Entry) error {
	if e.Skimmed {
		if tags, listed := p.tagged()[asset]; listed {
			e.Tags = tagSet(slices.Concat(e.Tags, tags))
			return nil
		}
	}
	m, hash, err := p.metadata(asset)
	if err != nil {
		return err
	}
	e.Tags = tagSet(slices.Concat(e.Tags, m.Tags))
	e.Skimmed, e.Hash, e.MIME = false, hash, cmp.Or(e.MIME, strings.TrimSpace(m.MimeType))
	e.Dependencies = append(slices.Clip(e.Dependencies), m.keys(p.hexIDs)...)
	return nil
}

// tagSet trims and sorts tags in place, and drops blanks and repeats, all of which the packer keeps.
func tagSet(tags []string) []string {
	for i := range tags {
		tags[i] = strings.TrimSpace(tags[i])
	}
	slices.Sort(tags)
	return slices.DeleteFunc(slices.Compact(tags), func(tag string) bool { return tag == "" })
}

// tagged returns each asset's tags as the tables have them. If those cannot be read
// it is empty, which leaves the metadata to answer, and the fault to Verify.
func (p *Package) tagged() map[string][]string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.tags == nil {
		var err error
		if p.tags, err = p.groupsOf(tagTable); err != nil {
			p.tags = map[string][]string{}
		}
	}
	return p.tags
}

// guard checks an asset against its metadata as it is read.
func (p *Package) guard(asset string, r io.ReadSeekCloser) (io.ReadSeekCloser, error) {
	m, hash, err := p.metadata(asset)
	if err != nil {
		return nil, err
	}
	size, err := vfs.Size(r)
	switch {
	case err != nil:
		return nil, err
	case size != m.Size:
		return nil, vfs.Faultf("%s has %d bytes, but its metadata gives the size %d", asset, size, m.Size)
	case hash == 0:
		return r, nil
	}
	sum := xxh3.New()
	return vfs.Checked(r, size, sum, func() error {
		if sum.Sum64() != hash {
			return vfs.Faultf("%s is damaged or has changed: its XXH3 hash does not match its metadata", asset)
		}
		return nil
	}), nil
}

// About returns the package's name and ID.
func (p *Package) About() formats.About {
	return formats.About{
		Name: p.manifest.Name, ID: decimal(ID(p.manifest.Name)),
		Warnings: slices.Concat(p.warnings, p.Tree.About().Warnings),
	}
}

// LookupID returns the asset whose path hashes to a decimal ID.
func (p *Package) LookupID(id string) ([]formats.Entry, error) {
	number, err := strconv.ParseInt(id, 10, 32)
	if err != nil {
		return nil, nil //nolint:nilerr // no asset has such an ID
	}
	byID, err := p.paths()
	asset, ok := byID[int32(number)]
	if !ok {
		return nil, err
	}
	key, _, _ := formats.SplitVariant(asset)
	entries, err := p.Lookup(key)
	return slices.DeleteFunc(entries, func(e formats.Entry) bool { return e.Path != formats.Clean(asset) }), err
}

// paths hashes the paths rather than read the GUID table, whose IDs some versions wrote ambiguously.
func (p *Package) paths() (map[int32]string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.byID == nil {
		dirs, _, err := p.assets.Walk()
		if err != nil {
			return nil, err
		}
		p.byID = map[int32]string{}
		for _, d := range dirs {
			for _, base := range d.Files {
				p.byID[ID(d.Join(base))] = d.Join(base)
			}
		}
	}
	return p.byID, nil
}

// Refresh takes note that files of a package in a folder have changed.
func (p *Package) Refresh([]string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.files.Forget()
	p.known.Clear()
	p.byID, p.tags = nil, nil
	return p.Tree.Refresh([]string{"."})
}
