package texture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"strings"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/texture/internal/png"
	"github.com/satchel/satchel/formats/video"
)

// A codec reads one image format. It checks the limits before it allocates.
type codec struct {
	name, extensions string
	match            func(data []byte) bool
	weak             bool                                                     // match can mistake other files
	decode           func(data []byte, limits formats.Limits) (*Image, error) // nil for one that is only named in an error
}

// codecs are tried in this order.
var codecs = []codec{
	{name: "PNG", extensions: ".png", match: prefix(png.Signature), decode: decodePNG},
	{name: "JPEG", extensions: ".jpg .jpeg", match: prefix("\xff\xd8\xff"), decode: decodeJPEG},
	{name: "GIF", extensions: ".gif", match: video.IsGIF, decode: decodeGIF},
	{name: "BMP", extensions: ".bmp", match: isBMP, decode: decodeBMP},
	{name: "animated WebP", match: isAnimatedWebP},
	{name: "WebP", extensions: ".webp", match: isWebP, decode: decodeWebP},
	{name: "QOI", extensions: ".qoi", match: prefix("qoif\x00"), decode: decodeQOI},
	{name: "DDS", extensions: ".dds", match: prefix("DDS \x7c\x00\x00\x00"), decode: decodeDDS},
	{name: "TIFF", extensions: ".tif .tiff", match: prefix("II*\x00", "MM\x00*", "II+\x00", "MM\x00+")},
	{name: "PSD", extensions: ".psd", match: prefix("8BPS\x00")},
	{name: "OpenEXR", extensions: ".exr", match: prefix("\x76\x2f\x31\x01")},
	{name: "KTX", match: prefix("\xabKTX "), weak: true},
	{name: "AVIF or HEIC", match: isHEIF, weak: true},
	{name: "TGA", extensions: ".tga", match: isTGA, weak: true, decode: decodeTGA},
	{name: "SVG", extensions: ".svg", match: isSVG, weak: true},
}

func init() {
	for _, c := range codecs {
		formats.Register(formats.Format{
			Name: c.name, Type: formats.Texture, Extensions: strings.Fields(c.extensions),
			Match: c.match, Weak: c.weak, Cook: cookStill, CookFast: cookFast,
		})
	}
}

// cookStill is Cook, but keeps the source of what it cannot decode, or would lose frames of.
func cookStill(data []byte, flags formats.Flags, limits formats.Limits) ([]byte, error) {
	if video.IsAnimatedGIF(data) {
		return nil, nil
	}
	cooked, err := Cook(data, flags, limits)
	if errors.Is(err, formats.ErrUnsupported) {
		return nil, nil
	}
	return cooked, err
}

func codecOf(data []byte) *codec {
	for i := range codecs {
		if codecs[i].match(data) {
			return &codecs[i]
		}
	}
	return nil
}

func prefix(magics ...string) func(data []byte) bool {
	return func(data []byte) bool {
		return slices.ContainsFunc(magics, func(m string) bool { return len(data) >= len(m) && string(data[:len(m)]) == m })
	}
}

// isBMP looks past "BM", with which text can start, to the size of the second header.
func isBMP(data []byte) bool {
	return len(data) >= 26 && string(data[:2]) == "BM" && data[14] >= 12 && binary.LittleEndian.Uint32(data[14:]) <= 124
}

func isWebP(data []byte) bool {
	return len(data) >= 12 && string(data[:4]) == "RIFF" && string(data[8:12]) == "WEBP"
}

func isAnimatedWebP(data []byte) bool { return isWebP(data) && webpChunk(data, "ANIM") != nil }

// webpChunk returns the first chunk with a name, or nil.
func webpChunk(data []byte, name string) []byte {
	for data = data[12:]; len(data) >= 8; {
		size := int(min(int64(binary.LittleEndian.Uint32(data[4:])), int64(len(data)-8)))
		if string(data[:4]) == name {
			return data[8 : 8+size]
		}
		data = data[min(8+size+size%2, len(data)):]
	}
	return nil
}

func isHEIF(data []byte) bool {
	return len(data) > 4 && prefix("ftypavi", "ftyphei", "ftypmif1")(data[4:])
}

func isSVG(data []byte) bool { return bytes.Contains(data[:min(len(data), 4096)], []byte("<svg")) }
