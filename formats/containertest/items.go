package containertest

import (
	"math/rand/v2"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/platform"
)

// Item returns an item with the given content. Path, Type, Size and Hash are filled in.
func Item(e formats.Entry, content string) formats.Item {
	if e.Path == "" {
		e.Path = e.Name()
	}
	if e.Type == formats.Unknown {
		e.Type = formats.TypeOf(e.Path)
	}
	e.Size, e.Hash = int64(len(content)), xxh3.HashString(content)
	return formats.Item{Entry: e, Read: func() ([]byte, error) { return []byte(content), nil }}
}

// Items returns entries with every kind of metadata, and content of awkward sizes.
func Items() []formats.Item {
	noise := make([]byte, 300_001)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise) // never fails
	return []formats.Item{
		Item(formats.Entry{Key: "readme.txt", Tags: []string{"docs", "two words"}}, strings.Repeat("read me, ", 20)),
		Item(formats.Entry{Key: "levels/1/Map.txt", Flags: "fast;size=3", Dependencies: []string{"readme.txt"}}, "a map"),
		Item(formats.Entry{Key: "empty.txt"}, ""),
		Item(formats.Entry{Key: "levels/1/deep/er/Big Noise.txt", MIME: "application/x-noise"}, string(noise)),
		Item(formats.Entry{Key: "levels/long.txt"}, strings.Repeat("0123456789abcdef", 20_000)),
		Item(formats.Entry{Key: "chunk.txt"}, string(noise[:512])),
		Item(formats.Entry{Key: "copy of chunk.txt"}, string(noise[:512])),
		Item(formats.Entry{Key: "café/entrée.txt"}, "accents"),
		Item(formats.Entry{Key: "title.txt"}, "any"),
		Item(formats.Entry{Key: "title.txt", Locale: "pt-BR"}, "Brazil"),
		Item(formats.Entry{Key: "title.txt", Platform: platform.Windows | platform.OpenGL}, "Windows"),
		Item(formats.Entry{Key: "title.txt", Platform: platform.Web, Locale: "ja"}, "both"),
		Item(formats.Entry{Key: "twin.txt", Tags: []string{"lower"}}, "lower"),
		Item(formats.Entry{Key: "Twin.txt"}, "upper"),
		Item(formats.Entry{Key: "Boot_Script", Type: formats.Script, Tags: []string{"boot"}}, "typed, with no extension"),
		Item(formats.Entry{Key: "levels", Type: formats.Script}, "named like a folder"),
	}
}
