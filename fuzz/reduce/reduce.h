// Minimizing a program while it keeps its cause.
#ifndef WF_REDUCE_REDUCE_H
#define WF_REDUCE_REDUCE_H

#include "judge/judge.h"
#include "pipeline/backend.h"

typedef struct wf_reducer {
  wf_backend *backend;
  wf_judge *judge;
  wf_target target;
  wf_assumptions assumptions; // the judge's, for the record
  double deadline;            // on wf_wall_seconds; 0 for none
} wf_reducer;

// Shrinks `program` until no single step keeps a fault with this signature, has
// Z3 judge the result, and fills in the finding with its cause and id. False,
// with the reason, if there is no such fault or the deadline came first.
bool wf_reduce(const wf_reducer *reducer, wf_arena *arena,
               const wf_program *program, const char *signature,
               wf_finding *finding, wf_error *reason);

#endif
