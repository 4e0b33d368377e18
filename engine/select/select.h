// Instruction selection: a thread as machine IR, by the ABI of program/abi.h.
#ifndef WF_SELECT_SELECT_H
#define WF_SELECT_SELECT_H

#include "isa/assembly.h"
#include "select/lowering.h"
#include "select/machine.h"
#include "select/spelling.h"

typedef struct wf_selection {
  // The kernel, and under form=call the function with the statements. An
  // instruction's `origin` is 1 more than the index of its statement, or 0.
  wf_machine_function functions[2];
  wf_function headings[2]; // all but their instructions
  int count;
} wf_selection;

bool wf_select(const wf_lowering *lowering, const wf_select_spelling *spelling,
               wf_arena *arena, const wf_program *program, int thread,
               wf_selection *selection, wf_error *error);

#endif
