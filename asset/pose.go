//go:build !satchel_lite

package asset

// boneClip is the part of an Animation that moves a model's nodes.
type boneClip struct{}
