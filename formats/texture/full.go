//go:build !satchel_lite

package texture

const canCook = true
