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
		Name: "cooked texture", Type: formats.Texture, Match: IsCooked, Cook: recook, Uncook: uncook,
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
	flags = flags.Without("mirrorY", "normalsDX", "sRgbToLinear", "layers", "depth", "cubemap")
	size, count := img.size(), len(img.Layers)
	if levels := len(img.Layers[0]); levels > 1 && !flags.Has("mipmap") { // as from a DDS file
		flags = flags.With(levelFlag(levels, size))
	}
	if flags.Has("frames") {
		size = size.Sub(img.Padding) // in the file, padding would count as cells
	} else {
		flags = flags.Without("padPowerOf2")
	}
	grid := Grid{Size: size, Columns: 1, Count: count}
	for count%grid.Columns != 0 || int64(count/grid.Columns)*int64(size.Y) > limits.OrDefault().ImageSide {
		grid.Columns++ // a strip would be too tall to load
	}
	sheet := image.NewNRGBA(image.Rectangle{Max: grid.Cell(count - 1).Max})
	for i, levels := range img.Layers {
		corner := grid.Cell(i).Min
		for y := range size.Y {
			copy(sheet.Pix[sheet.PixOffset(corner.X, corner.Y+y):][:4*size.X], row(levels[0], y))
		}
	}
	var file bytes.Buffer
	err = pngEncoder.Encode(&file, sheet)
	return file.Bytes(), flags.With(layerFlags(img.Kind, grid)), err
}

func layerFlags(kind Kind, grid Grid) formats.Flags {
	shape := formats.Flags(fmt.Sprint(grid.Count))
	if grid.Columns > 1 || grid.Size.X > grid.Size.Y*grid.Count { // a bare count cuts along the longer side
		shape = formats.Flags(fmt.Sprintf("%dx%d", grid.Columns, grid.Count/grid.Columns))
	}
	switch {
	case kind == Array:
		return "layers=" + shape
	case kind == Volume:
		return "depth=" + shape
	case kind == Cube && grid.Columns > 1:
		return "cubemap;layers=" + shape
	case kind == Cube:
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
