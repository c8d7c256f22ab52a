//go:build !purego && (amd64 || arm64)

package pixel

// Each returns how many bytes of dst it finished.

//go:noescape
func linearizeVector(dst, src []byte, flip uint32) int

//go:noescape
func halveVector(dst, upper, lower []byte) int

//go:noescape
func paethVector(dst, src, above []byte, size int) int
