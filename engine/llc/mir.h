// Reads the MIR that llc prints after register allocation into the engine's
// machine IR.
#ifndef WF_LLC_MIR_H
#define WF_LLC_MIR_H

#include "llc/mir_module.h"
#include "select/machine.h"

// `ir` is what llc was given, since it numbers scopes as it meets them there.
const wf_mir_module *wf_read_mir_module(wf_arena *arena, const char *mir,
                                        const char *ir, int llvm_major);
// `document` is one function's YAML. Each block starts with a label.
bool wf_read_mir_function(wf_arena *arena, const wf_mir_module *module,
                          const char *document, wf_family family,
                          wf_machine_function *function, wf_error *error);

#endif
