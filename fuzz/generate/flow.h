// Putting control flow between two halves of a thread, so that what the first
// leaves in flight reaches the second over a join or a back edge.
#ifndef WF_GENERATE_FLOW_H
#define WF_GENERATE_FLOW_H

#include "generate/sketch.h"

// With A before the gap and B after it. Each half stops at a barrier and at the
// edge of its block.
typedef enum wf_generate_flow {
  WF_FLOW_BRANCH_BEFORE,  // if choice { A } else { }; B
  WF_FLOW_BRANCH_BETWEEN, // A; if choice { } else { }; B
  WF_FLOW_BRANCH_AFTER,   // A; if choice { B } else { }
  WF_FLOW_TWIN_TAILS,     // A; if choice { B } else { B }
  WF_FLOW_LOOP_CARRIED,   // repeat 2 { on trip 2 B, else A }
  WF_FLOW_LOOP_AROUND,    // repeat 2 { A; B }
  WF_FLOW_LOOP_ROTATED,   // repeat 2 { B; A }
  WF_FLOW_LOOP_ONCE,      // repeat 2 { B; on trip 1 A }
  WF_FLOW_LOOP_PIPELINED, // A; repeat 2 { B; A }
  WF_FLOW_LOOP_BETWEEN,   // A; repeat 2 { }; B
  WF_FLOW_COUNT
} wf_generate_flow;

// Gaps at the start of the new blocks, for the caller to fill. `second` comes
// later in the thread, or is the same gap.
typedef struct wf_arms {
  wf_cursor first, second;
} wf_arms;

wf_arms wf_add_flow(wf_cursor gap, wf_generate_flow flow);
// The ends of the halves around a gap.
int wf_half_start(const wf_cursor *gap);
int wf_half_end(const wf_cursor *gap);
// Removes the `else` of an `if` with nothing in it, and blocks that are empty.
void wf_drop_empty_blocks(wf_thread *thread);

#endif
