// What the parts of the wait checker share while they work on one function.
#ifndef WF_WAITS_CHECKER_H
#define WF_WAITS_CHECKER_H

#include "waits/facts.h"
#include "waits/lds.h"
#include "waits/pending.h"

typedef struct wf_block_state {
  wf_pending pending; // on entry
  unsigned banks;     // the same
  bool visited, has_hazard;
} wf_block_state;

typedef struct wf_checker {
  wf_arena *arena;
  const wf_device *device;
  const wf_target *target; // the device's
  const wf_function *function;
  const wf_instruction *code;
  bool registers_only;
  const wf_access_facts *facts; // of each instruction, or NULL
  wf_overlap_source overlaps;   // or all zeros
  wf_wait_flow flow;
  bool frees_vgprs;       // somewhere in the function
  bool points_to_scratch; // so its flat accesses may reach it
  wf_block_state *states;
  const wf_lds_reach *reaches; // found when the first DMA needs them
  // The state at the instruction being visited.
  wf_pending pending;
  unsigned banks;
  int block;
  bool reporting; // the fixed point is reached
  wf_wait_report *report;
  const wf_instruction *probe; // the wait whose effect is asked for, or NULL
  wf_wait_effect effect;
} wf_checker;

#endif
