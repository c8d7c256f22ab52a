//go:build !purego && (amd64 || arm64)

package pixel

import "golang.org/x/sys/cpu"

// hasAVX2 is read by the amd64 kernels, which do nothing without it. Every arm64 has NEON.
var hasAVX2 = cpu.X86.HasAVX2 //nolint:unused // by assembly

// Each returns how many bytes of dst it finished.

//go:noescape
func lookUpVector(dst, src []byte, flip uint32, table *[256]byte) int

//go:noescape
func halveVector(dst, upper, lower []byte) int

//go:noescape
func paethVector(dst, src, above []byte, size int) int
