//go:build !purego

#include "textflag.h"

// Go's assembler lacks these instructions. Their operands are the numbers of vector registers.
#define UMULL(m, n, d)   WORD $(0x2E20C000 | (m<<16) | (n<<5) | d) // d.8H = n.8B * m.8B
#define UMULL2(m, n, d)  WORD $(0x6E20C000 | (m<<16) | (n<<5) | d) // the same of the upper halves
#define URSHR8(n, d)     WORD $(0x6F182400 | (n<<5) | d)           // d.8H = (n.8H + 128) >> 8
#define RADDHN(m, n, d)  WORD $(0x2E204000 | (m<<16) | (n<<5) | d) // d.8B = (n.8H + m.8H + 128) >> 8
#define RADDHN2(m, n, d) WORD $(0x6E204000 | (m<<16) | (n<<5) | d) // the same into the upper half

// SCALE multiplies sixteen values of one channel by the alphas in V3, and divides by 255.
#define SCALE(channel) \
	UMULL(3, channel, 4);  \
	UMULL2(3, channel, 5); \
	URSHR8(4, 6);          \
	URSHR8(5, 7);          \
	RADDHN(6, 4, channel); \
	RADDHN2(7, 5, channel)

// func premultiplyAsm(pix *byte, size int)
TEXT ·premultiplyAsm(SB), NOSPLIT, $0-16
	MOVD pix+0(FP), R0
	MOVD size+8(FP), R1

loop:
	VLD4   (R0), [V0.B16, V1.B16, V2.B16, V3.B16] // a register for each channel
	SCALE(0)
	SCALE(1)
	SCALE(2)
	VST4.P [V0.B16, V1.B16, V2.B16, V3.B16], 64(R0)
	SUBS   $64, R1
	BNE    loop
	RET
