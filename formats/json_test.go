package formats_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/tailscale/hujson"

	"github.com/satchel/satchel/formats"
)

func agreeWithHujson(t *testing.T, text string) {
	var got, want any
	standard, wantErr := hujson.Standardize([]byte(text + "\n"))
	if wantErr == nil {
		wantErr = json.Unmarshal(standard, &want)
	}
	err := formats.UnmarshalJSON([]byte(text), &got)
	if (err == nil) != (wantErr == nil) || err == nil && !reflect.DeepEqual(got, want) {
		t.Fatalf("%q gives %v, %v; want %v, %v", text, got, err, want, wantErr)
	}
}

func TestEveryShortJSONTextIsReadAsHujsonReadsIt(t *testing.T) {
	var extend func(text string, left int)
	extend = func(text string, left int) {
		if agreeWithHujson(t, text); left > 0 {
			for _, piece := range []string{"[", "]", `{"a":`, "{", "}", ",", "1", `"`, `\`, "//", "/*", "*/", "\n"} {
				extend(text+piece, left-1)
			}
		}
	}
	extend("", 5)
}

func FuzzUnmarshalJSON(f *testing.F) {
	f.Add("{\"a\": [1, /* , */ 2, // ]\r\n], \"//\\\"\": \",]\", /*/ */} // end")
	f.Fuzz(func(t *testing.T, text string) {
		if valid, err := formats.ValidText([]byte(text)); err == nil && string(valid) == text {
			agreeWithHujson(t, text)
		}
	})
}

func TestJSONErrorsGiveThePlace(t *testing.T) {
	for text, want := range map[string]string{
		"/* one\ntwo */ [1,\n  2 3]": "line 3, column 5",
		"[1, /* open":                "line 1, column 5",
		"// one\n[\"two\",]":         "line 2: ",
		strings.Repeat("[", 1e6):     "depth",
	} {
		if err := formats.UnmarshalJSON([]byte(text), new([]int)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q gives %v, want %q", text, err, want)
		}
	}
}
