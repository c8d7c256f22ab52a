package build

import (
	"testing"

	"github.com/satchel/satchel/formats"
)

func FuzzConfig(f *testing.F) {
	f.Add([]byte(`{"common":[{"root_folder":"a\\","assets":["x/**"]}],"config":[{"database":"a.db","assets":["#t","{a,b}.png"],"exclude":["/x","*.psd"]}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		jobs, _ := parseConfig(data, "base")
		for _, job := range jobs {
			if err := job.Check(); err != nil || len(job.picks) != len(job.Sources) {
				t.Fatalf("%+v: %v", job, err)
			}
			exclude, _ := newPatterns(job.Exclude, true)
			exclude.match(&formats.Entry{Key: "x/a.png", Path: "x/a.png"})
		}
	})
}

func TestPatterns(t *testing.T) {
	e := formats.Entry{Key: "UI/menu/a[1].png", Path: "art/a.png", Locale: "ja", Tags: []string{"HUD"}}
	for pattern, want := range map[string][2]bool{ // when picking, and when excluding
		"ui/menu/A[1].png": {true, true}, `ui\menu\`: {true, true}, "ui/**": {true, true}, "**/*@ja.png": {true, true},
		"art": {true, true}, "#hud": {true, true}, "/ui": {true, true}, "**": {true, true},
		"*.png": {false, true}, "menu": {false, true}, "ui/*": {false, true},
		"/menu": {}, "ui/men": {}, "#h": {}, "*.psd": {},
	} {
		for i, anywhere := range []bool{false, true} {
			set, err := newPatterns([]string{pattern}, anywhere)
			if err != nil || set.match(&e) != want[i] || (len(set.unused()) == 0) != want[i] {
				t.Errorf("%q, anywhere %v: want %v (%v)", pattern, anywhere, want[i], err)
			}
		}
	}
}
