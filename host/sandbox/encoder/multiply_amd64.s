#include "textflag.h"

// Both kernels keep their rows of out in registers, and add one column of a times one row of b in each turn.

#define ARGUMENTS \
	MOVQ out+0(FP), DI; MOVQ a+8(FP), AX; MOVQ rowStep+16(FP), R8; \
	MOVQ columnStep+24(FP), R10; MOVQ b+32(FP), SI; MOVQ columns+40(FP), R11; \
	LEAQ (R8)(R8*2), R9

#define LOAD4(at, a, b, c, d, size) \
	VMOVUPS at(DI), a; VMOVUPS (at+size)(DI), b; VMOVUPS (at+2*size)(DI), c; VMOVUPS (at+3*size)(DI), d

#define STORE4(at, a, b, c, d, size) \
	VMOVUPS a, at(DI); VMOVUPS b, (at+size)(DI); VMOVUPS c, (at+2*size)(DI); VMOVUPS d, (at+3*size)(DI)

// FETCH_AHEAD asks for a column's worth of the rows that come next, which start at R12.
// On one processor, a short question takes 6.0 ms in both models with it, and 10.7 ms without.
#define FETCH_AHEAD(bytes) PREFETCHT1 (R12); ADDQ $bytes, R12

// FOUR_ROWS adds to four rows, whose numbers in a start at p, and moves p to the next column.
#define FOUR_ROWS(p, a, b, c, d) \
	VFMADD231PS.BCST (p), Z16, a; VFMADD231PS.BCST (p)(R8*1), Z16, b; \
	VFMADD231PS.BCST (p)(R8*2), Z16, c; VFMADD231PS.BCST (p)(R9*1), Z16, d; \
	ADDQ R10, p

TEXT ·multiplyAVX512(SB), NOSPLIT, $0-48
	ARGUMENTS
	LEAQ (AX)(R8*4), BX
	LEAQ (BX)(R8*4), CX
	LEAQ (CX)(R8*4), DX
	LEAQ (DX)(R8*4), R12
	LOAD4(0, Z0, Z1, Z2, Z3, 64)
	LOAD4(256, Z4, Z5, Z6, Z7, 64)
	LOAD4(512, Z8, Z9, Z10, Z11, 64)
	LOAD4(768, Z12, Z13, Z14, Z15, 64)

column:
	FETCH_AHEAD(64)
	VMOVUPS (SI), Z16
	FOUR_ROWS(AX, Z0, Z1, Z2, Z3)
	FOUR_ROWS(BX, Z4, Z5, Z6, Z7)
	FOUR_ROWS(CX, Z8, Z9, Z10, Z11)
	FOUR_ROWS(DX, Z12, Z13, Z14, Z15)
	ADDQ $64, SI
	DECQ R11
	JNZ  column

	STORE4(0, Z0, Z1, Z2, Z3, 64)
	STORE4(256, Z4, Z5, Z6, Z7, 64)
	STORE4(512, Z8, Z9, Z10, Z11, 64)
	STORE4(768, Z12, Z13, Z14, Z15, 64)
	VZEROUPPER
	RET

// ROW adds to the two halves of one row.
#define ROW(number, low, high) \
	VBROADCASTSS number, Y10; VFMADD231PS Y10, Y8, low; VFMADD231PS Y10, Y9, high

TEXT ·multiplyAVX2(SB), NOSPLIT, $0-48
	ARGUMENTS
	LEAQ (AX)(R8*4), R12
	LOAD4(0, Y0, Y1, Y2, Y3, 32)
	LOAD4(128, Y4, Y5, Y6, Y7, 32)

column:
	FETCH_AHEAD(16)
	VMOVUPS (SI), Y8
	VMOVUPS 32(SI), Y9
	ROW((AX), Y0, Y1)
	ROW((AX)(R8*1), Y2, Y3)
	ROW((AX)(R8*2), Y4, Y5)
	ROW((AX)(R9*1), Y6, Y7)
	ADDQ R10, AX
	ADDQ $64, SI
	DECQ R11
	JNZ  column

	STORE4(0, Y0, Y1, Y2, Y3, 32)
	STORE4(128, Y4, Y5, Y6, Y7, 32)
	VZEROUPPER
	RET
