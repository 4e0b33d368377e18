// The wait checker's part of a verdict. Hazards between a DMA and LDS are left
// out: the memory model decides those, with the addresses in hand.
#ifndef WF_JUDGE_HAZARDS_H
#define WF_JUDGE_HAZARDS_H

#include "lane/trace.h"
#include "verdict/verdict.h"

typedef struct wf_hazard_search {
  const wf_device *device;
  const wf_code *threads;
  const wf_program *program;
  const wf_traces *traces;
  const char *not_checked; // why some function could not be checked, or NULL
} wf_hazard_search;

bool wf_has_hazard(wf_arena *arena, wf_hazard_search *search);
// Adds the hazards that remain after the repairs of the verdict's faults.
void wf_add_hazard_faults(wf_arena *arena, const wf_hazard_search *search,
                          wf_verdict *verdict);

#endif
