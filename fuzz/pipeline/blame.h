// Naming the pass of llc after which a fault is there.
#ifndef WF_PIPELINE_BLAME_H
#define WF_PIPELINE_BLAME_H

#include "llc/history.h"
#include "pipeline/backend.h"
#include "pipeline/judging.h"

typedef struct wf_blame {
  const char *pass;     // or NULL, if none can be named
  const char *evidence; // a sentence: why this pass, or why none
  // Of the thread with the fault, up to the legalizer.
  wf_pass_history history;
} wf_blame;

// It reads the finding's program, target, origin, threads and fault, which must
// come from this llc.
wf_blame wf_blame_pass(wf_arena *arena, const wf_llc *llc, wf_judge *judge,
                       const wf_finding *finding);

#endif
