package doctree

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

// plain is the value that encoding/json would give.
func plain(v any) any {
	switch v := v.(type) {
	case int:
		return float64(v)
	case []any:
		for i := range v {
			v[i] = plain(v[i])
		}
	case map[string]any:
		for name := range v {
			v[name] = plain(v[name])
		}
	}
	return v
}

func FuzzJSONAgreesWithEncodingJSON(f *testing.F) {
	for _, seed := range []string{`{"a":[1, -2.5e3,true,null],"b":{"c":"\u00e9\"\\"},"d":[[],[{}],["]"]],"":0}`, `7`, `[01]`, `[1,]`, `[1 2]`, `{,}`, `[-0.1E+2]`, `[ ]`, `{"a":1,/*"b":*/}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		hasA := HasKeys(data, "a")
		if valid := standardJSON(string(data)) != nil; valid != json.Valid(data) {
			t.Fatalf("valid = %v", valid)
		}
		doc, err := JSON(data)
		var want any
		if err != nil || json.Unmarshal(data, &want) != nil {
			return
		}
		if got := plain(Value[map[string]any](doc, doc.Root)); !reflect.DeepEqual(got, want) {
			t.Errorf("got %#v, want %#v", got, want)
		}
		object, _ := want.(map[string]any)
		if _, has := object["a"]; has != hasA && !strings.Contains(string(data), `\u`) {
			t.Errorf("HasKeys = %v", hasA)
		}
	})
}

func TestXMLText(t *testing.T) {
	for source, want := range map[string]string{
		"<a>1,\r\n2</a>":         "1,\n2",
		"<a>x &lt; y</a>":        "x < y",
		"<a>x<!-- c -->y</a>":    "xy",
		"<a><![CDATA[<b>]]></a>": "<b>",
		"<a> <b>inner</b> </a>":  "",
		"<?xml version='1.0' encoding='ISO-8859-1'?><!DOCTYPE a><a>z</a>": "z",
	} {
		if doc, err := XML([]byte(source)); err != nil || doc.Root.Text != want {
			t.Errorf("%q: got %+v, %v; want %q", source, doc, err, want)
		}
	}
}

func TestXMLErrorsGiveTheLine(t *testing.T) {
	for source, want := range map[string]string{
		"<a>\n1\n2\n</b>":             "line 4: invalid XML: <a> is closed by </b>",
		"<a>\n\n<b c=d/>":             "line 3: invalid XML",
		"<a>\n<b/>":                   "line 2: invalid XML: the file ends too soon",
		strings.Repeat("<a>", 20_000): "nested too deeply",
	} {
		if _, err := XML([]byte(source)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", source, err, want)
		}
	}
}
