package sprite_test

import (
	"encoding/json"
	"errors"
	"image"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/sprite"
)

// The names sort otherwise than the file has them, as Aseprite's do past ten frames.
const aseprite = `{"frames": {
	"hero 8.aseprite":  {"frame": {"x": 0, "y": 0, "w": 4, "h": 4}, "duration": 100},
	"hero 9.aseprite":  {"frame": {"x": 4, "y": 0, "w": 4, "h": 4}, "duration": 50},
	"hero 10.aseprite": {"frame": {"x": 8, "y": 0, "w": 4, "h": 4}, "duration": 200},
	"hero 11.aseprite": {"frame": {"x": 12, "y": 0, "w": 4, "h": 4}, "duration": 100}
}, "meta": {"image": "hero.png", "frameTags": [
	{"name": "Walk", "from": 1, "to": 3, "direction": "forward"},
	{"name": "back", "from": 0, "to": 2, "direction": "reverse", "repeat": "2"},
	{"name": "sway", "from": 0, "to": 3, "direction": "pingpong"},
	{"name": "nod", "from": 0, "to": 2, "direction": "pingpong_reverse", "repeat": "3"},
	{"name": "cut", "from": 3, "to": 9}
]}}`

const texturePacker = `{"frames": [
	{"filename": "run_10.png", "frame": {"x": 2, "y": 3, "w": 5, "h": 7}, "rotated": true, "trimmed": true,
	 "spriteSourceSize": {"x": 1, "y": 2, "w": 5, "h": 7}, "sourceSize": {"w": 8, "h": 10}, "pivot": {"x": 0.5, "y": 1}},
	{"filename": "run_2.png", "frame": {"x": 0, "y": 0, "w": 1, "h": 1}},
	{"filename": "icons/key.png", "frame": {"x": 0, "y": 0, "w": 1, "h": 1}}
], "animations": {"mixed": ["icons/key.png", "run_10.png"]}, "meta": {"image": "atlas.png"}}`

const phaser = `{"textures": [
	{"image": "a.png", "frames": [{"filename": "x", "frame": {"x": 0, "y": 0, "w": 1, "h": 1}}]},
	{"image": "b.png", "frames": [{"filename": "y", "frame": {"x": 0, "y": 0, "w": 1, "h": 1}}]}
], "meta": {}}`

func parse(t *testing.T, text string) *sprite.Sheet {
	t.Helper()
	s, err := sprite.Parse([]byte(text), formats.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestClips(t *testing.T) {
	for _, c := range []struct {
		sheet, name string
		cycle       []int
		steps       int64
	}{
		{aseprite, "", []int{0, 1, 2, 3}, 0},
		{aseprite, "walk", []int{1, 2, 3}, 0},
		{aseprite, "back", []int{2, 1, 0}, 6},
		{aseprite, "sway", []int{0, 1, 2, 3, 2, 1}, 0},
		{aseprite, "nod", []int{2, 1, 0, 1}, 7}, // 2 1 0, 1 2, 1 0
		{aseprite, "3-2", []int{3, 2}, 0},
		{texturePacker, "run", []int{1, 0}, 0},
		{texturePacker, "icons/key", []int{2}, 0},
		{texturePacker, "mixed", []int{2, 0}, 0},
	} {
		if got, err := parse(t, c.sheet).Clip(c.name); err != nil || !slices.Equal(got.Cycle, c.cycle) || got.Steps != c.steps {
			t.Errorf("%q: got %v, %v; want %v, %d", c.name, got, err, c.cycle, c.steps)
		}
	}
	if _, err := parse(t, aseprite).Clip("fly"); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "Walk") {
		t.Errorf("an unknown tag gave %v", err)
	}
	if _, err := parse(t, aseprite).Clip("cut"); err == nil {
		t.Error("a tag beyond the frames was played")
	}
	incomplete := strings.Replace(texturePacker, `["icons/key`, `["absent`, 1)
	if _, err := parse(t, incomplete).Clip("mixed"); err == nil || !strings.Contains(err.Error(), `"absent.png"`) {
		t.Errorf("a list with an unknown frame gave %v", err)
	}
}

func TestFrames(t *testing.T) {
	want := sprite.Frame{
		Name: "run_10.png", Rect: image.Rect(2, 3, 9, 8), Rotated: true,
		Size: image.Pt(8, 10), Offset: image.Pt(1, 2), Pivot: [2]float64{4, 10},
	}
	if got := parse(t, texturePacker).Frames[0]; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := parse(t, aseprite).Frames[2]; got.Duration != 200*time.Millisecond || got.Rect.Min.X != 8 {
		t.Errorf("the third frame is %+v", got)
	}
	if got := parse(t, phaser).Frames[1].Page; got != 1 {
		t.Errorf("the second image's frame is on page %d", got)
	}
}

func TestSortingAHashsKeysKeepsItsFramesInOrder(t *testing.T) {
	var generic any
	_ = json.Unmarshal([]byte(aseprite), &generic)
	sorted, _ := json.Marshal(generic)
	if got, want := parse(t, string(sorted)).Frames, parse(t, aseprite).Frames; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSheetsAreToldFromOtherJSON(t *testing.T) {
	e := &formats.Entry{Path: "a.json", Type: formats.Data}
	for text, want := range map[string][]string{
		aseprite: {"hero.png"}, "\ufeff" + texturePacker: {"atlas.png"}, phaser: {"a.png", "b.png"},
		`{"frames": 3, "meta": {}}`: nil, `{"save": ` + aseprite + `}`: nil,
	} {
		refs, err := formats.References(e, []byte(text), formats.Limits{})
		if isSheet := formats.Detect(e, []byte(text)) == formats.Animation; err != nil || !reflect.DeepEqual(refs, want) || isSheet != (want != nil) {
			t.Errorf("%.30q: sheet %v with %q, %v; want %q", text, isSheet, refs, err, want)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		`{"meta": {}}`: `no "frames"`,
		strings.Replace(aseprite, `"w": 4`, `"w": "wide"`, 1):   `line 2: "w" must be a number, not "wide"`,
		strings.Replace(aseprite, `"reverse"`, `"sideways"`, 1): `line 8: "direction"`,
	} {
		if _, err := sprite.Parse([]byte(text), formats.Limits{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{aseprite, texturePacker, phaser} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := sprite.Parse(data, formats.Limits{})
		if err != nil {
			return
		}
		for _, name := range append(s.TagNames(), "", "run", "0-1") {
			if clip, err := s.Clip(name); err == nil && (slices.Min(clip.Cycle) < 0 || slices.Max(clip.Cycle) >= len(s.Frames) || clip.Steps < 0) {
				t.Errorf("%q is %v, of %d frames", name, clip, len(s.Frames))
			}
		}
	})
}
