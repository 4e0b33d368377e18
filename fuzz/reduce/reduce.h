// Minimizing a program while it keeps its cause.
#ifndef WF_REDUCE_REDUCE_H
#define WF_REDUCE_REDUCE_H

#include "pipeline/backend.h"
#include "pipeline/judging.h"
#include "reduce/cause.h"

typedef struct wf_reducer {
  wf_backend *backend;
  wf_judge *judge;
  wf_target target;
  wf_assumptions assumptions; // the judge's, for the record
  double deadline;            // on wf_wall_seconds; 0 for none
  // Asked between steps, if it is not NULL: true brings the deadline forward.
  bool (*interrupted)(void *context);
  void *context;
} wf_reducer;

// One fault of one program.
typedef struct wf_lead {
  const wf_program *program;
  const char *signature;
  int thread; // that has the fault
} wf_lead;

wf_lead wf_lead_of(const wf_program *program, const wf_fault *fault);

typedef enum wf_reduction {
  WF_REDUCED,
  WF_REDUCED_PARTLY, // time ran out: the cause may list features too many
  WF_NOT_REDUCED,    // the fault is not there, or Z3 did not confirm it
  WF_REDUCER_MET_OWN_BUG,
} wf_reduction;

// Shrinks the program until no single step keeps a fault with the signature in
// that thread, has Z3 judge the result, and fills in the finding with its cause
// and id. The last two results give a reason instead.
wf_reduction wf_reduce_lead(const wf_reducer *reducer, wf_arena *arena,
                            wf_lead lead, wf_finding *finding,
                            wf_error *reason);
// The same for the program's first fault with this signature. False, with the
// reason, if there is no such fault or the deadline came first.
bool wf_reduce(const wf_reducer *reducer, wf_arena *arena,
               const wf_program *program, const char *signature,
               wf_finding *finding, wf_error *reason);

// Tells, without reducing them, which leads are causes already found: those
// that a cause covers, as they are or once the features that it lacks are gone.
// matches[i] is the cause of lead i, or -1. It takes one batch of lowering.
void wf_match_causes(const wf_reducer *reducer, const wf_lead *leads, int count,
                     const wf_cause *causes, int cause_count, int *matches);

// Lowers and judges. A program that is not lowered is inconclusive. `threads`
// may be NULL.
wf_verdict wf_try_program(const wf_reducer *reducer, wf_arena *arena,
                          const wf_program *program, wf_depth depth,
                          const wf_code **threads);
// The verdict's first fault with the signature in `thread` (any, if it is -1).
const wf_fault *wf_find_fault(const wf_verdict *verdict, const char *signature,
                              int thread);

#endif
