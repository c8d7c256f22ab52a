package texture

import (
	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/video"
)

// cookFast is [formats.Format.CookFast]: the pixels as they are, a JPEG's too.
func cookFast(data []byte, flags formats.Flags, limits formats.Limits) ([]byte, error) {
	if video.IsAnimatedGIF(data) {
		return nil, nil
	}
	img, err := Decode(data, flags, limits)
	if err != nil {
		return nil, err
	}
	defer img.Release()
	return EncodeRaw(img), nil
}
