package gltf

import (
	"fmt"
	"math"
	"strconv"
)

// document is the JSON of a file, with the names that the specification gives.
type document struct {
	header
	ExtensionsRequired []string

	Buffers     []struct{ URI string }
	BufferViews []struct{ Buffer, ByteOffset, ByteLength, ByteStride integer }
	Accessors   []accessor

	Scene  integer
	Scenes []struct{ Nodes []integer }
	Nodes  []node
	Meshes []struct {
		Name       string
		Primitives []primitive
		Weights    []float32
	}
	Skins []struct {
		Joints              []integer
		InverseBindMatrices *integer
	}
	Animations []animation

	Materials []surface
	Textures  []struct {
		Source, Sampler *integer
		Extensions      struct {
			WebP struct{ Source *integer } `json:"EXT_texture_webp"`
			DDS  struct{ Source *integer } `json:"MSFT_texture_dds"`
		}
	}
	Samplers []struct{ MagFilter, WrapS, WrapT integer }
	Images   []struct {
		URI        string
		BufferView *integer
	}
}

// header is what every version of the format has.
type header struct {
	Asset struct{ Version, MinVersion string }
}

type accessor struct {
	span
	Count      integer
	Type       string
	Normalized bool
	Sparse     *struct {
		Count           integer
		Indices, Values span
	}
}

// span is where an accessor's numbers are.
type span struct {
	BufferView                *integer
	ByteOffset, ComponentType integer
}

type node struct {
	Name               string
	Children           []integer
	Mesh, Skin         *integer
	Matrix             *[16]float32
	Translation, Scale *[3]float32
	Rotation           *[4]float32
	Weights            []float32
}

type primitive struct {
	Attributes              map[string]integer
	Indices, Material, Mode *integer
	Targets                 []map[string]integer
}

type animation struct {
	Name     string
	Channels []struct {
		Sampler integer
		Target  struct {
			Node *integer
			Path string
		}
	}
	Samplers []sampler
}

type sampler struct {
	Input, Output integer
	Interpolation string
}

type surface struct {
	Name                 string
	PBRMetallicRoughness struct {
		BaseColorFactor                            *[4]float32
		MetallicFactor, RoughnessFactor            *float64
		BaseColorTexture, MetallicRoughnessTexture *textureUse
	}
	NormalTexture, OcclusionTexture, EmissiveTexture *textureUse

	EmissiveFactor [3]float64
	AlphaMode      string
	AlphaCutoff    *float64
	DoubleSided    bool
	Extensions     struct {
		Unlit    *struct{}                           `json:"KHR_materials_unlit"`
		Emission struct{ EmissiveStrength *float64 } `json:"KHR_materials_emissive_strength"`
		Glossy   *struct {
			DiffuseFactor                             *[4]float32
			DiffuseTexture, SpecularGlossinessTexture *textureUse
		} `json:"KHR_materials_pbrSpecularGlossiness"`
	}
}

type textureUse struct {
	Index, TexCoord integer
	Scale           *float32
	Extensions      struct {
		Transform *struct {
			Offset   [2]float32
			Rotation float64
			Scale    *[2]float32
			TexCoord *integer
		} `json:"KHR_texture_transform"`
	}
}

// integer is an index, size or code. It is never negative, and the product of two cannot overflow.
type integer int64

// UnmarshalJSON also takes "1.0" and "1e2", as the specification asks.
func (n *integer) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	v, err := strconv.ParseFloat(string(text), 64)
	if err != nil || v != math.Trunc(v) || v < 0 || v > math.MaxInt32 {
		return fmt.Errorf("an index or size is %.40s, not a whole number from 0 to %d", text, math.MaxInt32)
	}
	*n = integer(v)
	return nil
}

// item returns list[i], or an error that says what is missing.
func item[T any](list []T, i integer, what string) (*T, error) {
	if i >= integer(len(list)) {
		return nil, fmt.Errorf("there is no %s %d", what, i)
	}
	return &list[i], nil
}

// or returns *p, or the default for a property that is left out.
func or[T any](p *T, otherwise T) T {
	if p == nil {
		return otherwise
	}
	return *p
}
