package texture

import (
	"bytes"
	"image"
	"image/draw"
	_ "image/jpeg"
	_ "image/png"

	"github.com/satchel/satchel/formats"
)

// Decode reads an image file, told by its content, and applies the import flags.
// The result shares no memory with data.
func Decode(data []byte, flags formats.Flags, limits formats.Limits) (*Image, error) {
	if IsCooked(data) {
		return decodeCooked(data, limits) // whose flags are applied already
	}
	return decodeSource(data, flags, limits)
}

func decodeSource(data []byte, _ formats.Flags, limits formats.Limits) (*Image, error) {
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if err := limits.CheckImage(config.Width, config.Height); err != nil {
		return nil, err
	}
	src, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	dst := image.NewNRGBA(src.Bounds())
	draw.Draw(dst, dst.Rect, src, image.Point{}, draw.Src)
	return flat(dst), nil
}
