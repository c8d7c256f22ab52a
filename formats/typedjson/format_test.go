package typedjson_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/typedjson"
)

func cook(t *testing.T, text string) (formats.Entry, []byte) {
	t.Helper()
	e, data, err := formats.Cook(formats.Entry{Key: "a.json", Path: "a.json", Type: formats.Data}, []byte(text), formats.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return e, data
}

func TestArrayIsStoredAsASizeAndFourByteIntegers(t *testing.T) {
	e, data := cook(t, `{"type":"LEVEL","array":[0,1,2,3,4,5]}`)
	want := "\x18\x00\x00\x00\x00\x00\x00\x00" + "\x00\x00\x00\x00\x01\x00\x00\x00\x02\x00\x00\x00\x03\x00\x00\x00\x04\x00\x00\x00\x05\x00\x00\x00"
	if !e.Cooked || !bytes.Contains(data, []byte(want)) || typedjson.TypeName(data) != "LEVEL" {
		t.Errorf("cooked %v to %q", e.Cooked, data)
	}
}

func TestUncookingGivesTheSameBytes(t *testing.T) {
	text := "\ufeff// first\r\n{ \"type\" /* , */ : \"LEVEL\",\r\n \"a\": [ 1.50, /* ] */ 2e0, ], \"b\": [],\r\n} // last"
	e, data := cook(t, text)
	if _, back, err := formats.Uncook(e, data, formats.Limits{}); !e.Cooked || err != nil || string(back) != text {
		t.Errorf("got %q, %v", back, err)
	}
}

func TestOtherFilesAreNotCooked(t *testing.T) {
	for _, text := range []string{
		`{"a":1,"type":"LEVEL"}`, `{"type":3}`, `{"type":"map","layers":[]}`, `{"type":"tileset"}`, `{"type":"SHADER","val":{}}`,
		"{\"type\":\"a\"}\n{\"type\":\"b\"}\n", `{"type":"LEVEL","cut":[1,`,
	} {
		if e, data := cook(t, text); e.Cooked || string(data) != text {
			t.Errorf("%s was cooked", text)
		}
	}
}

func TestRegisteredFieldsAreReferences(t *testing.T) {
	typedjson.Register("WAVE", "music", "enemies.sprite", "sounds.*")
	text := `{"type":"WAVE","name":"x","Music":"a.ogg","enemies":[{"sprite":"b.png"},{"sprite":["c.png",""]}],"sounds":{"hit":"d.wav"}}`
	e, packed := cook(t, text)
	fromBlob, err := formats.References(&e, packed, formats.Limits{})
	fromText, _ := typedjson.References([]byte(text), formats.Limits{})
	if want := []string{"a.ogg", "b.png", "c.png", "d.wav"}; err != nil || !slices.Equal(fromBlob, want) || !slices.Equal(fromText, want) {
		t.Errorf("got %q and %q, %v", fromBlob, fromText, err)
	}
}

func TestBadBlobsAreRefused(t *testing.T) {
	_, packed := cook(t, `{"type":"LEVEL","a":[1,2],    "b":[0.5]}`)
	for n := range packed {
		if _, err := typedjson.Unpack(packed[:n], formats.Limits{}); err == nil {
			t.Errorf("the first %d bytes unpack", n)
		}
	}
	if _, err := typedjson.Unpack(packed, formats.Limits{Bytes: 8}); !errors.Is(err, formats.ErrLimit) {
		t.Errorf("over the limit: %v", err)
	}
	packed[4]++
	if _, err := typedjson.Unpack(packed, formats.Limits{}); err == nil || !strings.Contains(err.Error(), "version 2") {
		t.Errorf("a later version: %v", err)
	}
}
