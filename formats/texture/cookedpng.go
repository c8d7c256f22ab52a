package texture

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math/bits"
	"sync"

	"github.com/satchel/satchel/formats"
)

func init() {
	formats.Register(formats.Format{
		Name: "cooked texture", Type: formats.Texture, Match: IsCooked, Uncook: uncook,
		Dimensions: func(data []byte) (width, height int) {
			h, _, _ := cutCookedHeader(data)
			return h.width, h.height
		},
	})
}

// uncook returns a cooked texture as a PNG, with its layers one below another.
// The flags that it returns cut those apart, and make the mip levels again.
func uncook(data []byte, flags formats.Flags, limits formats.Limits) ([]byte, formats.Flags, error) {
	img, err := decodeCooked(data, limits)
	if err != nil {
		return nil, flags, err
	}
	defer img.Release()
	flags = flags.Without("mirrorY", "normalsDX", "sRgbToLinear", "layers", "depth", "cubemap").With(layerFlags(img))
	size := img.size()
	if levels := len(img.Layers[0]); levels > 1 && !flags.Has("mipmap") { // as from a DDS file
		flags = flags.With(levelFlag(levels, size))
	}
	if flags.Has("frames") {
		size = size.Sub(img.Padding) // in the file, padding would count as cells
	} else {
		flags = flags.Without("padPowerOf2")
	}
	strip := image.NewNRGBA(image.Rect(0, 0, size.X, size.Y*len(img.Layers)))
	for i, levels := range img.Layers {
		for y := range size.Y {
			copy(row(strip, i*size.Y+y), row(levels[0], y))
		}
	}
	var file bytes.Buffer
	err = pngEncoder.Encode(&file, strip)
	return file.Bytes(), flags, err
}

func layerFlags(img *Image) formats.Flags {
	n := fmt.Sprint(len(img.Layers))
	if size := img.size(); size.X > (size.Y-img.Padding.Y)*len(img.Layers) {
		n = "1x" + n // a bare count would cut along the longer side
	}
	switch {
	case img.Kind == Array:
		return formats.Flags("layers=" + n)
	case img.Kind == Volume:
		return formats.Flags("depth=" + n)
	case img.Kind == Cube:
		return "cubemap"
	}
	return ""
}

func levelFlag(levels int, size image.Point) formats.Flags {
	if levels == bits.Len(uint(max(size.X, size.Y))) {
		return "mipmap"
	}
	return formats.Flags(fmt.Sprint("mipmap=", levels))
}

// A game that opens a texture as a file is waiting for it, so speed counts for more than size.
var pngEncoder = png.Encoder{CompressionLevel: png.BestSpeed, BufferPool: new(pngBuffers)}

type pngBuffers struct{ pool sync.Pool }

func (p *pngBuffers) Get() *png.EncoderBuffer {
	b, _ := p.pool.Get().(*png.EncoderBuffer)
	return b
}

func (p *pngBuffers) Put(b *png.EncoderBuffer) { p.pool.Put(b) }
