// What a reduction works with: a backend, a judge, a target and a deadline.
#ifndef WF_REDUCE_REDUCER_H
#define WF_REDUCE_REDUCER_H

#include "pipeline/backend.h"
#include "pipeline/judging.h"

typedef struct wf_reducer {
  wf_backend *backend;
  wf_judge *judge;
  wf_target target;
  wf_assumptions assumptions; // the judge's, for the record
  double deadline;            // on wf_wall_seconds; 0 for none
  // Asked between steps, if it is not NULL: true brings the deadline forward.
  bool (*interrupted)(void *context);
  void *context;
  // Unless it is NULL, a smaller case must also be kept by this: one signature
  // can have two faults behind it. Each case has been lowered.
  void (*keeps)(void *keeper, const void *const *cases,
                const wf_lowered *lowered, int count, bool *kept);
  void *keeper;
  const wf_blame *blame; // that the keeper looks for, or NULL
} wf_reducer;

bool wf_out_of_time(const wf_reducer *reducer);

// One fault of one litmus test.
typedef struct wf_litmus_alarm {
  const wf_program *program;
  const char *signature;
  int thread; // that has the fault
} wf_litmus_alarm;

wf_litmus_alarm wf_alarm_of(const wf_program *program, const wf_fault *fault);
// Lowers and judges. A program that is not lowered is inconclusive. `threads`
// may be NULL.
wf_verdict wf_try_program(const wf_reducer *reducer, wf_arena *arena,
                          const wf_program *program, wf_depth depth,
                          const wf_code **threads);
// The verdict's first fault with the signature in `thread` (any, if it is -1).
const wf_fault *wf_find_fault(const wf_verdict *verdict, const char *signature,
                              int thread);

#endif
