//go:build !purego

#include "textflag.h"

// func dotAVX2(samples, weights []float32) (left, right float32)
TEXT ·dotAVX2(SB), NOSPLIT, $0-56
	MOVQ   samples_base+0(FP), SI
	MOVQ   samples_len+8(FP), CX
	MOVQ   weights_base+24(FP), DI
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	VXORPS Y2, Y2, Y2
	VXORPS Y3, Y3, Y3

loop:
	VMOVUPS     (SI), Y4
	VMOVUPS     32(SI), Y5
	VMOVUPS     64(SI), Y6
	VMOVUPS     96(SI), Y7
	VFMADD231PS (DI), Y4, Y0
	VFMADD231PS 32(DI), Y5, Y1
	VFMADD231PS 64(DI), Y6, Y2
	VFMADD231PS 96(DI), Y7, Y3
	ADDQ        $128, SI
	ADDQ        $128, DI
	SUBQ        $32, CX
	JG          loop

	// The even lanes are left and the odd ones right.
	VADDPS       Y1, Y0, Y0
	VADDPS       Y3, Y2, Y2
	VADDPS       Y2, Y0, Y0
	VEXTRACTF128 $1, Y0, X1
	VADDPS       X1, X0, X0
	VMOVHLPS     X0, X0, X1
	VADDPS       X1, X0, X0
	VMOVSHDUP    X0, X1
	VZEROUPPER
	MOVSS        X0, left+48(FP)
	MOVSS        X1, right+52(FP)
	RET
