//go:build !satchel_lite

package asset

import (
	"cmp"
	"strings"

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
		Type: formats.Script, Input: Borrowed,
		Decode: func(data []byte, c *Context) (*Script, error) {
			extension := strings.TrimPrefix(c.Entry.Ext(), ".")
			s := &Script{Language: cmp.Or(languages[extension], extension)}
			return s, c.Unmarshal(data, &s.Source)
		},
	})
}
