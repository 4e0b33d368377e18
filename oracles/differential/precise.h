// The promise of precise memory: every access is complete before the next
// instruction runs.
#ifndef WF_DIFFERENTIAL_PRECISE_H
#define WF_DIFFERENTIAL_PRECISE_H

#include "isa/assembly.h"

typedef struct wf_imprecision {
  const wf_instructions *list; // NULL if there is none
  int access, next;
  wf_counter counter; // that nothing between them waits for
} wf_imprecision;

wf_imprecision wf_find_imprecision(const wf_target *target,
                                   const wf_code *code);

#endif
