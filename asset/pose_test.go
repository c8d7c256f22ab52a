//go:build !satchel_lite

package asset_test

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"time"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/formats/bpkg"
	"github.com/satchel/satchel/internal/meshtest"
	"github.com/satchel/satchel/loader"
)

// In arm.gltf the elbow rests at a height of 1. Over two seconds, Reach raises
// it to 3, and Bend turns it by a quarter.

func wantElbow(t *testing.T, pose *asset.Pose, height float32) {
	t.Helper()
	m := pose.Matrix(pose.Find("Elbow"))
	place := m.Apply([3]float32{})
	meshtest.Near(t, "the elbow", place[:], 0, height, 0)
}

func TestPosesLoopAndBlend(t *testing.T) {
	for _, m := range []*loader.Manager{modelFiles().mount(t), modelFiles().packed(t, bpkg.Write)} {
		arm, reach := modelAt(t, m, "arm.gltf"), loader.Must(m.Load("arm.gltf#Reach")).(*asset.Animation)
		pose := arm.NewPose()
		for seconds, height := range map[time.Duration]float32{0: 1, 1: 2, 2: 3, 3: 2, -1: 2} {
			pose.Set(reach, seconds*time.Second)
			wantElbow(t, pose, height)
		}
		pose.Reset()
		pose.Blend(reach, reach.Duration, 0.25)
		wantElbow(t, pose, 1.5)
		wantElbow(t, arm.NewPose(), 1)
	}
}

func TestAModelIsDrawnInItsPose(t *testing.T) {
	m := modelFiles().mount(t)
	arm := modelAt(t, m, "arm.gltf")
	op := asset.DrawModelOptions{Camera: asset.Camera{Position: [3]float32{0, 2, 5}, Target: [3]float32{0, 2, 0}, Height: 4}}
	wantPicture(t, arm, op, "..", "..", ".g", ".g")
	op.Pose = arm.NewPose()
	op.Pose.Set(loader.Must(loader.From[asset.Animation](m, "arm.gltf#reach")), time.Second)
	wantPicture(t, arm, op, "..", ".g", ".g", ".g")
}

func TestAnAnimationFromAnotherFileFindsNodesByName(t *testing.T) {
	files := modelFiles()
	files["moves.gltf"] = strings.NewReplacer(`"name": "Arm"`, `"children": [2]`, `, "children": [2]`, "").Replace(files["arm.gltf"])
	m := files.mount(t)
	pose := modelAt(t, m, "arm.gltf").NewPose()
	pose.Set(loader.Must(loader.From[asset.Animation](m, "moves.gltf#0")), time.Second)
	wantElbow(t, pose, 2)
}

func TestAMissingAnimationListsTheOthers(t *testing.T) {
	if _, err := modelFiles().mount(t).Load("arm.gltf#Run"); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), `"Reach" "Bend"`) {
		t.Errorf("got %v", err)
	}
}

func TestBoneAnimationsReloadInPlace(t *testing.T) {
	m := modelFiles().mount(t)
	pose, reach := modelAt(t, m, "arm.gltf").NewPose(), loader.Must(loader.From[asset.Animation](m, "arm.gltf#Reach"))
	swapped := strings.NewReplacer("Reach", "Bend", "Bend", "Reach").Replace(modelFiles()["arm.gltf"])
	textFiles{"arm.gltf": swapped}.overlay(t, m, func() bool {
		pose.Set(reach, time.Second)
		return pose.Nodes[2].Rotation[2] != 0
	})
	wantElbow(t, pose, 1)
}

func ExamplePose() {
	m := loader.New(loader.Options{})
	defer m.Close()
	_ = m.Mount("testdata/models")

	arm := loader.Must(loader.From[asset.Model](m, "arm.gltf"))
	reach := loader.Must(loader.From[asset.Animation](m, "arm.gltf#Reach"))
	pose := arm.NewPose() // for DrawModelOptions.Pose
	pose.Set(reach, 500*time.Millisecond)
	fmt.Println(arm.Animations, reach.Duration, pose.Nodes[pose.Find("Elbow")].Translation)
	// Output: [Reach Bend] 2s [0 1.5 0]
}
