package wwproj_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/wwproj"
)

var fixtures = []string{"real", "real-notoc", "documented"}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func fixture(name string) []byte { return must(os.ReadFile("testdata/" + name + ".wwproj")) }

func TestEveryFieldIsReadAndWrittenBack(t *testing.T) {
	type row struct {
		Marker, ID, Name, Archive, FullPath, RefPath, Associated string
		Span                                                     uint8
		HasHeader                                                bool
	}
	type listing struct {
		Layout, TOC string
		Entries     []row
	}
	for _, name := range fixtures {
		var want listing
		if err := json.Unmarshal(must(os.ReadFile("testdata/"+name+".entries.json")), &want); err != nil {
			t.Fatal(err)
		}
		p := must(wwproj.Parse(fixture(name), formats.Limits{}))
		got := listing{Layout: map[wwproj.Layout]string{wwproj.Real: "real", wwproj.Documented: "documented"}[p.Layout], TOC: p.TOC}
		for _, c := range p.Changes {
			got.Entries = append(got.Entries, row{c.Marker, fmt.Sprintf("%016X", c.ID), c.Name, c.Archive, c.FullPath, c.RefPath, c.Associated, c.Span, c.HasHeader != 0})
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\ngot  %+v\nwant %+v", name, got, want)
		}
		if !bytes.Equal(p.Bytes(), fixture(name)) {
			t.Errorf("%s changes when it is written again", name)
		}
	}
}

func TestPathIDIsWebWorks(t *testing.T) {
	for path, want := range map[string]uint64{
		"": 0xB25B15E575E1C3D0, "a": 0xAF151533A715AD2A, "textures/a.png": 0x924C2324BE884EBA, `Textures\\A.PNG`: 0x924C2324BE884EBA,
		"/textures/a.png": 0xBC57EA38DE926C38, "ui/café.texture": 0xA76E9F7023C9C306,
	} {
		if got := wwproj.PathID(path); got != want {
			t.Errorf("%q: got %016X, want %016X", path, got, want)
		}
	}
}

func TestTruncationIsAnErrorUnlessBetweenEntries(t *testing.T) {
	for _, name := range fixtures {
		data := fixture(name)
		whole := must(wwproj.Parse(data, formats.Limits{}))
		for n := 1; n < len(data); n++ {
			p, err := wwproj.Parse(data[:n], formats.Limits{})
			if err != nil && !strings.Contains(err.Error(), "truncated") {
				t.Errorf("%s cut at %d: %v", name, n, err)
			}
			if err == nil && len(p.Changes) > 0 && !reflect.DeepEqual(p.Changes, whole.Changes[:len(p.Changes)]) {
				t.Errorf("%s cut at %d is misread: %+v", name, n, p)
			}
		}
	}
}

func FuzzProject(f *testing.F) {
	for _, name := range fixtures {
		f.Add(fixture(name))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := wwproj.Parse(data, formats.Limits{})
		if err == nil && !bytes.Equal(p.Bytes(), data) {
			t.Errorf("written again as %q", p.Bytes())
		}
	})
}
