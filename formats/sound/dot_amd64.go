//go:build !purego

package sound

import "golang.org/x/sys/cpu"

var dot = dotGeneric

func init() {
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		dot = dotAVX2
	}
}

//go:noescape
func dotAVX2(samples, weights []float32) (left, right float32)
