#include "textflag.h"

// A jump to libSystem's dlsym, and its address for Go. It is the same on amd64 and arm64.
TEXT jumpToDlsym<>(SB),NOSPLIT,$0-0
	JMP	libc_dlsym(SB)
GLOBL	·dlsymAddress(SB), RODATA, $8
DATA	·dlsymAddress(SB)/8, $jumpToDlsym<>(SB)
