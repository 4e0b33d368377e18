// What a design may promise besides soundness.
#ifndef WF_VERIFY_PROMISES_H
#define WF_VERIFY_PROMISES_H

#include "lower/engine.h"

typedef struct wf_breach {
  const char *words;   // NULL if the promise is kept; one text for one cause
  const char *listing; // of the code that shows it
} wf_breach;

// "precise" or "soft-wait purity".
const char *wf_promise_name(unsigned promise);
// Every access is complete before the next instruction runs.
wf_breach wf_check_precise(wf_arena *arena, const wf_target *target,
                           const wf_code *code);
// `code` waits no more than the thread would if its soft waits were hard ones.
wf_breach wf_check_purity(wf_arena *arena, wf_engine *engine,
                          const wf_program *program, int thread,
                          const wf_code *code);

#endif
