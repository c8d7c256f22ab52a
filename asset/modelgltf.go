//go:build !satchel_lite

package asset

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/gltf"
	"github.com/satchel/satchel/formats/material"
	"github.com/satchel/satchel/formats/texture"
	"github.com/satchel/satchel/internal/parallel"
)

func openGLTF(data []byte, c *Context) (*gltf.File, error) {
	return gltf.Open(data, func(ref string) ([]byte, error) {
		buffer, _, err := c.Read(ref)
		return buffer, err
	}, c.Limits)
}

func decodeGLTF(data []byte, c *Context) (*Model, error) {
	file, err := openGLTF(data, c)
	if err != nil {
		return nil, err
	}
	source, err := file.Model(c.Entry.Flags)
	if err != nil {
		return nil, err
	}
	materials, err := loadGLTFMaterials(c, source.Parts)
	if err != nil {
		return nil, err
	}
	m := &Model{Parts: make([]Part, len(source.Parts)), Nodes: source.Nodes, Animations: file.Animations(), linear: true}
	for i, p := range source.Parts {
		m.Parts[i] = Part{Name: p.Name, Mesh: p.Mesh, Material: materials[p.Material], Binding: p.Binding}
	}
	c.Charge(source.Size)
	return m, nil
}

// loadGLTFMaterials loads each material that parts use, and each image that those hold, once.
func loadGLTFMaterials(c *Context, parts []gltf.Part) (map[*gltf.Material]*Material, error) {
	materials := map[*gltf.Material]*Material{nil: plainMaterial("")}
	images := map[*gltf.Image]func() (*Texture, error){}
	var used []*gltf.Material
	for _, p := range parts {
		if materials[p.Material] != nil {
			continue
		}
		materials[p.Material], used = new(Material), append(used, p.Material)
		for _, image := range p.Material.Embedded {
			images[image] = sync.OnceValues(func() (*Texture, error) { return loadEmbedded(c, image) })
		}
	}
	return materials, parallel.For(len(used), func(i int) error {
		m, err := loadGLTFMaterial(c, used[i], images)
		if err == nil {
			*materials[used[i]] = *m
		}
		return err
	})
}

func loadGLTFMaterial(c *Context, source *gltf.Material, images map[*gltf.Image]func() (*Texture, error)) (*Material, error) {
	outside := *source.Material
	outside.Maps = maps.Clone(source.Maps)
	maps.DeleteFunc(outside.Maps, func(_ string, lie material.Map) bool { return lie.File == "" })
	m, err := loadMaterial(c, &outside)
	if err != nil {
		return nil, err
	}
	slots := slices.Sorted(maps.Keys(source.Embedded))
	textures := make([]*Texture, len(slots))
	if err := parallel.For(len(slots), func(i int) (err error) {
		textures[i], err = images[source.Embedded[slots[i]]]()
		return err
	}); err != nil {
		return nil, err
	}
	for i, t := range textures {
		if t != nil {
			m.Textures[slots[i]] = t
		}
	}
	files := map[string]string{}
	for slot, lie := range source.Maps {
		files[slot] = lie.File
	}
	m.Maps, m.Images = source.Maps, defaultImages(files)
	return m, nil
}

// loadEmbedded gives nil, and a warning, for an image in a format that has no decoder.
func loadEmbedded(c *Context, image *gltf.Image) (t *Texture, err error) {
	pixels, err := texture.Decode(image.Data, "", c.Limits)
	if err == nil {
		t, err = uploadTexture(c, pixels)
	}
	if err == nil {
		t.Key = fmt.Sprintf("%s#image%d", c.Key, image.Index)
		return t, nil
	}
	if err = fmt.Errorf("image %d: %w", image.Index, err); errors.Is(err, formats.ErrUnsupported) {
		c.Warn(err)
		return nil, nil
	}
	return nil, err
}
