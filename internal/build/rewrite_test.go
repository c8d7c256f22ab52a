package build

import (
	"encoding/json"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/satchel/satchel/formats/container"
	"github.com/satchel/satchel/resolve"
)

func TestOnlyWholeWordsAreReplaced(t *testing.T) {
	if got, want := replaceWord([]byte("b:a b:a\r\nxb:a b:ab b:ab:a\tb:a"), "b:a", "a"), "a a\r\nxb:a b:ab b:ab:a\ta"; string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// Rewriting keeps JSON valid, and leaves alone a file that names no source.
func FuzzRewrite(f *testing.F) {
	f.Add(`{"a": "base:a\"b.png", "b\\": ["BASE:\u0061.png#x", "base:gone"]}`)
	f.Add(`<image source="base:a&quot;b.png"/>`)
	c, err := container.OpenFS(fstest.MapFS{"a.png": {}, `a"b.png`: {}}, container.Options{})
	if err != nil {
		f.Fatal(err)
	}
	l := &linker{ns: &resolve.Namespace{Mounts: []*resolve.Mount{resolve.NewMount("base", c)}}}
	from, err := l.ns.Resolve("a.png")
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got := l.quoted(&from, []byte(text))
		if json.Valid([]byte(text)) && !json.Valid(got) || !strings.ContainsAny(text, `:\&`) && string(got) != text {
			t.Errorf("got %q", got)
		}
	})
}
