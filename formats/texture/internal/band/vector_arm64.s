//go:build !purego

#include "textflag.h"

// SUM turns sixteen steps into their running sum from before, whose every byte it then sets to the last.
#define SUM(steps, before) \
	VEXT $15, steps.B16, V31.B16, V16.B16 \
	VADD V16.B16, steps.B16, steps.B16    \
	VEXT $14, steps.B16, V31.B16, V16.B16 \
	VADD V16.B16, steps.B16, steps.B16    \
	VEXT $12, steps.B16, V31.B16, V16.B16 \
	VADD V16.B16, steps.B16, steps.B16    \
	VEXT $8, steps.B16, V31.B16, V16.B16  \
	VADD V16.B16, steps.B16, steps.B16    \
	VADD before.B16, steps.B16, steps.B16 \
	VDUP steps.B[15], before.B16

// func sumPlanesAsm(pix, red, green, blue, alpha *byte, pixels int)
TEXT ·sumPlanesAsm(SB), NOSPLIT, $0-48
	MOVD  pix+0(FP), R0
	MOVD  red+8(FP), R1
	MOVD  green+16(FP), R2
	MOVD  blue+24(FP), R3
	MOVD  alpha+32(FP), R4
	MOVD  pixels+40(FP), R5
	VMOVI $0, V31.B16
	VMOVI $0, V4.B16   // V4 to V7 hold the pixel before: at first opaque black
	VMOVI $0, V5.B16
	VMOVI $0, V6.B16
	VMOVI $255, V7.B16

loop:
	VLD1.P 16(R1), [V0.B16]
	VLD1.P 16(R2), [V1.B16]
	VLD1.P 16(R3), [V2.B16]
	VLD1.P 16(R4), [V3.B16]
	VADD   V1.B16, V0.B16, V0.B16
	VADD   V1.B16, V2.B16, V2.B16
	SUM(V0, V4)
	SUM(V1, V5)
	SUM(V2, V6)
	SUM(V3, V7)
	VST4.P [V0.B16, V1.B16, V2.B16, V3.B16], 64(R0)
	SUBS   $16, R5
	BNE    loop
	RET

// func addRowsAsm(pix, above *byte, size int)
TEXT ·addRowsAsm(SB), NOSPLIT, $0-24
	MOVD pix+0(FP), R0
	MOVD above+8(FP), R1
	MOVD size+16(FP), R2
	MOVW $0xFF000000, R3
	VDUP R3, V7.S4       // opaque black

loop:
	VLD1   (R0), [V0.B16, V1.B16]
	VLD1.P 32(R1), [V2.B16, V3.B16]
	VSUB   V7.B16, V0.B16, V0.B16
	VSUB   V7.B16, V1.B16, V1.B16
	VADD   V2.B16, V0.B16, V0.B16
	VADD   V3.B16, V1.B16, V1.B16
	VST1.P [V0.B16, V1.B16], 32(R0)
	SUBS   $32, R2
	BNE    loop
	RET
