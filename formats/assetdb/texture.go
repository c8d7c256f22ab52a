package assetdb

import (
	"fmt"
	"image"
	"math/bits"
	"sync"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/texture"
	"github.com/satchel/satchel/internal/sized"
)

// A TEXTURE is its width, height and depth, a count of channels, and a slice of pixels.
const (
	channels      = 4
	channelsAt    = 3 * 4
	textureHeader = channelsAt + 1 + 8
)

type textureBlob struct {
	width, height, depth uint32
	pixels               []byte
}

func splitTexture(blob []byte) (textureBlob, error) {
	pixels, rest, ok := sized.Cut(blob[min(len(blob), channelsAt+1):], 1)
	if !ok || len(rest) > 0 {
		return textureBlob{}, fmt.Errorf("the TEXTURE's %d bytes are not a header and the pixels that it counts", len(blob))
	}
	t := textureBlob{le.Uint32(blob), le.Uint32(blob[4:]), le.Uint32(blob[8:]), pixels}
	if blob[channelsAt] != channels {
		return t, fmt.Errorf("the TEXTURE has %d channels, not %d", blob[channelsAt], channels)
	}
	overflow, size := bits.Mul64(uint64(t.width)*uint64(t.height), uint64(t.depth)*channels)
	if overflow != 0 || size == 0 || size != uint64(len(pixels)) {
		return t, fmt.Errorf("the TEXTURE is %dx%dx%d, but has %d bytes of pixels", t.width, t.height, t.depth, len(pixels))
	}
	return t, nil
}

// cook returns t in Satchel's own cooked form, which every game can read, with
// or without this package. So a pack can store it as it is.
func (t textureBlob) cook(limits formats.Limits) ([]byte, error) {
	width, height := int(t.width), int(t.height)
	if err := limits.CheckImage(width, height); err != nil {
		return nil, err
	}
	if err := limits.CheckImage(1, int(t.depth)); err != nil {
		return nil, err
	}
	img := &texture.Image{}
	if t.depth > 1 {
		img.Kind = texture.Volume
	}
	for rest, size := t.pixels, channels*width*height; len(rest) > 0; rest = rest[size:] {
		layer := &image.NRGBA{Pix: rest[:size], Stride: channels * width, Rect: image.Rect(0, 0, width, height)}
		img.Layers = append(img.Layers, []*image.NRGBA{layer})
	}
	return texture.EncodeRaw(img), nil
}

// textureGrowth is how much longer the cooked form is than the blob. It is a few
// bytes more for a large or deep texture, but to find those would take reading the blob.
var textureGrowth = sync.OnceValue(func() int64 {
	cooked, _ := textureBlob{1, 1, 1, make([]byte, channels)}.cook(formats.Limits{})
	return int64(len(cooked) - channels - textureHeader)
})

// encodeTexture returns nil for an image that a TEXTURE has no room for.
func encodeTexture(img *texture.Image, hasGrid bool) []byte {
	fits := img.Kind == texture.Flat || img.Kind == texture.Volume && len(img.Layers) > 1
	if !fits || len(img.Layers[0]) > 1 || hasGrid && img.Padding != (image.Point{}) {
		return nil
	}
	first := img.Layers[0][0]
	size := len(img.Layers) * len(first.Pix)
	blob := make([]byte, 0, textureHeader+size)
	for _, n := range []int{first.Rect.Dx(), first.Rect.Dy(), len(img.Layers)} {
		blob = le.AppendUint32(blob, uint32(n))
	}
	blob = le.AppendUint64(append(blob, channels), uint64(size))
	for _, layer := range img.Layers {
		blob = append(blob, layer[0].Pix...)
	}
	return blob
}
