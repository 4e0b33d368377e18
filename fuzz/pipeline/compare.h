// The differential oracle: the engine's two passes against llc's, both run on
// llc's own instructions, so that selection and scheduling are no difference.
#ifndef WF_PIPELINE_COMPARE_H
#define WF_PIPELINE_COMPARE_H

#include "differential/differential.h"
#include "pipeline/backend.h"

typedef struct wf_comparison {
  wf_lowered lowered; // its status and reason; it has no threads
  // If it was lowered. The strength and the places are those of all threads;
  // the key and the listing are those of `thread`, the first that differs.
  wf_difference difference;
  int thread;
} wf_comparison;

// `llc` is a backend with an llc, whose deadline and counters apply, and
// `engine` is one with a design. It runs llc twice on each distinct thread.
void wf_compare_batch(wf_backend *llc, wf_backend *engine, wf_arena *arena,
                      const wf_target *target,
                      const wf_program *const *programs, int count,
                      wf_comparison *results);

#endif
