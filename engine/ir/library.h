// LLVM's library, loaded only when IR is to be read, so that every other
// command starts without it.
#ifndef WF_IR_LIBRARY_H
#define WF_IR_LIBRARY_H

#include "base/arena.h"
#include "base/error.h"

// It may serve several threads at once.
typedef struct wf_llvm wf_llvm;

// NULL if the library is not installed.
const wf_llvm *wf_open_llvm(wf_arena *arena, wf_error *error);

#endif
