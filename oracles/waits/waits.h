// The wait checker: over all paths of a function, no register is touched while
// an access to it is in flight.
#ifndef WF_WAITS_WAITS_H
#define WF_WAITS_WAITS_H

#include "verdict/assumptions.h"
#include "verdict/hazard.h"
#include "waits/facts.h"

void wf_check_waits(wf_arena *arena, const wf_device *device,
                    const wf_function *function, wf_wait_report *report);

// The same without LDS DMA, for a caller that knows the addresses. `facts` is
// NULL or has an entry for each instruction.
void wf_check_register_waits(wf_arena *arena, const wf_device *device,
                             const wf_function *function,
                             const wf_access_facts *facts,
                             wf_wait_report *report);

// With LDS DMA, for a caller that has the source.
void wf_check_compiled_waits(wf_arena *arena, const wf_device *device,
                             const wf_function *function,
                             const wf_access_facts *facts,
                             wf_overlap_source overlaps,
                             wf_wait_report *report);

wf_wait_effect wf_effect_of_wait(wf_arena *arena, const wf_device *device,
                                 const wf_function *function, int at);

#endif
