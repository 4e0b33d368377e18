// A program can forbid something and still leave the solver no goal: running
// the code has already settled what a wave reads of its own writes.
#ifndef WF_JUDGE_VACUITY_H
#define WF_JUDGE_VACUITY_H

#include "verdict/outcome.h"

// Whether some thread reads a location that it also writes, into a register or
// a local whose value the source defines.
bool wf_orders_own_accesses(const wf_program *program, const wf_layout *layout,
                            const wf_outcomes *allowed);

#endif
