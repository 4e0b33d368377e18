// The instructions of a fault, as a diff that makes its repair.
#ifndef WF_VALIDATE_EXCERPT_H
#define WF_VALIDATE_EXCERPT_H

#include "reports/validation.h"
#include "verdict/open_verdict.h"

// Fills in the fault's `listing` and `repair`.
void wf_excerpt_fault(wf_arena *arena, const wf_function *code,
                      const wf_indexes *path, const wf_edits *repair,
                      wf_function_fault *fault);

#endif
