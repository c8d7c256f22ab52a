package texture

import "github.com/satchel/satchel/formats/texture/internal/alpha"

// Premultiply turns straight RGBA into the premultiplied form that Ebitengine
// takes, in place, rounding to the nearest value.
func Premultiply(pix []byte) { alpha.Premultiply(pix) }
