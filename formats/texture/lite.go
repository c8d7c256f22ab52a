//go:build satchel_lite

package texture

import (
	"errors"

	"github.com/satchel/satchel/formats"
)

// canCook is false so that a small game links no zstd encoder, which is half a megabyte of wasm.
const canCook = false

// The decoders of WebP and BMP are a third of a megabyte more.
var errLite = errors.New("the build tag satchel_lite leaves this format out; export it as PNG or JPEG")

func decodeWebP([]byte, formats.Limits) (*Image, error) { return nil, errLite }
func decodeBMP([]byte, formats.Limits) (*Image, error)  { return nil, errLite }
