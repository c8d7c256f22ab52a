//go:build !satchel_lite

package asset_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/loader"
)

var campFiles = textFiles{
	"things/sword.png": lettersPNG("st"), "things/axe.png": lettersPNG("ax"),
	"things/sword.prefab":  `{"name": "sword", "properties": {"damage": 3}, "assets": {"sprite": "sword.png", "glint": "sword.png#0"}}`,
	"things/knight.prefab": `{"name": "knight", "children": [{"prefab": "sword.prefab", "position": [1, 0]}]}`,
	"camp.scene": `{"children": [
		{"prefab": "things/knight.prefab"},
		{"prefab": "things/knight.prefab", "name": "captain", "position": [4, 0], "rotation": 90,
		 "overrides": {"sword": {"assets": {"sprite": "things/axe.png"}}}}
	]}`,
}

func nodeLetters(root *asset.Node) string {
	return lettersDrawn(4, 3, func(dst *ebiten.Image) {
		for node, geoM := range asset.Placed(root) {
			if sprite := asset.Slot[asset.Texture](node, "sprite"); sprite != nil {
				dst.DrawImage(sprite.Image, &ebiten.DrawImageOptions{GeoM: geoM})
			}
		}
	})
}

func TestASceneOfPrefabsIsSavedAndLoadedFromAnotherFolder(t *testing.T) {
	looseAndPacked(t, campFiles.fs(), func(t *testing.T, m *loader.Manager) {
		camp := loader.Must(m.Load("camp.scene")).(*asset.Scene)
		world := camp.Instantiate()
		world.Find("knight/sword").Position[0] = 0
		save := textFiles{"slot/1.scene": string(loader.Must(world.Encode())), "slot/things/sword.png": lettersPNG("no")}
		if err := m.MountFS("saves", save.fs(), loader.At("saves")); err != nil {
			t.Fatal(err)
		}
		saved := loader.Must(loader.From[asset.Scene](m, "saves/slot/1.scene")).Root
		if got := nodeLetters(saved); got != "st.. ...a ...x" || asset.Slot[asset.Animation](saved.Find("knight/sword"), "glint") == nil {
			t.Errorf("the save is %s, from %s", got, save["slot/1.scene"])
		}
		if got := nodeLetters(camp.Root); got != ".st. ...a ...x" {
			t.Errorf("the scene is %s", got)
		}
	})
}

func TestPrefabsThatDoubleOrCircleAreRefused(t *testing.T) {
	files := textFiles{"0.prefab": "{}", "a.prefab": `{"prefab": "b.prefab"}`, "b.prefab": `{"children": [{"prefab": "a.prefab"}]}`}
	for i := range 60 {
		files[fmt.Sprint(i+1, ".prefab")] = fmt.Sprintf(`{"children": [{"prefab": "%d.prefab"}, {"prefab": "%[1]d.prefab"}]}`, i)
	}
	m := files.mount(t)
	if _, err := m.Load("60.prefab"); !errors.Is(err, formats.ErrLimit) || !strings.Contains(err.Error(), `"20.prefab"`) {
		t.Errorf("doubling gave %v", err)
	}
	if _, err := m.Load("a.prefab"); err == nil || !strings.Contains(err.Error(), "cycle") {
		t.Errorf("a circle gave %v", err)
	}
}

func TestANestedPrefabReloadsItsUsersInPlace(t *testing.T) {
	m := campFiles.mount(t)
	camp, knight := loader.Must(loader.From[asset.Scene](m, "camp.scene")), loader.Must(loader.From[asset.Prefab](m, "things/knight.prefab"))
	before := knight.Instantiate()
	damage := func(n *asset.Node) int { return n.Find("sword").Properties.Int("damage") }
	textFiles{"things/sword.prefab": `{"name": "sword", "properties": {"damage": 9}}`}.overlay(t, m, func() bool { return damage(knight.Root) == 9 })
	if inScene := damage(camp.Root.Find("captain")); inScene != 9 || damage(before) != 3 {
		t.Errorf("the scene has %d and an earlier copy %d; want 9 and 3", inScene, damage(before))
	}
}

func ExamplePrefab() {
	m := loader.New(loader.Options{})
	defer m.Close()
	_ = m.MountFS("game", campFiles.fs())

	knight := loader.Must(loader.From[asset.Prefab](m, "things/knight.prefab"))
	first, second := knight.Instantiate(), knight.Instantiate()
	first.Find("sword").Properties["damage"] = 10
	fmt.Println(second.Find("sword").Properties.Int("damage"), asset.Slot[asset.Texture](second.Find("sword"), "sprite").Key)
	// Output: 3 things/sword.png
}
