package assetdb

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/material"
	"github.com/satchel/satchel/formats/mesh"
	_ "github.com/satchel/satchel/formats/obj" // so that models compile
	_ "github.com/satchel/satchel/formats/stl"
	"github.com/satchel/satchel/formats/texture"
	"github.com/satchel/satchel/formats/typedjson"
	"github.com/satchel/satchel/internal/sized"
)

// compiled is an item as the tables will hold it.
type compiled struct {
	kind         kind
	blob         []byte
	dependencies []byte
	needs        []string // the keys that a reader finds from dependencies
	extras
}

// compiler turns items into blobs.
type compiler struct {
	formats.WriteOptions
	items    map[string]*formats.Item // by key
	folded   map[string]*formats.Item // by folded key
	previous *Reader                  // may be nil
}

func newCompiler(items []*formats.Item, o formats.WriteOptions, previous *Reader) *compiler {
	c := &compiler{o, make(map[string]*formats.Item, len(items)), make(map[string]*formats.Item, len(items)), previous}
	for _, item := range items {
		c.items[item.Key], c.folded[formats.Fold(item.Key)] = item, item
	}
	return c
}

func warn(o formats.WriteOptions, key string, err error) {
	if o.Warn != nil {
		o.Warn(fmt.Errorf("%s: %w", key, err))
	}
}

func (c *compiler) compile(item *formats.Item) (*compiled, error) {
	e := item.Entry
	data, err := item.Read()
	if err != nil {
		return nil, err
	}
	out := c.reuse(&e, data)
	if out == nil {
		out = &compiled{}
		if err := c.convert(&e, data, out); err != nil {
			return nil, err
		}
		if out.blob != nil && out.dependencies == nil { // a SHADER or MATERIAL also depends on other files
			out.Stamp = stamp(&e, data, out)
		}
	}
	if out.DroppedNormals {
		warn(c.WriteOptions, e.Key, errNormals)
	}
	if out.blob == nil {
		if e, data, err = formats.Uncook(e, data, c.Limits); err != nil {
			return nil, err
		}
		out.kind, out.blob = kindFile, data
		if e.Type == formats.Shader {
			out.kind = kindModule
		}
	}
	if out.dependencies == nil {
		for _, key := range e.Dependencies {
			out.needs, out.dependencies = append(out.needs, key), appendIDs(out.dependencies, c.id(key))
		}
	}
	c.keepExtras(&e, out)
	return out, nil
}

// keepExtras notes what a reader could not work out about e.
func (c *compiler) keepExtras(e *formats.Entry, out *compiled) {
	out.Flags, out.Tags, out.MIME = e.Flags, e.Tags, e.MIME
	if e.Path != e.Key {
		out.Path = e.Path
	}
	if source := cmp.Or(e.Path, e.Key); e.Type != formats.Unknown && e.Type != out.kind.typeAt(source) &&
		(out.kind == kindFile || e.Type != formats.TypeOf(source)) {
		out.Type = &e.Type
	}
	all := slices.Clone(out.needs)
	listed := map[string]bool{}
	for _, key := range all {
		listed[key] = true
	}
	for _, key := range e.Dependencies {
		if !listed[key] {
			all = append(all, key)
		}
	}
	if len(all) > len(out.needs) || slices.ContainsFunc(all, func(key string) bool { return c.items[key] == nil }) {
		out.Dependencies = all
	}
}

// convert leaves out.blob nil for a file that is to be stored as it is.
func (c *compiler) convert(e *formats.Entry, data []byte, out *compiled) (err error) {
	_, isPipelineBlob := material.DecodePipeline(data)
	_, isInstanceBlob := material.DecodeInstance(data)
	if c.Raw && !isPipelineBlob && !isInstanceBlob {
		return nil
	}
	switch typ := formats.Detect(e, data); {
	case typ == formats.Shader && material.IsPipeline(data):
		return c.pipeline(e, data, out)
	case typ == formats.Material && material.IsInstance(data):
		return c.instance(e, data, out)
	case c.Raw:
	case typ == formats.Texture && !bytes.HasPrefix(data, []byte("GIF8")): // a GIF may have frames
		var img *texture.Image
		if img, err = texture.Decode(data, e.Flags, c.Limits); err == nil {
			out.kind, out.blob = kindTexture, encodeTexture(img, e.Flags.Has("frames"))
			img.Release()
		}
	case typ == formats.Model:
		err = c.model(e, data, out)
	case typ == formats.Data:
		var cooked formats.Entry
		if cooked, data, err = formats.Cook(*e, data, c.Limits); cooked.Cooked && typedjson.IsPacked(data) {
			out.kind, out.blob = kindPacked, data
		}
	}
	if errors.Is(err, formats.ErrUnsupported) {
		return nil
	}
	return err
}

var errNormals = errors.New("a MESH has no room for normals: they are dropped, and computed again on loading")

func (c *compiler) model(e *formats.Entry, data []byte, out *compiled) error {
	format := formats.Identify(e, data)
	if format == nil || format.Cook == nil && !e.Cooked {
		return nil // such as glTF, which is more than meshes
	}
	if slices.ContainsFunc([]string{mesh.FlipVertexOrder, mesh.FlipNormals, mesh.FlipTangents}, e.Flags.Has) {
		return nil // normals computed again would not be the ones that the flags ask for
	}
	var m *mesh.Model
	var err error
	if e.Cooked {
		m, err = mesh.DecodeCooked(data, c.Limits)
	} else {
		m, err = mesh.Decode(e, data, c.Limits)
	}
	if err != nil {
		return err
	}
	out.kind = kindMesh
	if out.blob, out.outline = encodeMesh(m); out.blob == nil {
		return nil
	}
	onlyComputed := format.Name == "OBJ" && !bytes.Contains(formats.Text(data), []byte("vn"))
	out.DroppedNormals = len(m.Parts[0].Normals) > 0 && !onlyComputed
	return nil
}

func (c *compiler) pipeline(e *formats.Entry, data []byte, out *compiled) error {
	p, err := material.ParsePipeline(data, e.Dependencies)
	if err != nil {
		return err
	}
	out.kind, out.blob, out.needs = kindShader, p.Blob(), []string{c.key(e, p.Vertex), c.key(e, p.Fragment)}
	out.dependencies = appendIDs(nil, c.id(out.needs[0]), c.id(out.needs[1]))
	return nil
}

func (c *compiler) instance(e *formats.Entry, data []byte, out *compiled) error {
	m, err := material.ParseInstance(data, e.Dependencies)
	if err != nil {
		return err
	}
	shader := c.key(e, m.Shader)
	out.kind, out.needs = kindMaterial, []string{shader}
	var textures []byte
	seen := map[int64]bool{}
	for i, p := range m.Parameters {
		if p.Values != nil {
			continue
		}
		key := c.key(e, p.Texture)
		id := c.id(key)
		if m.Parameters[i].ID, textures = uint64(id), appendIDs(textures, id); !seen[id] {
			out.needs, seen[id] = append(out.needs, key), true
		}
	}
	modules, err := c.modules(shader)
	if err != nil {
		return fmt.Errorf("its shader %s: %w", shader, err)
	}
	if modules == nil {
		warn(c.WriteOptions, e.Key, fmt.Errorf("%q is not a SHADER in this database, so the IDs of its modules are stored as 0", shader))
		modules = appendIDs(nil, 0, 0)
	}
	out.blob, out.dependencies = m.Blob(), sized.Append(append(appendIDs(nil, c.id(shader)), modules...), textures)
	return nil
}

// modules returns the dependency row of a SHADER, or nil if the key is not one.
func (c *compiler) modules(key string) ([]byte, error) {
	item := c.items[key]
	if item == nil {
		return nil, nil
	}
	data, err := item.Read()
	var out compiled
	if err == nil && material.IsPipeline(data) {
		err = c.pipeline(&item.Entry, data, &out)
	}
	return out.dependencies, err
}

// key returns what a reference in e's file means: an item beside that file, else a key from the root.
func (c *compiler) key(e *formats.Entry, ref string) string {
	fromRoot := formats.Clean(ref)
	candidates := []string{formats.Clean(path.Dir(e.Path) + "/" + ref), fromRoot}
	if strings.HasPrefix(ref, "/") {
		candidates = candidates[1:]
	}
	for _, key := range candidates {
		if item := c.find(key); item != nil {
			return item.Key
		}
	}
	return fromRoot
}

func (c *compiler) find(key string) *formats.Item {
	return cmp.Or(c.items[key], c.folded[formats.Fold(key)])
}

// id returns the ID that a key stands for. A number that is no item's key is an ID itself.
func (c *compiler) id(key string) int64 {
	if item := c.find(key); item != nil {
		return ID(item.Key)
	}
	if id, ok := parseID(key); ok {
		return id
	}
	return ID(key)
}
