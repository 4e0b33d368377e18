// The places where paths meet, for the rules that apply there.
#ifndef WF_WAITCNT_JOINS_H
#define WF_WAITCNT_JOINS_H

#include "waitcnt/plan.h"

// One for each block. `order` has those that can be reached, in reverse
// post-order, and `rank` is its inverse.
wf_block_joins *wf_find_joins(const wf_waitcnt_counting *counting,
                              wf_arena *arena,
                              const wf_machine_function *function,
                              const int *order, int reachable, const int *rank);

#endif
