package gltf

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/satchel/satchel/formats/material"
)

// Material is a surface's description. Its Color is in linear light.
type Material struct {
	*material.Material
	// Embedded holds, by slot, the images that are inside the file. Those slots' Maps have no File.
	Embedded map[string]*Image
}

// Image is an image file inside a glTF file. Materials that share one have the same pointer.
type Image struct {
	Index int
	Data  []byte
}

// A sampler's codes, which are OpenGL's.
const (
	nearest        = 9728
	clampToEdge    = 33071
	mirroredRepeat = 33648
)

// textures returns the textures by slot.
func (s *surface) textures() map[string]*textureUse {
	uses := map[string]*textureUse{
		"diffuse": s.PBRMetallicRoughness.BaseColorTexture, "metallicRoughness": s.PBRMetallicRoughness.MetallicRoughnessTexture,
		"normal": s.NormalTexture, "occlusion": s.OcclusionTexture, "emissive": s.EmissiveTexture,
	}
	if glossy := s.Extensions.Glossy; glossy != nil {
		uses["diffuse"], uses["specular"] = cmp.Or(uses["diffuse"], glossy.DiffuseTexture), glossy.SpecularGlossinessTexture
	}
	maps.DeleteFunc(uses, func(_ string, use *textureUse) bool { return use == nil })
	return uses
}

func (b *builder) material(i integer) (*Material, error) {
	s, err := item(b.doc.Materials, i, "material")
	if err != nil {
		return nil, err
	}
	m := &Material{Material: s.describe(), Embedded: map[string]*Image{}}
	uses := s.textures()
	for _, slot := range slices.Sorted(maps.Keys(uses)) {
		if err := b.addTexture(m, slot, uses[slot]); err != nil {
			return nil, fmt.Errorf("material %d, %s texture: %w", i, slot, err)
		}
	}
	return m, nil
}

// describe returns all but the textures.
func (s *surface) describe() *material.Material {
	m, pbr := material.New(s.Name), &s.PBRMetallicRoughness
	if glossy := s.Extensions.Glossy; glossy != nil {
		m.Color = or(glossy.DiffuseFactor, m.Color)
	}
	m.Color, m.DoubleSided = or(pbr.BaseColorFactor, m.Color), s.DoubleSided
	glow, strength := s.EmissiveFactor, or(s.Extensions.Emission.EmissiveStrength, 1)
	m.Set("Metallic", or(pbr.MetallicFactor, 1))
	m.Set("Roughness", or(pbr.RoughnessFactor, 1))
	m.Set("Emissive", glow[0]*strength, glow[1]*strength, glow[2]*strength)
	switch s.AlphaMode {
	case "BLEND":
		m.States.DepthWrite = false
	case "MASK":
		m.Set("AlphaCutoff", or(s.AlphaCutoff, 0.5))
	default:
		m.Set("AlphaCutoff", 0)
	}
	if s.Extensions.Unlit != nil {
		m.Set("Unlit", 1)
	}
	return m
}

func (b *builder) addTexture(m *Material, slot string, use *textureUse) error {
	t, err := item(b.doc.Textures, use.Index, "texture")
	if err != nil {
		return err
	}
	source := cmp.Or(t.Source, t.Extensions.WebP.Source, t.Extensions.DDS.Source)
	if source == nil {
		return nil
	}
	image, err := item(b.doc.Images, *source, "image")
	if err != nil {
		return err
	}
	lie := material.NewMap(fileName(image.URI))
	lie.Bump = or(use.Scale, 1)
	if lie.File == "" {
		if m.Embedded[slot], err = once(b.images, *source, func() (*Image, error) { return b.image(*source) }); err != nil {
			return fmt.Errorf("image %d: %w", *source, err)
		}
	}
	var filter, wrapS, wrapT integer
	if t.Sampler != nil {
		s, err := item(b.doc.Samplers, *t.Sampler, "sampler")
		if err != nil {
			return err
		}
		filter, wrapS, wrapT = s.MagFilter, s.WrapS, s.WrapT
	}
	lie.Clamp = wrapS == clampToEdge && wrapT == clampToEdge
	if m.Maps[slot] = lie; slot == "diffuse" {
		modes := map[integer]float64{clampToEdge: 1, mirroredRepeat: 2}
		m.States.Linear = filter != nearest
		m.Set("Wrap", modes[wrapS], modes[wrapT])
	}
	return nil
}

func (f *File) image(i integer) (image *Image, err error) {
	image = &Image{Index: int(i)}
	if source := f.doc.Images[i]; source.BufferView != nil {
		image.Data, _, err = f.view(*source.BufferView)
	} else {
		image.Data, err = decodeDataURI(source.URI)
	}
	return image, err
}

// set returns which set of UVs the texture uses.
func (u *textureUse) set() integer {
	if t := u.Extensions.Transform; t != nil {
		return or(t.TexCoord, u.TexCoord)
	}
	return u.TexCoord
}

// transform applies KHR_texture_transform: it scales, rotates and then moves.
func (u *textureUse) transform(uvs [][2]float32) {
	t := u.Extensions.Transform
	if t == nil {
		return
	}
	scale := or(t.Scale, [2]float32{1, 1})
	sin, cos := float32(math.Sin(t.Rotation)), float32(math.Cos(t.Rotation))
	for i, uv := range uvs {
		x, y := uv[0]*scale[0], uv[1]*scale[1]
		uvs[i] = [2]float32{cos*x + sin*y + t.Offset[0], cos*y - sin*x + t.Offset[1]}
	}
}
