package formats_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/platform"
)

func TestTypesHaveTheNumbersThatFilesStore(t *testing.T) {
	for number, name := range strings.Fields("unknown ignored texture video shader material animation model audio prefab font data scene script") {
		if got := formats.Type(number).String(); got != name {
			t.Errorf("type %d is %s, want %s", number, got, name)
		}
	}
	if formats.Type(14).Valid() || formats.TypeOf("A.PNG") != formats.Texture || formats.TypeOf("png") != formats.Unknown {
		t.Error("a type is told wrongly")
	}
}

func TestSpellingsOfAKeyFoldAlike(t *testing.T) {
	for _, key := range []string{"UI/Café.PNG", `.\ui\café.png`, "/ui//cafe\u0301.png", "x/../ui/./CAFÉ.png"} {
		if got := formats.Fold(key); got != "ui/café.png" {
			t.Errorf("%q folds to %q", key, got)
		}
	}
	if formats.Fold("a\xfe") == formats.Fold("a\xff") {
		t.Error("names that are not UTF-8 fold together")
	}
}

func TestVariantNames(t *testing.T) {
	for name, want := range map[string]string{
		"icon@windows.png": "icon.png windows ", "water@Metal.kage": "water.kage metal ", "a/title@ja.png": "a/title.png any ja",
		"t@pt_br@web+opengl.txt": "t.txt opengl,web pt-BR", "t@zh-Hant-TW.txt": "t.txt any zh-Hant-TW", "icon@2x@ios.png": "icon@2x.png ios ",
		"icon@2x.png": "icon@2x.png any ", "hero@run.png": "hero@run.png any ", "hero@up.png": "hero@up.png any ",
		"@web.png": "@web.png any ", "a@web/b.png": "a@web/b.png any ", "hero@to-left.png": "hero@to-left.png any ",
	} {
		key, mask, locale := formats.SplitVariant(name)
		if got := fmt.Sprint(key, " ", mask, " ", locale); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func FuzzVariantNamesRoundTrip(f *testing.F) {
	f.Add("a/t@pt-BR@web+opengl.txt")
	f.Add("icon@2x@ios")
	f.Fuzz(func(t *testing.T, name string) {
		type variant struct {
			key    string
			mask   platform.Flags
			locale string
		}
		var first, again variant
		first.key, first.mask, first.locale = formats.SplitVariant(name)
		again.key, again.mask, again.locale = formats.SplitVariant(formats.JoinVariant(first.key, first.mask, first.locale))
		if first != again {
			t.Errorf("%q is %v, then %v", name, first, again)
		}
	})
}

func TestFlags(t *testing.T) {
	f := formats.Flags(" mirrorY ;mipmap=2;;").With("mipmap = 3")
	if value, _ := f.Value("mipmap"); value != "3" || !f.Has("mirrorY") || f.Has("mirrory") || f.Without("mipmap") != "mirrorY" {
		t.Errorf("%q is misread", f)
	}
}

func TestTextIsTheSameHoweverItWasSaved(t *testing.T) {
	for _, saved := range []string{`{"é":1}`, "\ufeff{\"é\":1,} // note", "\xff\xfe{\x00\"\x00\xe9\x00\"\x00:\x001\x00}\x00"} {
		var got map[string]int
		if err := formats.UnmarshalJSON([]byte(saved), &got); err != nil || got["é"] != 1 {
			t.Errorf("%q gives %v, %v", saved, got, err)
		}
	}
	if _, err := formats.ValidText([]byte("caf\xe9")); err == nil || !strings.Contains(err.Error(), "UTF-8") {
		t.Errorf("Latin-1 gives %v", err)
	}
}

func TestReadingStopsAtTheLimit(t *testing.T) {
	limits := formats.Limits{Bytes: 10}
	read := func(r io.Reader, claimed int64) (string, error) {
		data, err := formats.ReadAll(iotest.OneByteReader(r), claimed, nil, limits)
		return string(data), err
	}
	if got, err := read(strings.NewReader("0123456789"), 2); got != "0123456789" || err != nil {
		t.Errorf("a file that has grown gives %q, %v", got, err)
	}
	for _, claimed := range []int64{2, 11, -1} {
		if _, err := read(strings.NewReader("0123456789a"), claimed); !errors.Is(err, formats.ErrLimit) || !strings.Contains(err.Error(), "Limits.Bytes") {
			t.Errorf("with %d bytes claimed: %v", claimed, err)
		}
	}
	if err := (formats.Limits{}).CheckImage(60000, 1); !errors.Is(err, formats.ErrLimit) {
		t.Errorf("a 60,000-pixel image gives %v", err)
	}
}
