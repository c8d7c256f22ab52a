//go:build !purego

#include "textflag.h"

#define SPLAT(value, x, y) MOVL value, AX; VMOVD AX, x; VPBROADCASTD x, y

// DIVIDE turns each 16-bit product t into t/255 rounded, which is (t+128)*257 >> 16.
#define DIVIDE(t) VPADDW Y12, t, t; VPMULHUW Y11, t, t

// SCALE premultiplies eight pixels, and stores them at offset.
#define SCALE(pixels, offset) \
	VPSHUFB Y10, pixels, Y2 \ // alpha, in both halves of each pixel
	VPAND   Y13, pixels, Y3 \ // red and blue
	VPOR    Y14, pixels, Y4 \
	VPSRLW  $8, Y4, Y4      \ // green, and 255 to give alpha back
	VPMULLW Y2, Y3, Y3      \
	VPMULLW Y2, Y4, Y4      \
	DIVIDE(Y3)              \
	DIVIDE(Y4)              \
	VPSLLW  $8, Y4, Y4      \
	VPOR    Y3, Y4, Y4      \
	VMOVDQU Y4, offset(DI)

DATA spread<>+0(SB)/8, $0x8007800780038003
DATA spread<>+8(SB)/8, $0x800F800F800B800B
GLOBL spread<>(SB), RODATA|NOPTR, $16

// func premultiplyAsm(pix *byte, size int)
TEXT ·premultiplyAsm(SB), NOSPLIT, $0-16
	MOVQ pix+0(FP), DI
	MOVQ size+8(FP), CX
	SPLAT($0xFF000000, X14, Y14)
	SPLAT($0x00FF00FF, X13, Y13)
	SPLAT($0x00800080, X12, Y12)
	SPLAT($0x01010101, X11, Y11)
	VBROADCASTI128 spread<>(SB), Y10

loop:
	VMOVDQU (DI), Y0
	VMOVDQU 32(DI), Y1
	VPAND   Y0, Y1, Y2
	VPTEST  Y14, Y2
	JCS     next       // all sixteen are opaque
	SCALE(Y0, 0)
	SCALE(Y1, 32)

next:
	ADDQ $64, DI
	SUBQ $64, CX
	JNZ  loop
	VZEROUPPER
	RET
