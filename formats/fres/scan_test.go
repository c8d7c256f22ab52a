package fres

import (
	"encoding/json"
	"os"
	"reflect"
	"testing"
)

func FuzzScanAgreesWithEncodingJSON(f *testing.F) {
	bundled, err := os.ReadFile("testdata/batch/WharfPackage.fres")
	if err != nil {
		f.Fatal(err)
	}
	for _, text := range []string{
		string(bundled),
		`{"SatchelName":"é","Resources":[{"Dependencies":[],"Satchel":{"Path":"p","Locale":"ja","Tags":["a","b"],"MIME":"m"}}]}`,
		`{"Resources":null}`,
	} {
		if _, ok := scan(text); !ok {
			f.Errorf("gave up on %s", text)
		}
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, ok := scan(text)
		if !ok {
			return
		}
		want := &Descriptor{}
		if err := json.Unmarshal([]byte(text), want); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v; want %+v, %v", got, want, err)
		}
	})
}
