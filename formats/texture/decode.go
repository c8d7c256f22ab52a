package texture

import (
	"errors"
	"fmt"

	"github.com/satchel/satchel/formats"
)

var errShort = errors.New("the file ends early")

// Decode reads an image file, told by its content, and applies the import flags.
// It also reads the cooked form, whose flags are applied already.
// The result shares no memory with data.
func Decode(data []byte, flags formats.Flags, limits formats.Limits) (*Image, error) {
	if IsCooked(data) {
		return decodeCooked(data, limits)
	}
	c := codecOf(data)
	if c == nil {
		return nil, errors.New("not an image in a known format (PNG, JPEG, GIF, BMP, WebP, QOI, TGA or DDS)")
	}
	if c.decode == nil {
		return nil, fmt.Errorf("the %s format %w; export it as PNG", c.name, formats.ErrUnsupported)
	}
	img, err := c.decode(data, limits)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.name, err)
	}
	if err := img.Apply(flags, limits); err != nil {
		return nil, err
	}
	return img, nil
}
