//go:build !satchel_lite

package asset

import (
	"cmp"
	"strings"
	"unsafe"

	"github.com/satchel/satchel/formats"
)

// Script is a program's source, for the game's own interpreter.
type Script struct {
	Source string // UTF-8, without a byte-order mark
	// Language is in lower case: "lua", "javascript", "python", ... It is the
	// bare extension where that is not a known one, and "" where there is none.
	Language string
}

var languages = map[string]string{
	"cs": "csharp", "js": "javascript", "mjs": "javascript", "py": "python",
	"rb": "ruby", "ru": "ruby", "ts": "typescript", "vb": "visualbasic",
}

func init() {
	Register(Decoder[Script]{
		Type: formats.Script,
		Decode: func(data []byte, c *Context) (*Script, error) {
			extension := strings.TrimPrefix(c.Entry.Ext(), ".")
			text, err := formats.ValidText(data)
			source := unsafe.String(unsafe.SliceData(text), len(text)) // nothing else has these bytes
			return &Script{Source: source, Language: cmp.Or(languages[extension], extension)}, err
		},
	})
}
