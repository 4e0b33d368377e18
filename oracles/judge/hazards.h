// The wait checker's part of a verdict. Hazards between a DMA and LDS are left
// out: the memory model decides those, with the addresses in hand.
#ifndef WF_JUDGE_HAZARDS_H
#define WF_JUDGE_HAZARDS_H

#include "judge/ties.h"

typedef struct wf_hazard_search {
  const wf_device *device;
  const wf_launch *launch;
  const wf_code *threads;
  const wf_traces *traces;
  const wf_ties *ties;
  wf_checks *checks;
} wf_hazard_search;

// Returns whether any thread's obligation is broken.
bool wf_decide_register_waits(wf_arena *arena, const wf_hazard_search *search);
// Adds the hazards that remain after the repairs of the verdict's faults.
void wf_add_hazard_faults(wf_arena *arena, const wf_hazard_search *search,
                          wf_verdict *verdict);

#endif
