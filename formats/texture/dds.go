package texture

import (
	"encoding/binary"
	"errors"
	"image"

	"github.com/satchel/satchel/formats"
)

type ddsHeader struct {
	_                [3]uint32
	Height, Width, _ uint32
	Depth, Levels    uint32
	_                [11]uint32
	Format           ddsPixelFormat
	_, Caps2         uint32
	_                [3]uint32
}

// dx10Header follows a ddsHeader whose FourCC is "DX10".
type dx10Header struct{ Format, Dimension, Misc, ArraySize, Misc2 uint32 }

// ddsFile is what the two headers come to.
type ddsFile struct {
	kind          Kind
	width, height int
	layers        int64
	levels        int
	encoding      ddsEncoding
	settleAlpha   func(pix []byte) // may be nil
}

func parseDDS(data []byte) (f ddsFile, pixels []byte, err error) {
	const (
		cubemap, allFaces, volume = 0x200, 0xfc00, 0x200000 // in Caps2
		dx10Volume, dx10Cube      = 4, 4                    // Dimension; in Misc
		premultiplied, opaque     = 2, 3                    // in Misc2
	)
	var h ddsHeader
	n, err := binary.Decode(data, binary.LittleEndian, &h)
	if err != nil {
		return f, nil, errShort
	}
	f = ddsFile{width: side(h.Width), height: side(h.Height), layers: 1, levels: max(side(h.Levels), 1)}
	isCube, isVolume := h.Caps2&cubemap != 0, h.Caps2&volume != 0
	switch name := h.Format.name(); name {
	case "DX10":
		var x dx10Header
		more, short := binary.Decode(data[n:], binary.LittleEndian, &x)
		if short != nil {
			return f, nil, errShort
		}
		n, f.layers = n+more, max(int64(x.ArraySize), 1)
		isCube, isVolume = x.Misc&dx10Cube != 0, x.Dimension == dx10Volume
		f.settleAlpha = map[uint32]func([]byte){premultiplied: straighten, opaque: fillAlpha}[x.Misc2&7]
		f.encoding, err = dxgiEncoding(x.Format)
	case "DXT2", "DXT4":
		f.settleAlpha = straighten
		fallthrough
	default:
		if isCube && h.Caps2&allFaces != allFaces {
			return f, nil, errors.New("the cubemap lacks some of its six faces")
		}
		f.encoding, err = h.Format.encoding()
	}
	switch {
	case isVolume:
		f.kind, f.layers = Volume, max(int64(h.Depth), 1)
		f.levels = 1 // the others have fewer slices, so they do not fit into layers
	case isCube:
		f.kind, f.layers = Cube, 6*f.layers
	case f.layers > 1:
		f.kind = Array
	}
	return f, data[n:], err
}

func decodeDDS(data []byte, limits formats.Limits) (*Image, error) {
	f, pixels, err := parseDDS(data)
	if err != nil {
		return nil, err
	}
	size := image.Pt(f.width, f.height)
	if f.levels > max(fullChain(size), 1) {
		return nil, errors.New("there are more mip levels than the size allows")
	}
	if err := checkLayers(size, f.layers, f.levels, limits); err != nil {
		return nil, err
	}
	var layerSize int64
	for level := range f.levels {
		rows, rowSize := f.encoding.measure(levelSize(size, level))
		layerSize += int64(rows) * int64(rowSize)
	}
	if layerSize*f.layers > int64(len(pixels)) {
		return nil, errShort
	}
	img := &Image{Kind: f.kind, Layers: make([][]*image.NRGBA, f.layers)}
	for i := range img.Layers {
		for level := range f.levels {
			s := levelSize(size, level)
			p := img.newPicture(s.X, s.Y)
			pixels = f.encoding.decode(p, pixels)
			if f.settleAlpha != nil {
				f.settleAlpha(p.Pix)
			}
			img.Layers[i] = append(img.Layers[i], p)
		}
	}
	return img, nil
}
