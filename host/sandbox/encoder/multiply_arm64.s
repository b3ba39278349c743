#include "textflag.h"

// The kernel keeps four rows of out in registers, and adds one column of a times one row of b in each turn.

// ROW adds to the four quarters of the row whose number in a is at p, and moves p to the next column.
#define ROW(p, a, b, c, d) \
	VLD1R (p), [V20.S4]; ADD R3, p; \
	VFMLA V20.S4, V16.S4, a.S4; VFMLA V20.S4, V17.S4, b.S4; VFMLA V20.S4, V18.S4, c.S4; VFMLA V20.S4, V19.S4, d.S4

TEXT ·multiplyNEON(SB), NOSPLIT, $0-48
	MOVD   out+0(FP), R0
	MOVD   a+8(FP), R6
	MOVD   rowStep+16(FP), R2
	MOVD   columnStep+24(FP), R3
	MOVD   b+32(FP), R4
	MOVD   columns+40(FP), R5
	ADD    R2, R6, R7
	ADD    R2, R7, R8
	ADD    R2, R8, R9
	MOVD   R0, R1
	VLD1.P 64(R1), [V0.S4, V1.S4, V2.S4, V3.S4]
	VLD1.P 64(R1), [V4.S4, V5.S4, V6.S4, V7.S4]
	VLD1.P 64(R1), [V8.S4, V9.S4, V10.S4, V11.S4]
	VLD1   (R1), [V12.S4, V13.S4, V14.S4, V15.S4]

column:
	VLD1.P 64(R4), [V16.S4, V17.S4, V18.S4, V19.S4]
	ROW(R6, V0, V1, V2, V3)
	ROW(R7, V4, V5, V6, V7)
	ROW(R8, V8, V9, V10, V11)
	ROW(R9, V12, V13, V14, V15)
	SUBS   $1, R5
	BNE    column

	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0)
	VST1.P [V4.S4, V5.S4, V6.S4, V7.S4], 64(R0)
	VST1.P [V8.S4, V9.S4, V10.S4, V11.S4], 64(R0)
	VST1   [V12.S4, V13.S4, V14.S4, V15.S4], (R0)
	RET
