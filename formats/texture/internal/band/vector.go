//go:build (amd64 || arm64) && !purego

package band

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// hasVectors means AVX2, or the NEON that every arm64 has.
var hasVectors = runtime.GOARCH == "arm64" || cpu.X86.HasAVX2

// sumPlanesVector does the start of sumPlanes, from opaque black, and returns how many pixels it filled.
func sumPlanesVector(pix []byte, p *planes) int {
	n := len(pix) / 4 &^ 15
	if !hasVectors || n == 0 {
		return 0
	}
	sumPlanesAsm(&pix[0], &p[0][0], &p[1][0], &p[2][0], &p[3][0], n)
	return n
}

// addRowsVector does the start of addRowsPlain, and returns how many bytes it changed.
func addRowsVector(pix []byte, stride int) int {
	n := (len(pix) - stride) &^ 31
	if !hasVectors || n == 0 || stride < 32 { // a narrower row would overlap the one above within a step
		return 0
	}
	addRowsAsm(&pix[stride], &pix[0], n)
	return n
}

//go:noescape
func sumPlanesAsm(pix, red, green, blue, alpha *byte, pixels int)

//go:noescape
func addRowsAsm(pix, above *byte, size int)
