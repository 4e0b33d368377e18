// A program can forbid something and still leave the solver no goal: running
// the code has already settled what a wave reads of its own writes.
#ifndef WF_JUDGE_VACUITY_H
#define WF_JUDGE_VACUITY_H

#include "graph/outcome.h"

// Whether some thread reads a cell that it also writes, into a register or a
// local whose value the source defines.
bool wf_orders_own_accesses(const wf_launch *launch,
                            const wf_outcomes *allowed);

#endif
