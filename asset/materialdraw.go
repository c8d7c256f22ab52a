//go:build !satchel_lite

package asset

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"maps"
	"sync"

	"github.com/hajimehoshi/ebiten/v2"
)

var blends = map[string]ebiten.Blend{
	"add":  ebiten.BlendLighter,
	"copy": ebiten.BlendCopy,
	"multiply": {
		BlendFactorSourceRGB: ebiten.BlendFactorDestinationColor, BlendFactorDestinationRGB: ebiten.BlendFactorOneMinusSourceAlpha,
		BlendFactorSourceAlpha: ebiten.BlendFactorZero, BlendFactorDestinationAlpha: ebiten.BlendFactorOne,
	},
}

// Draw fills a rectangle of width by height pixels at the origin, which op.GeoM
// then moves. The first of m's Images is stretched over it; a width and height
// of 0 mean that image's size. A material without a Kage program draws that
// image, or plain white, times its Color.
//
// op may be nil. Its Uniforms, Images and Blend, where set, take the place of
// the material's own. Draw fails, having drawn nothing, only if the uniforms or
// images do not suit the shader.
func (m *Material) Draw(dst *ebiten.Image, width, height int, op *ebiten.DrawRectShaderOptions) (err error) {
	if op == nil {
		op = &ebiten.DrawRectShaderOptions{}
	}
	o := ebiten.DrawTrianglesShaderOptions{Images: op.Images, Uniforms: m.Uniforms, Blend: cmp.Or(op.Blend, blends[m.States.Blend])}
	for i, slot := range m.Images[:min(len(m.Images), len(o.Images))] {
		if t := m.Textures[slot]; t != nil && o.Images[i] == nil {
			o.Images[i] = t.Image
		}
	}
	source := image.Rect(0, 0, width, height)
	if o.Images[0] != nil {
		source = o.Images[0].Bounds()
	}
	if width == 0 && height == 0 {
		width, height = source.Dx(), source.Dy()
	}
	tint := op.ColorScale
	tint.Scale(m.Color[0], m.Color[1], m.Color[2], 1)
	tint.ScaleAlpha(m.Color[3])

	// Ebitengine checks its arguments, and panics, before it changes anything.
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("draw material %q: %v", m.Name, p)
		}
	}()
	if m.Shader == nil || m.Shader.Program == nil {
		m.drawPlain(dst, o.Images[0], width, height, ebiten.DrawImageOptions{GeoM: op.GeoM, ColorScale: tint, Blend: o.Blend})
		return nil
	}
	if len(op.Uniforms) > 0 {
		o.Uniforms = make(map[string]any, len(m.Uniforms)+len(op.Uniforms))
		maps.Copy(o.Uniforms, m.Uniforms)
		maps.Copy(o.Uniforms, op.Uniforms)
	}
	var corners [4]ebiten.Vertex
	for i := range corners {
		right, down := i&1, i>>1
		x, y := op.GeoM.Apply(float64(right*width), float64(down*height))
		corners[i] = ebiten.Vertex{
			DstX: float32(x), DstY: float32(y),
			SrcX: float32(source.Min.X + right*source.Dx()), SrcY: float32(source.Min.Y + down*source.Dy()),
			ColorR: tint.R(), ColorG: tint.G(), ColorB: tint.B(), ColorA: tint.A(),
		}
	}
	dst.DrawTrianglesShader32(corners[:], []uint32{0, 1, 2, 1, 2, 3}, m.Shader.Program, &o)
	return nil
}

func (m *Material) drawPlain(dst, img *ebiten.Image, width, height int, op ebiten.DrawImageOptions) {
	if img == nil {
		img = whitePixel()
	}
	placement := op.GeoM
	op.GeoM.Reset()
	op.GeoM.Scale(float64(width)/float64(img.Bounds().Dx()), float64(height)/float64(img.Bounds().Dy()))
	op.GeoM.Concat(placement)
	if m.States.Linear && img != whitePixel() {
		op.Filter = ebiten.FilterLinear
	}
	dst.DrawImage(img, &op)
}

var whitePixel = sync.OnceValue(func() *ebiten.Image {
	img := ebiten.NewImage(1, 1)
	img.Fill(color.White)
	return img
})
