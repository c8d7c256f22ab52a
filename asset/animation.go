//go:build !satchel_lite

package asset

import (
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/formats/sprite"
)

// Animation is a sprite animation, or a bone animation of a [Model]. It keeps
// no clock, so any number of characters can share one.
type Animation struct {
	Name     string        // what follows "#" in its key
	Duration time.Duration // of one loop, or until a sprite animation that does not loop has ended

	// The rest is for sprite animation.
	Frames []SpriteFrame // one cycle, in the order of play
	Loops  bool          // false for a tag with a repeat count, which stays on its last frame
	Tags   []string      // of the whole sheet; each loads as "key#tag"

	ends  []time.Duration // when each of Frames ends
	sheet *sprite.Sheet   // set where Frames is the whole sheet
	bones *boneClip
}

// SpriteFrame is one picture of an [Animation].
type SpriteFrame struct {
	sprite.Frame
	Image *ebiten.Image // the sheet's pixels in Rect: perhaps trimmed or rotated
	GeoM  ebiten.GeoM   // stands Image upright, with the frame's pivot at the origin
}

// Index returns which of Frames shows at time t after the start, or -1 if there are none.
func (a *Animation) Index(t time.Duration) int {
	if len(a.ends) == 0 {
		return -1
	}
	if !a.Loops {
		t = min(max(t, 0), a.Duration-1)
	}
	cycle := a.ends[len(a.ends)-1]
	i, _ := slices.BinarySearch(a.ends, (t%cycle+cycle)%cycle+1)
	return i
}

// At returns the frame that shows at time t after the start, or nil for a bone animation.
func (a *Animation) At(t time.Duration) *SpriteFrame {
	if i := a.Index(t); i >= 0 {
		return &a.Frames[i]
	}
	return nil
}

// Draw draws the frame for time t, as [SpriteFrame.Draw] does.
func (a *Animation) Draw(dst *ebiten.Image, t time.Duration, op *ebiten.DrawImageOptions) {
	if f := a.At(t); f != nil {
		f.Draw(dst, op)
	}
}

// Draw draws the frame as if it had been neither trimmed nor rotated. Its pivot,
// or without one its top left corner, goes where op.GeoM puts the origin. op may be nil.
func (f *SpriteFrame) Draw(dst *ebiten.Image, op *ebiten.DrawImageOptions) {
	var placed ebiten.DrawImageOptions
	if op != nil {
		placed = *op
	}
	upright := f.GeoM
	upright.Concat(placed.GeoM)
	placed.GeoM = upright
	dst.DrawImage(f.Image, &placed)
}
