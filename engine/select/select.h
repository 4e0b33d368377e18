// Instruction selection: a thread as machine IR, by the ABI of program/abi.h.
#ifndef WF_SELECT_SELECT_H
#define WF_SELECT_SELECT_H

#include "isa/assembly.h"
#include "select/lowering.h"
#include "select/machine.h"
#include "select/spelling.h"

// Fills in all of `kernel` but its name and its instructions. An instruction's
// `origin` is 1 more than the index of its statement, or 0.
bool wf_select(const wf_lowering *lowering, const wf_select_spelling *spelling,
               wf_arena *arena, const wf_program *program, int thread,
               wf_machine_function *function, wf_function *kernel,
               wf_error *error);

#endif
