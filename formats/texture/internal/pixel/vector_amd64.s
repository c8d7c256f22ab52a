//go:build !purego

#include "textflag.h"

// Each kernel counts finished bytes in AX.

#define SPLAT(value, x, y) MOVL value, R8; VMOVD R8, x; VPBROADCASTD x, y

// CUBIC evaluates the polynomial of vector_amd64.go in 16-bit lanes.
#define CUBIC(t, y) \
	VPMULHUW Y10, t, y; \
	VPADDUSW Y9, y, y;  \
	VPMULHUW t, y, y;   \
	VPADDUSW Y8, y, y;  \
	VPMULHUW t, y, y

// func linearizeVector(dst, src []byte, flip uint32) int
TEXT ·linearizeVector(SB), NOSPLIT, $0-64
	XORQ AX, AX
	MOVQ dst_len+8(FP), CX
	ANDQ $-32, CX
	JZ   done
	CMPB ·hasAVX2(SB), $0
	JEQ  done
	MOVQ dst_base+0(FP), DI
	MOVQ src_base+24(FP), SI
	MOVL flip+48(FP), DX
	MOVQ $0x8040201008040201, R8
	VMOVQ R8, X5
	VPBROADCASTQ   X5, Y5 // 1 << (i % 8)
	VBROADCASTI128 ·tooLow+0(SB), Y6
	VBROADCASTI128 ·tooLow+16(SB), Y7
	VPBROADCASTW   ·cubic+0(SB), Y8
	VPBROADCASTW   ·cubic+2(SB), Y9
	VPBROADCASTW   ·cubic+4(SB), Y10
	SPLAT(DX, X11, Y11)
	SPLAT($0xff000000, X12, Y12)
	SPLAT($0xff00ff00, X13, Y13)
	SPLAT($0x07070707, X14, Y14)
	SPLAT($0x80808080, X15, Y15)

loop:
	VPXOR  (SI)(AX*1), Y11, Y0
	VPSLLW $8, Y0, Y1
	CUBIC(Y1, Y2) // red and blue
	VPAND  Y13, Y0, Y1
	CUBIC(Y1, Y3) // green
	VPSRLW $8, Y2, Y2
	VPAND  Y13, Y3, Y3
	VPOR   Y3, Y2, Y2

	// VPSHUFB looks up the low four bits, and gives 0 where the top bit is set.
	VPXOR    Y15, Y0, Y3
	VPSHUFB  Y0, Y6, Y1
	VPSHUFB  Y3, Y7, Y3
	VPOR     Y3, Y1, Y1
	VPSRLW   $4, Y0, Y4
	VPAND    Y14, Y4, Y4
	VPSHUFB  Y4, Y5, Y4
	VPAND    Y4, Y1, Y1
	VPCMPEQB Y4, Y1, Y1 // -1 where the cubic is too low
	VPSUBB   Y1, Y2, Y2

	VPBLENDVB Y12, Y0, Y2, Y2 // keep alpha
	VMOVDQU   Y2, (DI)(AX*1)
	ADDQ      $32, AX
	CMPQ      AX, CX
	JLT       loop
	VZEROUPPER

done:
	MOVQ AX, ret+56(FP)
	RET

// pairs puts each channel of a pixel beside the same channel of the next.
DATA pairs<>+0(SB)/8, $0x0703060205010400
DATA pairs<>+8(SB)/8, $0x0f0b0e0a0d090c08
GLOBL pairs<>(SB), RODATA|NOPTR, $16

// AVERAGE turns eight pixels of each row into four, with 16 bits a channel.
#define AVERAGE(offset, y) \
	VMOVDQU    offset(SI)(AX*2), y;  \
	VMOVDQU    offset(BX)(AX*2), Y2; \
	VPSHUFB    Y12, y, y;            \
	VPSHUFB    Y12, Y2, Y2;          \
	VPMADDUBSW Y13, y, y;            \
	VPMADDUBSW Y13, Y2, Y2;          \
	VPADDW     Y2, y, y;             \
	VPADDW     Y14, y, y;            \
	VPSRLW     $2, y, y

// func halveVector(dst, upper, lower []byte) int
TEXT ·halveVector(SB), NOSPLIT, $0-80
	XORQ AX, AX
	MOVQ dst_len+8(FP), CX
	ANDQ $-32, CX
	JZ   done
	CMPB ·hasAVX2(SB), $0
	JEQ  done
	MOVQ dst_base+0(FP), DI
	MOVQ upper_base+24(FP), SI
	MOVQ lower_base+48(FP), BX
	VBROADCASTI128 pairs<>(SB), Y12
	SPLAT($0x01010101, X13, Y13)
	SPLAT($0x00020002, X14, Y14)

loop:
	AVERAGE(0, Y0)
	AVERAGE(32, Y1)
	VPACKUSWB Y1, Y0, Y0
	VPERMQ    $0xd8, Y0, Y0 // packing works within each half
	VMOVDQU   Y0, (DI)(AX*1)
	ADDQ      $32, AX
	CMPQ      AX, CX
	JLT       loop
	VZEROUPPER

done:
	MOVQ AX, ret+72(FP)
	RET

// A step does one pixel, in 16-bit lanes. It writes eight bytes, and the next
// step overwrites those beyond the pixel.
//
// func paethVector(dst, src, above []byte, size int) int
TEXT ·paethVector(SB), NOSPLIT, $0-88
	XORQ AX, AX
	MOVQ dst_len+8(FP), CX
	SUBQ $8, CX
	JLT  done
	CMPB ·hasAVX2(SB), $0
	JEQ  done
	MOVQ dst_base+0(FP), DI
	MOVQ src_base+24(FP), SI
	MOVQ above_base+48(FP), BX
	MOVQ size+72(FP), DX
	VPXOR X0, X0, X0 // left
	VPXOR X2, X2, X2 // corner

loop:
	VPMOVZXBW (BX)(AX*1), X1 // up
	VPMOVZXBW (SI)(AX*1), X3
	VPSUBW    X2, X1, X4
	VPSUBW    X2, X0, X5
	VPADDW    X4, X5, X6
	VPABSW    X4, X4         // the estimate's distance to left
	VPABSW    X5, X5         // to up
	VPABSW    X6, X6         // to corner
	VPCMPGTW  X5, X4, X7
	VPMINSW   X5, X4, X4
	VPBLENDVB X7, X1, X0, X0
	VPCMPGTW  X6, X4, X7
	VPBLENDVB X7, X2, X0, X0
	VPADDB    X3, X0, X0
	VMOVDQA   X1, X2
	VPACKUSWB X0, X0, X3
	VMOVQ     X3, (DI)(AX*1)
	ADDQ      DX, AX
	CMPQ      AX, CX
	JLE       loop

done:
	MOVQ AX, ret+80(FP)
	RET
