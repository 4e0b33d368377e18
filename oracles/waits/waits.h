// The wait checker: over all paths of a function, no register is touched while
// an access to it is in flight.
#ifndef WF_WAITS_WAITS_H
#define WF_WAITS_WAITS_H

#include "verdict/hazard.h"

void wf_check_waits(wf_arena *arena, const wf_target *target,
                    const wf_function *function, wf_wait_report *report);

#endif
