// A program as LLVM IR.
#ifndef WF_PROGRAM_IR_H
#define WF_PROGRAM_IR_H

#include "program/ir_module.h"
#include "program/program.h"

enum { WF_OLDEST_LLVM = 14, WF_NEWEST_LLVM = 22 };

// False, with the reason, if that release has no way to say the program.
bool wf_ir_expresses(const wf_program *program, const wf_target *target,
                     int llvm_major, wf_error *reason);

// A module with the kernels P0, P1, ..., in the dialect of that LLVM release.
void wf_print_ir(wf_text *text, const wf_program *program,
                 const wf_target *target, int llvm_major);

void wf_add_ir_kernel(wf_ir_module *module, const char *name,
                      const wf_program *program, int thread);

#endif
