//go:build !satchel_lite

package texture

import (
	"encoding/binary"
	"errors"
	"image"

	"github.com/jsummers/gobmp"
	"golang.org/x/image/bmp"

	"github.com/satchel/satchel/formats"
)

func decodeBMP(data []byte, limits formats.Limits) (*Image, error) {
	var h struct {
		_                 [10]byte
		Offset, Size      uint32
		_                 [12]byte
		Compression, Used uint32
	}
	const rle8, rle4, bitFields = 1, 2, 3
	if _, err := binary.Decode(data, binary.LittleEndian, &h); err != nil || h.Size < 40 {
		h.Compression = 0 // older headers end before it
	}
	// gobmp takes the end of the file for the end of the runs.
	if (h.Compression == rle8 || h.Compression == rle4) && int64(h.Offset)+int64(h.Used) > int64(len(data)) {
		return nil, errShort
	}
	// bmp is the faster. gobmp also reads run lengths, bit fields and old headers.
	src, err := library{bmp.DecodeConfig, bmp.Decode, 8}.read(data, limits)
	if errors.Is(err, bmp.ErrUnsupported) {
		src, err = library{gobmp.DecodeConfig, gobmp.Decode, 0}.read(data, limits)
	}
	if err != nil {
		return nil, err
	}
	var img *Image
	switch src := src.(type) {
	case *image.RGBA: // opaque
		img = flat((*image.NRGBA)(src))
	case *image.NRGBA:
		img = flat(src)
	default:
		return From(src), nil
	}
	if h.Compression != bitFields {
		fillUnusedAlpha(img.Layers[0][0].Pix)
	}
	return img, nil
}
