#include "textflag.h"

// func fetch(runs []uintptr)
TEXT ·fetch(SB), NOSPLIT, $0-24
	MOVQ runs_base+0(FP), SI
	MOVQ runs_len+8(FP), DX

run:
	SUBQ $1, DX
	JLT  done
	MOVQ (SI), AX
	ADDQ $8, SI
	MOVQ AX, CX
	ANDQ $63, CX // the count, which the hint ignores in the address

line:
	PREFETCHT0 (AX)
	ADDQ $64, AX
	SUBQ $1, CX
	JGT  line
	JMP  run

done:
	RET
