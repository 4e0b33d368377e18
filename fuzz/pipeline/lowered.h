// What came of lowering one program: its code, or why there is none.
#ifndef WF_PIPELINE_LOWERED_H
#define WF_PIPELINE_LOWERED_H

#include "llc/batch.h"

typedef struct wf_lowered {
  enum {
    WF_LOWERED,
    WF_LOWER_UNSUPPORTED, // this target, or this llc, cannot run the program
    WF_LOWER_CRASHED,     // llc crashed on it, or rejected it
    WF_LOWER_HUNG,
    WF_LOWER_UNREADABLE,  // llc printed something other than its kernels
    WF_LOWER_NOT_STARTED, // the system would not run llc
    WF_LOWER_OUT_OF_TIME, // the deadline came first
  } status;
  const char *reason;     // unless lowered
  const wf_code *threads; // valid until the arena is reset
  int thread_count;
} wf_lowered;

// Whether both have code, and it is the same.
bool wf_is_same_code(const wf_lowered *a, const wf_lowered *b);
wf_lowered wf_refuse_program(wf_arena *arena, const wf_error *reason);
// For a kernel whose status is not WF_LLC_DONE.
wf_lowered wf_kernel_failure(wf_arena *arena, const wf_llc_kernel *kernel);

#endif
