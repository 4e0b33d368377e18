// Reading LLVM IR into open functions.
#ifndef WF_IR_READ_H
#define WF_IR_READ_H

#include "base/error.h"
#include "ir/label.h"

// It may serve several threads at once.
typedef struct wf_llvm wf_llvm;

// NULL if the library is not installed.
const wf_llvm *wf_open_llvm(wf_arena *arena, wf_error *error);
// One function for each definition, in the order of the text.
bool wf_read_ir(const wf_llvm *llvm, wf_arena *arena, const wf_labelled_ir *ir,
                wf_open_functions *functions, wf_error *error);

#endif
