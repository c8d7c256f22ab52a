package loader_test

import (
	"context"
	"fmt"
	"testing/fstest"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/loader"
	"github.com/satchel/satchel/platform"
)

// embedded stands for a game's embed.FS.
var embedded = fstest.MapFS{
	"assets/model/test.obj":    {Data: []byte("v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n")},
	"assets/text/help.txt":     {Data: []byte("Press Ctrl+S")},
	"assets/text/help@ios.txt": {Data: []byte("Tap Save")},
	"assets/text/help@de.txt":  {Data: []byte("Drücke Strg+S")},
	"assets/slime.json":        {Data: []byte(`{"hp": 12, "body": "model/test.obj"}`)},
}

func ExampleLoad() {
	defer loader.Embed(embedded).Close() // without this, Load looks in ./assets or assets.bpkg

	model, err := loader.Load("model/test.obj")
	if err != nil {
		panic(err)
	}
	fmt.Println(len(model.(*asset.Model).Parts[0].Indices)/3, "triangles")

	_, err = loader.Load("models/test.obj")
	fmt.Println(err)
	// Output:
	// 2 triangles
	// load "models/test.obj": not found in assets (did you mean "model/test.obj"?)
}

func ExampleGet() {
	defer loader.Embed(embedded).Close()

	type enemy struct {
		HP   int
		Body *asset.Model // a key in the file
	}
	slime := loader.Must(loader.Get[enemy]("slime.json"))
	fmt.Println(slime.HP, slime.Body == loader.Must(loader.Get[asset.Model]("model/test.obj")))
	// Output: 12 true
}

func ExampleManager_Mount() {
	m := loader.New(loader.Options{Platform: platform.IOS | platform.Metal})
	defer m.Close()
	help := func(key string) { fmt.Println(*loader.Must(loader.From[string](m, key))) }

	if err := m.MountFS("base", embedded); err != nil {
		panic(err)
	}
	help("assets/text/help.txt")
	m.SetLocale("de-AT")
	help("assets/text/help.txt")

	if err := m.MountFS("pirates", fstest.MapFS{"help.txt": {Data: []byte("Arr")}}, loader.At("assets/text")); err != nil {
		panic(err)
	}
	help("assets/text/help.txt")
	help("base:assets/text/help.txt")
	// Output:
	// Tap Save
	// Drücke Strg+S
	// Arr
	// Drücke Strg+S
}

func ExampleManager_Preload() {
	m := loader.Embed(embedded)
	defer m.Close()

	batch := m.Preload(context.Background(), "model/**", "*.json")
	// A game would draw batch.Progress() until batch.Done().
	err := batch.Wait()
	fmt.Println(batch.Progress(), m.Stats().Assets, err)
	// Output: 1 2 <nil>
}

func ExampleManager_OnReload() {
	m := loader.Embed(embedded)
	defer m.Close()
	help := loader.Must(loader.From[string](m, "text/help.txt"))

	changed := false
	m.OnReload(func(r loader.Reload) {
		fmt.Println(r.Key, "is now:", *help)
		changed = true
	})
	m.SetLocale("de") // a saved file arrives the same way, after m.Watch
	for !changed {
		m.Update() // once a tick
	}
	// Output: text/help.txt is now: Drücke Strg+S
}
