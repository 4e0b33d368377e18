// Reading LLVM IR into open functions.
#ifndef WF_IR_READ_H
#define WF_IR_READ_H

#include "ir/label.h"
#include "ir/library.h"

// One function for each definition, in the order of the text.
bool wf_read_ir(const wf_llvm *llvm, wf_arena *arena, const wf_labelled_ir *ir,
                wf_open_functions *functions, wf_error *error);
// Whether LLVM parses the module, and its verifier takes it.
bool wf_verify_ir(const wf_llvm *llvm, const char *text, wf_error *error);

#endif
