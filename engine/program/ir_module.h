// The text of an IR module, gathered as its functions are printed.
#ifndef WF_PROGRAM_IR_MODULE_H
#define WF_PROGRAM_IR_MODULE_H

#include "base/file.h"
#include "base/text.h"
#include "isa/target.h"

#define WF_TRIPLE "amdgcn-amd-amdhsa"

// A module of threads from any number of programs. A kernel's code does not
// depend on the others. Start one as
// `wf_ir_module module = {.functions.arena = arena, .llvm_major = 22,
// .target = target}`.
typedef struct wf_ir_module {
  wf_text functions;
  int llvm_major;
  const wf_target *target;
  wf_strings variables, declarations, attributes, metadata;
} wf_ir_module;

// The index of `line` in the list, to which it is added if it is new.
int wf_ir_intern(wf_arena *arena, wf_strings *list, const char *line);
void wf_print_ir_module(wf_text *text, const wf_ir_module *module);

#endif
