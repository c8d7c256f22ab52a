//go:build (amd64 || arm64) && !purego

package alpha

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// premultiplyVector does the start of pix, and returns how many bytes that was.
func premultiplyVector(pix []byte) int {
	n := len(pix) &^ 63
	if n == 0 || runtime.GOARCH == "amd64" && !cpu.X86.HasAVX2 {
		return 0
	}
	premultiplyAsm(&pix[0], n)
	return n
}

//go:noescape
func premultiplyAsm(pix *byte, size int)
