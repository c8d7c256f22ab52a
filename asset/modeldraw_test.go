//go:build !satchel_lite

package asset_test

import (
	"image"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/asset"
)

// squareOn shows the world from -1 to 1 where Z is 0.
var squareOn = asset.Camera{Position: [3]float32{0, 0, 1}, FOV: math.Pi / 2}

var inks = map[byte]color.RGBA{
	'.': {}, 'R': {R: 255, A: 255}, 'G': {G: 255, A: 255}, 'B': {B: 255, A: 255}, 'W': {255, 255, 255, 255},
	'g': {G: 128, A: 255}, 'p': {R: 128, B: 128, A: 255}, 'd': {51, 51, 51, 255},
}

func inked(rows ...string) *ebiten.Image {
	img := ebiten.NewImage(len(rows[0]), len(rows))
	for y, row := range rows {
		for x := range row {
			img.Set(x, y, inks[row[x]])
		}
	}
	return img
}

// wantPicture draws on a sub-image, unlit unless op has a light, and compares it with rows of inks.
func wantPicture(t *testing.T, m *asset.Model, op asset.DrawModelOptions, want ...string) {
	t.Helper()
	if op.Light == [3]float32{} {
		op.Ambient = 1
	}
	area := image.Rect(0, 0, len(want[0]), len(want)).Add(image.Pt(3, 5))
	dst := ebiten.NewImage(32, 32).SubImage(area).(*ebiten.Image)
	m.Draw(dst, &op)
	near := func(a, b uint8) bool { return max(a, b)-min(a, b) <= 2 }
	got := make([]string, len(want))
	for y := range want {
		for x := range want[y] {
			c, letter := dst.At(area.Min.X+x, area.Min.Y+y).(color.RGBA), byte('?')
			for l, ink := range inks {
				if near(c.R, ink.R) && near(c.G, ink.G) && near(c.B, ink.B) && near(c.A, ink.A) {
					letter = l
				}
			}
			got[y] += string(letter)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("drew\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func modelOf(t *testing.T, obj, mtl string) *asset.Model {
	t.Helper()
	return modelAt(t, textFiles{"a.obj": obj, "panel.mtl": mtl, "red.png": redDot}.mount(t), "a.obj")
}

func TestTexturesLieOnModelsAsTheirMaterialSays(t *testing.T) {
	op := asset.DrawModelOptions{Camera: squareOn, Texture: inked("WWW", "WRG", "WBW").SubImage(image.Rect(1, 1, 3, 3)).(*ebiten.Image)}
	for options, want := range map[string][]string{
		"":                 {"RRGG", "RRGG", "BBWW", "BBWW"},
		"-s 2 2":           {"RGRG", "BWBW", "RGRG", "BWBW"},
		"-s 2 2 -clamp on": {"RGGG", "RGGG", "RGGG", "BWWW"},
		"-o -0.25 0.25":    {"WBBW", "GRRG", "GRRG", "WBBW"},
	} {
		wantPicture(t, modelOf(t, panelOBJ, "newmtl paint\nmap_Kd "+options+" red.png"), op, want...)
	}
}

func TestABlackColourDoesNotHideAnMTLTexture(t *testing.T) {
	wantPicture(t, modelOf(t, panelOBJ, "newmtl paint\nKd 0 0 0\nmap_Kd red.png"), asset.DrawModelOptions{Camera: squareOn}, "R")
}

func TestBackFacesAreCulled(t *testing.T) {
	m, op := modelOf(t, panelOBJ, "newmtl paint"), asset.DrawModelOptions{Camera: squareOn, Texture: inked("RG")}
	op.GeoM.Scale(-1, 1, 1)
	wantPicture(t, m, op, "GR", "GR")
	op.GeoM.RotateY(math.Pi)
	wantPicture(t, m, op, "..", "..")
	op.DoubleSided = true
	wantPicture(t, m, op, "RG", "RG")
}

func TestNearerTrianglesCoverFartherOnes(t *testing.T) {
	near := "mtllib panel.mtl\nusemtl near\nv 0 -1 0.5\nv 1 -1 0.5\nv 1 1 0.5\nv 0 1 0.5\nf 1 2 3 4\n"
	far := "usemtl far\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 5 6 7 8\n"
	op := asset.DrawModelOptions{Camera: asset.Camera{Position: [3]float32{0, 0, 9}, Height: 2}}
	wantPicture(t, modelOf(t, near+far, "newmtl near\nKd 1 0 0\nnewmtl far\nKd 0 0 1"), op, "BR", "BR")
	wantPicture(t, modelOf(t, near+far, "newmtl near\nKd 1 0 0\nd 0.5\nnewmtl far\nKd 0 0 1"), op, "Bp", "Bp")
}

// The floor runs from behind the camera to a depth of 12, with a new colour every 4.
// Rows below the horizon look at depths of 8, 2.7, 1.6 and 1.1 times the camera's height.
func TestAFloorUnderTheCameraIsClippedAndInPerspective(t *testing.T) {
	op := asset.DrawModelOptions{Camera: asset.Camera{Target: [3]float32{0, 0, -1}, FOV: math.Pi / 2}, Texture: inked("B", "G", "R", "W")}
	op.GeoM.RotateX(-math.Pi / 2)
	op.GeoM.Scale(20, 1, 8)
	op.GeoM.Translate(0, -1.44, -4)
	wantPicture(t, modelOf(t, panelOBJ, "newmtl paint"), op, ".", ".", ".", ".", "B", "R", "R", "R")
}

func TestLightShadesByAngle(t *testing.T) {
	m := modelOf(t, panelOBJ, "newmtl paint")
	wantPicture(t, m, asset.DrawModelOptions{Camera: squareOn, Ambient: 0.2, Light: [3]float32{0, 0, 7}}, "WW", "WW")
	wantPicture(t, m, asset.DrawModelOptions{Camera: squareOn, Ambient: 0.2, Light: [3]float32{1, 0, -1}}, "dd", "dd")
}

func TestTheZeroCameraFramesTheModel(t *testing.T) {
	var op asset.DrawModelOptions
	op.GeoM.Scale(50, 50, 50)
	op.GeoM.Translate(900, 0, 900)
	wantPicture(t, modelOf(t, panelOBJ, "newmtl paint"), op, "......", ".WWWW.", ".WWWW.", ".WWWW.", ".WWWW.", "......")
}
