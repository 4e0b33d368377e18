// The shape of the control-flow graph, and when a wait goes before a loop.
#ifndef WF_WAITCNT_LOOPS_H
#define WF_WAITCNT_LOOPS_H

#include "waitcnt/hardware.h"

// The blocks that can be reached, in reverse post-order. Returns their number.
int wf_order_blocks(wf_arena *arena, const wf_machine_function *function,
                    int *order);

// If `block` is a loop's preheader, the counters, a bit for each, that had
// better be drained at its end. A wait on them in the loop would, on each trip,
// also wait for the loop's own accesses. `rank` is each block's place in the
// order.
unsigned wf_flushed_before_loop(const wf_waitcnt_counting *counting,
                                wf_arena *arena,
                                const wf_machine_function *function,
                                const int *rank, int block,
                                const wf_scoreboard *board);

#endif
