//go:build !satchel_lite

package asset_test

import (
	"bytes"
	"errors"
	"fmt"
	"image/color"
	"io/fs"
	"log/slog"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/formats/bpkg"
	"github.com/satchel/satchel/loader"
)

// panelOBJ is a square from -1 to 1 that faces +Z, with its texture upright.
const panelOBJ = "mtllib panel.mtl\no Panel\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl paint\nf 1/1 2/2 3/3 4/4\n"

func modelFiles() textFiles {
	return textFiles{
		"model/panel.obj": panelOBJ, "model/panel.mtl": "newmtl paint\nmap_Kd ..\\Red.png\n", "red.png": redDot,
		"model/long.obj": "\ufeff" + strings.Repeat("# large enough to be streamed\n", 50_000) + panelOBJ,
		"model/tri.stl":  "solid\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendsolid\n",
		"arm.gltf":       string(loader.Must(os.ReadFile("testdata/models/arm.gltf"))),
	}
}

func modelAt(t *testing.T, m *loader.Manager, key string) *asset.Model {
	t.Helper()
	v, err := m.Load(key)
	if err != nil {
		t.Fatal(err)
	}
	return v.(*asset.Model)
}

func TestModelsAreTheSameFromAPack(t *testing.T) {
	files := modelFiles()
	files["model/misnamed.obj"] = files["model/tri.stl"] + strings.Repeat(" ", 2<<20)
	loose, packed := files.mount(t), files.packed(t, bpkg.Write)
	for key, twin := range map[string]string{
		"model/panel.obj": "model/long.obj", "model/long.obj": "model/panel.obj", "model/misnamed.obj": "model/tri.stl", "arm.gltf": "arm.gltf",
	} {
		want, got := modelAt(t, loose, key).Parts[0], modelAt(t, packed, twin).Parts[0]
		if len(want.Indices) == 0 || !reflect.DeepEqual(got.Mesh, want.Mesh) || got.Name != want.Name || got.Material.Name != want.Material.Name {
			t.Errorf("%s is %+v, but %s in a pack is %+v", key, want, twin, got)
		}
	}
	for _, m := range []*loader.Manager{loose, packed} {
		if got := modelAt(t, m, "model/panel.obj").Parts[0].Material.Textures["diffuse"]; got != loader.Must(loader.From[asset.Texture](m, "red.png")) {
			t.Errorf("the model's texture is %+v, not the shared one", got)
		}
		if got := modelAt(t, m, "arm.gltf").Parts[0].Material.Textures["diffuse"]; got.Key != "arm.gltf#image0" {
			t.Errorf("the embedded texture is %+v", got)
		}
	}
}

func TestAModelLoadsWithoutAMissingMaterialAndSaysSo(t *testing.T) {
	for want, files := range map[string]textFiles{
		"panel.mtl":  {},
		"is not in":  {"panel.mtl": "newmtl other"},
		"absent.png": {"panel.mtl": "newmtl paint\nmap_Kd absent.png"},
	} {
		files["panel.obj"] = panelOBJ
		var log bytes.Buffer
		m := loader.New(loader.Options{Logger: slog.New(slog.NewTextHandler(&log, nil)), CacheDir: t.TempDir()})
		if err := m.MountFS("base", files.fs()); err != nil {
			t.Fatal(err)
		}
		if got := modelAt(t, m, "panel.obj").Parts[0].Material; got.Name != "paint" || len(got.Textures) != 0 || !strings.Contains(log.String(), want) {
			t.Errorf("got %+v and the log %q, want a warning with %q", got, &log, want)
		}
		m.Close()
	}
}

func TestAMissingBufferIsAnErrorThatNamesBothFiles(t *testing.T) {
	text := strings.Replace(modelFiles()["arm.gltf"], `"uri": "data:app`, `"uri": "arm.bin", "was": "`, 1)
	_, err := textFiles{"arm.gltf": text}.mount(t).Load("arm.gltf")
	if !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "arm.gltf") || !strings.Contains(err.Error(), "arm.bin") {
		t.Errorf("got %v", err)
	}
}

func TestModelsReloadInPlace(t *testing.T) {
	m := modelFiles().mount(t)
	panel, arm := modelAt(t, m, "model/panel.obj"), modelAt(t, m, "arm.gltf")
	pose := arm.NewPose()
	textFiles{
		"model/panel.mtl": "newmtl paint\nmap_Kd blue.png", "model/blue.png": dotPNG(color.NRGBA{B: 255, A: 255}),
		"arm.gltf": strings.Replace(modelFiles()["arm.gltf"], `[0, 1, 0]}`, `[0, 1, 0]}, {"name": "Hand"}`, 1),
	}.overlay(t, m, func() bool { return len(arm.Nodes) == 4 })
	wantPicture(t, panel, asset.DrawModelOptions{Camera: squareOn}, "BBBB", "BBBB", "BBBB", "BBBB")
	wantPicture(t, arm, asset.DrawModelOptions{Camera: squareOn, Pose: pose}, "..gg", "..gg", "....", "....")
	if pose.Reset(); pose.Find("Hand") != 3 {
		t.Errorf("the pose has %+v", pose.Nodes)
	}
}

func ExampleModel() {
	m := loader.New(loader.Options{})
	defer m.Close()
	_ = m.MountFS("assets", modelFiles().fs())

	model := loader.Must(loader.From[asset.Model](m, "model/panel.obj"))
	for _, part := range model.Parts {
		fmt.Println(part.Name, len(part.Indices)/3, part.Material.Textures["diffuse"].Key)
	}

	screen := ebiten.NewImage(320, 240)
	op := &asset.DrawModelOptions{Camera: asset.Camera{Position: [3]float32{0, 1, 4}}}
	op.GeoM.RotateY(0.5)
	model.Draw(screen, op)
	// Output: Panel 2 red.png
}
