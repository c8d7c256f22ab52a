package texture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image/jpeg"

	"github.com/satchel/satchel/formats"
)

func decodeJPEG(data []byte, limits formats.Limits) (*Image, error) {
	// Each block of 64 pixels takes a bit at the least.
	src, err := library{jpeg.DecodeConfig, jpeg.Decode, 8 * 64}.read(data, limits)
	if _, rare := errors.AsType[jpeg.UnsupportedError](err); rare {
		return nil, fmt.Errorf("%w; export it as PNG, or as an 8-bit RGB JPEG with 4:4:4 or 4:2:0 chroma", err)
	} else if err != nil {
		return nil, err
	}
	return upright(From(src), jpegEXIF(data)), nil
}

// jpegEXIF returns the EXIF segment, or nil.
func jpegEXIF(data []byte) []byte {
	const fill, app1, startOfScan = 0xff, 0xe1, 0xda
	for data = data[2:]; len(data) >= 4 && data[0] == fill && data[1] != startOfScan; {
		if data[1] == fill {
			data = data[1:]
			continue
		}
		end := min(2+int(binary.BigEndian.Uint16(data[2:])), len(data))
		if data[1] == app1 && bytes.HasPrefix(data[4:], []byte(exifPrefix)) {
			return data[4:max(end, 4)]
		}
		data = data[end:]
	}
	return nil
}
