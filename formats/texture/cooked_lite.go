//go:build satchel_lite

package texture

// canCook is false so that a small game links no zstd encoder, which is half a megabyte of wasm.
const canCook = false
