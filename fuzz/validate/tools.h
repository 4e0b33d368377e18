// Finding LLVM's programs.
#ifndef WF_VALIDATE_TOOLS_H
#define WF_VALIDATE_TOOLS_H

#include "llc/compiler.h"

// The llc that is `named`, or with NULL the newest llc or llc-N on PATH.
bool wf_choose_llc(wf_arena *arena, const char *named, double seconds,
                   wf_llc *llc, wf_error *error);
// The program of that name from the same release as llc, or NULL.
const char *wf_tool_beside(wf_arena *arena, const wf_llc *llc,
                           const char *name);

#endif
