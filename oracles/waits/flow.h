// The control-flow graph of a function.
#ifndef WF_WAITS_FLOW_H
#define WF_WAITS_FLOW_H

#include "verdict/hazard.h"

typedef enum wf_block_end {
  WF_BLOCK_RUNS_ON, // into the next block, or out of a shader part
  WF_BLOCK_BRANCHES,
  WF_BLOCK_JUMPS,
  WF_BLOCK_CALLS,
  WF_BLOCK_RETURNS,
  WF_BLOCK_TAIL_CALLS,
  WF_BLOCK_LEAVES,      // by s_endpgm or a trap
  WF_BLOCK_GOES_NOWHERE // that could be told: the function is not checked
} wf_block_end;

typedef struct wf_block {
  int first, end; // instructions
  wf_block_end how;
  int next, taken; // blocks, or -1
  bool reachable;
} wf_block;

typedef struct wf_wait_flow {
  WF_LIST(wf_block) blocks;
  bool callable; // it has a caller, whose accesses may be in flight
} wf_wait_flow;

// False if the function cannot be followed; `report` then says why.
bool wf_find_flow(wf_arena *arena, const wf_target *target,
                  const wf_function *function, wf_wait_flow *flow,
                  wf_wait_report *report);

#endif
