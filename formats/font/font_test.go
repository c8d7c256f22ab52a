package font_test

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/goregular"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/font"
)

// woffBomb has one table, of four bytes that claim to inflate to 4 GiB.
var woffBomb = "wOFF\x00\x01\x00\x00\x00\x00\x00\x00\x00\x01" + strings.Repeat("\x00", 30) +
	"cmap\x00\x00\x00\x40\x00\x00\x00\x04\xff\xff\xff\xff\x00\x00\x00\x00" + "zlib"

func TestTablesMakeUpNearlyAllOfAFont(t *testing.T) {
	size, err := font.Check(goregular.TTF, formats.Limits{})
	if rest := int64(len(goregular.TTF)) - size; err != nil || rest < 0 || rest > 500 {
		t.Errorf("%d bytes of %d: %v", size, len(goregular.TTF), err)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for file, want := range map[string]string{
		"":                            "not a TrueType",
		"<!DOCTYPE html>":             "not a TrueType",
		"wOF2":                        "WOFF2 has no decoder",
		string(goregular.TTF[:30]):    "cut short",
		string(goregular.TTF[:50000]): `cut short, in its "cvt " table`,
		"ttcf\x00\x01\x00\x00\xff\xff\xff\xff\x00\x00\x00\x00": "claims 4294967295 fonts",
		"\x00\x01" + strings.Repeat("\x00", 20):                `no "cmap"`,
	} {
		if _, err := font.Check([]byte(file), formats.Limits{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := font.Check([]byte(woffBomb), formats.Limits{}); !errors.Is(err, formats.ErrLimit) {
		t.Errorf("a bomb gave %v", err)
	}
}

func FuzzCheck(f *testing.F) {
	f.Add([]byte(woffBomb))
	f.Add(append([]byte("ttcf\x00\x01\x00\x00\x00\x00\x00\x01\x00\x00\x00\x10"), goregular.TTF[:300]...))
	f.Fuzz(func(t *testing.T, data []byte) {
		if size, err := font.Check(data, formats.Limits{Bytes: 1 << 20}); err == nil && (size < 0 || size > 1<<20) {
			t.Errorf("%d bytes were let through", size)
		}
	})
}
