// A program as LLVM IR.
#ifndef WF_PROGRAM_IR_H
#define WF_PROGRAM_IR_H

#include "base/text.h"
#include "program/program.h"

// A module with the kernels P0, P1, ..., in the dialect of that LLVM release.
void wf_print_ir(wf_text *text, const wf_program *program,
                 const wf_target *target, int llvm_major);

#endif
