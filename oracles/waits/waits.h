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

#endif
