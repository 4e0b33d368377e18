// Laying the engine's lowering of llc's own machine IR over the assembly, to
// learn which waits, cache actions and cache bits the assembly lacks.
#ifndef WF_BLAME_OVERLAY_H
#define WF_BLAME_OVERLAY_H

#include "lower/engine.h"
#include "verdict/verdict.h"

// A function before the legalizer, and what it became.
typedef struct wf_overlay {
  const wf_machine_function *before;
  const wf_instructions *after;
  wf_family family;
  int count;     // of the instructions before
  int *partners; // for each of those, one of `after`, or -1
  // Each access and barrier of either has its like in the other, in its place.
  bool faithful;
} wf_overlay;

// False if the two are too large to align.
bool wf_lay_over(wf_arena *arena, const wf_machine_function *before,
                 const wf_instructions *after, wf_family family,
                 wf_overlay *overlay);
// Machine IR from after the legalizer, as if it were assembly.
wf_instructions wf_flatten_machine(wf_arena *arena,
                                   const wf_machine_function *function);

typedef struct wf_missing_step {
  // Which step it is, in any lowering of the function: a wait on one counter,
  // or a cache action, after so many cache actions that stand before one
  // instruction; or that instruction's cache bits.
  enum { WF_MISSING_WAIT, WF_MISSING_ACTION, WF_MISSING_BITS } kind;
  int instruction, actions_before;
  wf_counter counter;

  const char *rule;        // of the legalizer, that asks for it; or NULL
  const wf_access *access; // of missing bits
  wf_edit edit; // that puts it in; only its place's instruction is set
} wf_missing_step;

typedef WF_LIST(wf_missing_step) wf_missing_steps;

// In the order of the code.
wf_missing_steps wf_find_missing_steps(wf_arena *arena,
                                       const wf_overlay *overlay,
                                       wf_engine *engine);
bool wf_is_same_step(const wf_missing_step *a, const wf_missing_step *b);

#endif
