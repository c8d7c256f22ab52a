package texture

import (
	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/video"
)

// decodeGIF gives the first frame.
func decodeGIF(data []byte, limits formats.Limits) (img *Image, err error) {
	g, err := video.DecodeGIF(data, 1, limits)
	if err != nil {
		return nil, err
	}
	for frame := range g.Frames {
		img = flat(frame)
	}
	return img, nil
}
