//go:build !purego

#include "textflag.h"

// func sumPlanesAsm(pix, red, green, blue, alpha *byte, pixels int)
TEXT ·sumPlanesAsm(SB), NOSPLIT, $0-48
	MOVQ pix+0(FP), DI
	MOVQ red+8(FP), R8
	MOVQ green+16(FP), R9
	MOVQ blue+24(FP), R10
	MOVQ alpha+32(FP), R11
	MOVQ pixels+40(FP), CX
	XORQ AX, AX
	VPCMPEQD Y7, Y7, Y7
	VPSRLD   $29, Y7, Y6 // 7 in each lane: picks the last pixel
	VPSLLD   $24, Y7, Y7 // the pixel before, in each lane: at first opaque black

loop:
	// Interleave eight steps, adding green back to red and blue.
	VMOVQ       (R9)(AX*1), X1
	VMOVQ       (R8)(AX*1), X0
	VMOVQ       (R10)(AX*1), X2
	VMOVQ       (R11)(AX*1), X3
	VPADDB      X1, X0, X0
	VPADDB      X1, X2, X2
	VPUNPCKLBW  X1, X0, X0
	VPUNPCKLBW  X3, X2, X2
	VPUNPCKHWD  X2, X0, X1
	VPUNPCKLWD  X2, X0, X0
	VINSERTI128 $1, X1, Y0, Y0

	// Sum within each half, then carry the lower half's total into the upper.
	VPSLLDQ    $4, Y0, Y1
	VPADDB     Y1, Y0, Y0
	VPSLLDQ    $8, Y0, Y1
	VPADDB     Y1, Y0, Y0
	VPSHUFD    $0xFF, Y0, Y1
	VPERM2I128 $0x08, Y1, Y1, Y1
	VPADDB     Y1, Y0, Y0

	VPERMD  Y0, Y6, Y1
	VPADDB  Y7, Y0, Y0
	VPADDB  Y1, Y7, Y7
	VMOVDQU Y0, (DI)(AX*4)
	ADDQ    $8, AX
	CMPQ    AX, CX
	JB      loop
	VZEROUPPER
	RET

// func addRowsAsm(pix, above *byte, size int)
TEXT ·addRowsAsm(SB), NOSPLIT, $0-24
	MOVQ pix+0(FP), DI
	MOVQ above+8(FP), SI
	MOVQ size+16(FP), CX
	XORQ AX, AX
	VPCMPEQD Y7, Y7, Y7
	VPSLLD   $24, Y7, Y7 // opaque black

loop:
	VMOVDQU (DI)(AX*1), Y0
	VPSUBB  Y7, Y0, Y0
	VPADDB  (SI)(AX*1), Y0, Y0
	VMOVDQU Y0, (DI)(AX*1)
	ADDQ    $32, AX
	CMPQ    AX, CX
	JB      loop
	VZEROUPPER
	RET
