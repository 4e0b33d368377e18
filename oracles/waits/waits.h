// The wait checker: over all paths of a function, no register is touched while
// an access to it is in flight.
#ifndef WF_WAITS_WAITS_H
#define WF_WAITS_WAITS_H

#include "verdict/hazard.h"

void wf_check_waits(wf_arena *arena, const wf_target *target,
                    const wf_function *function, wf_wait_report *report);
// The same without LDS DMA and without possible hazards, for a caller that
// knows the addresses. `flat_reaches_lds` is NULL or has a flag for each
// instruction: before gfx9, a flat access is otherwise taken to be global.
void wf_check_register_waits(wf_arena *arena, const wf_target *target,
                             const wf_function *function,
                             const bool *flat_reaches_lds,
                             wf_wait_report *report);

// The most that a wait completes on any path.
typedef enum wf_wait_effect {
  WF_WAIT_IS_IDLE, // nothing that it covers can be in flight
  WF_WAIT_FREES_SOURCES,
  WF_WAIT_ORDERS_MEMORY, // accesses that write no register
  WF_WAIT_BRINGS_RESULTS,
} wf_wait_effect;

wf_wait_effect wf_effect_of_wait(wf_arena *arena, const wf_target *target,
                                 const wf_function *function, int at);

#endif
