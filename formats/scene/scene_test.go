package scene_test

import (
	"errors"
	"fmt"
	"image/color"
	"reflect"
	"strings"
	"testing"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/scene"
)

const knight = `{
	"name": "knight", "class": "enemy", "position": [1, 2, 3], "scale": 2,
	"properties": {"health": 10, "ai": {"range": 4.5, "mood": "calm"}, "route": [[0, 1]], "cursed": true},
	"assets": {"body": "knight.png", "cry": "cry.wav"},
	"children": [
		{"name": "arm", "rotation": 90, "children": [{"name": "sword", "properties": {"damage": 3}}]},
		{"name": "shield"}
	]
}`

const captain = `{
	"prefab": "knight", "name": "captain", "position": [5, 6], // Z stays
	"properties": {"ai": {"mood": "angry"}, "cursed": null},
	"assets": {"body": "captain.png", "cry": null},
	"overrides": {
		"arm": {"name": "hand"},
		"arm/sword": {"properties": {"damage": 7}, "children": [{"name": "flame"}]},
		"shield": {"remove": true},
	},
	"children": [{"name": "plume"}]
}`

// link builds text, in which every prefab is the one given.
func link(text string, prefab *scene.Tree) (*scene.Tree, error) {
	f, err := scene.Parse([]byte(text), formats.Limits{})
	if err != nil {
		return nil, err
	}
	var prefabs []*scene.Tree
	for range f.Prefabs {
		prefabs = append(prefabs, prefab)
	}
	var assets []scene.Ref
	for _, ref := range f.Assets {
		assets = append(assets, scene.Ref{Key: strings.TrimPrefix(ref, "/")})
	}
	return f.Link(prefabs, assets)
}

func mustLink(t testing.TB, text string, prefab *scene.Tree) *scene.Tree {
	t.Helper()
	tree, err := link(text, prefab)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func same(t *testing.T, got, want *scene.Node) {
	t.Helper()
	a, errA := got.Encode()
	b, errB := want.Encode()
	if string(a) != string(b) || errA != nil || errB != nil {
		t.Errorf("got %s %v\nwant %s %v", a, errA, b, errB)
	}
}

func TestOverridesChangeTheCopyAndNotThePrefab(t *testing.T) {
	base := mustLink(t, knight, nil)
	same(t, mustLink(t, captain, base).Root, mustLink(t, `{
		"name": "captain", "class": "enemy", "position": [5, 6, 3], "scale": [2, 2, 2],
		"properties": {"health": 10, "ai": {"range": 4.5, "mood": "angry"}, "route": [[0, 1]]},
		"assets": {"body": "captain.png"},
		"children": [
			{"name": "hand", "rotation": [0, 0, 90], "children": [
				{"name": "sword", "properties": {"damage": 7}, "children": [{"name": "flame"}]}]},
			{"name": "plume"}
		]}`, nil).Root)
	same(t, base.Root, mustLink(t, knight, nil).Root)
}

func TestClonesAreIndependent(t *testing.T) {
	original := mustLink(t, knight, nil).Root
	c := original.Clone()
	c.Properties.Group("ai")["mood"] = "angry"
	c.Properties.List("route")[0].([]any)[1] = 9
	c.Find("arm/sword").Properties["damage"] = 0
	c.Find("shield").Assets["paint"] = scene.Ref{Key: "red.png"}
	c.Children[0] = scene.NewNode("stump")
	same(t, original, mustLink(t, knight, nil).Root)
}

func TestASaveLoadsAsItWas(t *testing.T) {
	n := scene.NewNode(`"quoted" <é>`)
	n.Position, n.Scale = [3]float64{0.1, -2, 1e-9}, [3]float64{}
	n.Properties = scene.Properties{"seed": 1<<31 - 1, "speed": 2.0, "tint": color.NRGBA{1, 2, 3, 4}, "bag": []string{"key"}}
	n.Assets["body"] = scene.Ref{Key: "art/hero.json#walk"}
	n.Children = append(n.Children, scene.NewNode("child"))
	data, err := n.Encode()
	if err != nil {
		t.Fatal(err)
	}
	got := mustLink(t, string(data), nil).Root
	p := got.Properties
	if got.Name != n.Name || got.Transform != n.Transform || got.Find("child").Scale != [3]float64{1, 1, 1} || !reflect.DeepEqual(got.Assets, n.Assets) ||
		p.Int("seed") != 1<<31-1 || p.Float("speed") != 2 || p.Color("tint") != (color.NRGBA{1, 2, 3, 4}) || p.List("bag")[0] != "key" {
		t.Errorf("got %+v from %s", got, data)
	}
	n.Children[0] = n
	if _, err := n.Encode(); !errors.Is(err, formats.ErrLimit) {
		t.Errorf("a node inside itself gave %v", err)
	}
}

func TestPrefabsThatGrowWithoutBoundAreRefused(t *testing.T) {
	for _, c := range []struct {
		leaf, level, limit string
		levels             int // that are allowed
	}{
		{`{}`, `{"children": [{"prefab": "a"}, {"prefab": "a"}]}`, "Limits.Nodes", 19},
		{`{}`, `{"children": [{"prefab": "a"}]}`, "Limits.Nesting", 255},
		{fmt.Sprintf(`{"properties": {"a": [%s0]}}`, strings.Repeat("0,", 50_000)), `{"children": [{"prefab": "a"}, {"prefab": "a"}]}`, "Limits.Bytes", 9},
	} {
		tree := mustLink(t, c.leaf, nil)
		for range c.levels {
			tree = mustLink(t, c.level, tree)
		}
		if _, err := link(c.level, tree); !errors.Is(err, formats.ErrLimit) || !strings.Contains(err.Error(), c.limit) {
			t.Errorf("got %v, want %s", err, c.limit)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"place\": [1, 2]}":    `line 2: a node has no field "place"`,
		`{"position": [1]}`:        "two or three numbers",
		"{\"scale\": [1,\n true]}": "line 2: the value must be a number",
		`{"children": {}}`:         `"children" must be an array`,
		`[]`:                       "must be an object",
		`{"assets": {"a": 1}}`:     "a file's name",
		`{"overrides": {"a": {}}}`: `needs a "prefab"`,
		`{"prefab": "k", "overrides": {"arm/axe": {}}}`: `overriding "k": it has no node "arm/axe"`,
	} {
		if _, err := link(text, mustLink(t, knight, nil)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func FuzzLinkAndSave(f *testing.F) {
	f.Add(knight)
	f.Add(captain)
	base := mustLink(f, knight, nil)
	f.Fuzz(func(t *testing.T, text string) {
		tree, err := link(text, base)
		if err != nil {
			return
		}
		nodes := 0
		for range tree.Root.All() {
			nodes++
		}
		if nodes > tree.Size.Nodes {
			t.Errorf("%d nodes were counted as %d", nodes, tree.Size.Nodes)
		}
		if data, err := tree.Root.Encode(); err == nil {
			mustLink(t, string(data), nil)
		}
		same(t, base.Root, mustLink(t, knight, nil).Root)
	})
}
