//go:build !purego

#include "textflag.h"

// STORE undoes the zigzag code of the four words in w, and stores them.
#define STORE(w, offset) \
	MOVO  w, X6;   \
	PSLLL $31, X6; \
	PSRAL $31, X6; \
	PSRLL $1, w;   \
	PXOR  X6, w;   \
	MOVOU w, offset(DI)(AX*4)

// func joinVector(differences []uint32, planes []byte) int
TEXT ·joinVector(SB), NOSPLIT, $0-56
	MOVQ differences_base+0(FP), DI
	MOVQ differences_len+8(FP), CX
	MOVQ planes_base+24(FP), R8
	LEAQ (R8)(CX*1), R9
	LEAQ (R9)(CX*1), R10
	LEAQ (R10)(CX*1), R11
	ANDQ $-16, CX
	XORQ AX, AX
	JMP  more

loop:
	MOVOU (R8)(AX*1), X0
	MOVOU (R9)(AX*1), X1
	MOVOU (R10)(AX*1), X2
	MOVOU (R11)(AX*1), X3

	// Bytes to halves: the low ones in X0 and X4, the high ones in X2 and X5.
	MOVO      X0, X4
	MOVO      X2, X5
	PUNPCKLBW X1, X0
	PUNPCKHBW X1, X4
	PUNPCKLBW X3, X2
	PUNPCKHBW X3, X5

	// Halves to words.
	MOVO      X0, X1
	MOVO      X4, X3
	PUNPCKLWL X2, X0
	PUNPCKHWL X2, X1
	PUNPCKLWL X5, X4
	PUNPCKHWL X5, X3
	STORE(X0, 0)
	STORE(X1, 16)
	STORE(X4, 32)
	STORE(X3, 48)
	ADDQ $16, AX

more:
	CMPQ AX, CX
	JLT  loop
	MOVQ AX, ret+48(FP)
	RET
