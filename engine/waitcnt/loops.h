// The shape of the control-flow graph, and when a wait goes before a loop.
#ifndef WF_WAITCNT_LOOPS_H
#define WF_WAITCNT_LOOPS_H

#include "waitcnt/hardware.h"

// The blocks that can be reached, in reverse post-order. Returns their number.
int wf_order_blocks(wf_arena *arena, const wf_machine_function *function,
                    int *order);

// Whether `block` is a loop's preheader, and had better wait for the loads in
// flight at its end. A wait for them in the loop would, on each trip, also wait
// for the loop's own accesses. `rank` is each block's place in the order.
bool wf_flushes_before_loop(const wf_counting *counting, wf_arena *arena,
                            const wf_machine_function *function,
                            const int *rank, int block,
                            const wf_scoreboard *board);

#endif
