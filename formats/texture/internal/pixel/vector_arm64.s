//go:build !purego

#include "textflag.h"

// LOOK maps the bytes of v through the table in V16 to V31. One instruction
// looks in 64 entries, and VTBX leaves alone the bytes whose index is beyond them.
#define LOOK(v) \
	VSUB V8.B16, v.B16, V4.B16;                             \
	VSUB V8.B16, V4.B16, V5.B16;                            \
	VSUB V8.B16, V5.B16, V6.B16;                            \
	VTBL v.B16, [V16.B16, V17.B16, V18.B16, V19.B16], v.B16;  \
	VTBX V4.B16, [V20.B16, V21.B16, V22.B16, V23.B16], v.B16; \
	VTBX V5.B16, [V24.B16, V25.B16, V26.B16, V27.B16], v.B16; \
	VTBX V6.B16, [V28.B16, V29.B16, V30.B16, V31.B16], v.B16

// func linearizeVector(dst, src []byte, flip uint32) int
TEXT ·linearizeVector(SB), NOSPLIT, $0-64
	MOVD dst_len+8(FP), R2
	AND  $-64, R2
	MOVD R2, ret+56(FP)
	CBZ  R2, done
	MOVD dst_base+0(FP), R0
	MOVD src_base+24(FP), R1
	MOVD $·linear(SB), R3
	VLD1.P 64(R3), [V16.B16, V17.B16, V18.B16, V19.B16]
	VLD1.P 64(R3), [V20.B16, V21.B16, V22.B16, V23.B16]
	VLD1.P 64(R3), [V24.B16, V25.B16, V26.B16, V27.B16]
	VLD1   (R3), [V28.B16, V29.B16, V30.B16, V31.B16]
	VMOVI  $64, V8.B16
	MOVWU  flip+48(FP), R4
	LSR    $8, R4
	VDUP   R4, V9.B16

loop:
	VLD4.P 64(R1), [V0.B16, V1.B16, V2.B16, V3.B16] // a register for each channel
	VEOR   V9.B16, V1.B16, V1.B16
	LOOK(V0)
	LOOK(V1)
	LOOK(V2)
	VST4.P [V0.B16, V1.B16, V2.B16, V3.B16], 64(R0)
	SUBS   $64, R2
	BNE    loop

done:
	RET

// func halveVector(dst, upper, lower []byte) int
TEXT ·halveVector(SB), NOSPLIT, $0-80
	MOVD dst_len+8(FP), R3
	AND  $-16, R3
	MOVD R3, ret+72(FP)
	CBZ  R3, done
	MOVD dst_base+0(FP), R0
	MOVD upper_base+24(FP), R1
	MOVD lower_base+48(FP), R2
	MOVD $2, R4
	VDUP R4, V8.H8

loop:
	VLD2.P  32(R1), [V0.S4, V1.S4] // even and odd pixels
	VLD2.P  32(R2), [V2.S4, V3.S4]
	VUADDW  V0.B8, V8.H8, V4.H8
	VUADDW2 V0.B16, V8.H8, V5.H8
	VUADDW  V1.B8, V4.H8, V4.H8
	VUADDW2 V1.B16, V5.H8, V5.H8
	VUADDW  V2.B8, V4.H8, V4.H8
	VUADDW2 V2.B16, V5.H8, V5.H8
	VUADDW  V3.B8, V4.H8, V4.H8
	VUADDW2 V3.B16, V5.H8, V5.H8
	VUSHR   $2, V4.H8, V4.H8
	VUSHR   $2, V5.H8, V5.H8
	VUZP1   V5.B16, V4.B16, V4.B16
	VST1.P  [V4.B16], 16(R0)
	SUBS    $16, R3
	BNE     loop

done:
	RET

#define DISTANCE(a, b, to) \
	VUMAX a.H8, b.H8, V16.H8; \
	VUMIN a.H8, b.H8, to.H8;  \
	VSUB  to.H8, V16.H8, to.H8

// A step does one pixel, in 16-bit lanes. It writes eight bytes, and the next
// step overwrites those beyond the pixel.
//
// func paethVector(dst, src, above []byte, size int) int
TEXT ·paethVector(SB), NOSPLIT, $0-88
	MOVD $0, R5
	MOVD dst_len+8(FP), R3
	SUBS $8, R3
	BLT  done
	MOVD dst_base+0(FP), R0
	MOVD src_base+24(FP), R1
	MOVD above_base+48(FP), R2
	MOVD size+72(FP), R4
	VEOR V0.B16, V0.B16, V0.B16 // left
	VEOR V2.B16, V2.B16, V2.B16 // corner

loop:
	FMOVD (R2)(R5), F1
	FMOVD (R1)(R5), F3
	VUXTL V1.B8, V1.H8 // up
	VUXTL V3.B8, V3.H8
	VADD  V0.H8, V1.H8, V6.H8
	VADD  V2.H8, V2.H8, V7.H8
	DISTANCE(V1, V2, V4) // the estimate's distance to left
	DISTANCE(V0, V2, V5) // to up
	DISTANCE(V6, V7, V6) // to corner
	VUMIN V4.H8, V5.H8, V5.H8
	VCMEQ V4.H8, V5.H8, V4.H8
	VBSL  V1.B16, V0.B16, V4.B16 // left, unless up is nearer
	VUMIN V5.H8, V6.H8, V6.H8
	VCMEQ V5.H8, V6.H8, V5.H8
	VBSL  V2.B16, V4.B16, V5.B16 // that, unless corner is nearer
	VADD  V3.B16, V5.B16, V0.B16
	VMOV  V1.B16, V2.B16
	VUZP1 V0.B16, V0.B16, V3.B16
	FMOVD F3, (R0)(R5)
	ADD   R4, R5
	CMP   R3, R5
	BLE   loop

done:
	MOVD R5, ret+80(FP)
	RET
