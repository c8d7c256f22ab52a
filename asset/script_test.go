//go:build !satchel_lite

package asset_test

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/loader"
)

func TestScriptReloadsInPlace(t *testing.T) {
	m := textFiles{"ai.JS": "\ufeffrun()"}.mount(t)
	script := loader.Must(m.Load("ai.js")).(*asset.Script)
	if want := (asset.Script{Source: "run()", Language: "javascript"}); *script != want {
		t.Errorf("got %+v", script)
	}
	textFiles{"ai.JS": "hide()"}.overlay(t, m, func() bool { return script.Source == "hide()" })
}

func ExampleScript() {
	m := loader.New(loader.Options{})
	defer m.Close()
	_ = m.MountFS("game", fstest.MapFS{"door.lua": {Data: []byte("open(3)")}})

	script := loader.Must(loader.From[asset.Script](m, "door.lua"))
	fmt.Println(script.Language, script.Source)
	// Output: lua open(3)
}
