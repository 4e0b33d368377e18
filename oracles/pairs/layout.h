// A function's code as stretches in which control does not branch, EXEC does
// not change, and no path joins.
#ifndef WF_PAIRS_LAYOUT_H
#define WF_PAIRS_LAYOUT_H

#include "graph/labels.h"
#include "pairs/order.h"
#include "verdict/assumptions.h"
#include "waits/flow.h"

typedef struct wf_stretch {
  int first, end;           // instructions; there may be none
  int first_mark, end_mark; // among the layout's
  wf_block_end how;         // WF_BLOCK_RUNS_ON but at the end of a block
  int next, taken;          // stretches, or -1
} wf_stretch;

typedef struct wf_layout {
  const wf_instruction *code;
  int count;
  bool callable; // it returns, so its caller's accesses may be in flight
  WF_LIST(wf_mark) marks; // sorted by place
  WF_LIST(wf_stretch) stretches;
  int *stretch_of; // each instruction
  wf_block_order order;
} wf_layout;

// NULL, or why the function cannot be followed.
const char *wf_lay_out_code(wf_arena *arena, const wf_device *device,
                            const wf_function *function,
                            const wf_labels *labels, wf_layout *layout);
wf_flow_spot wf_spot_of_instruction(const wf_layout *layout, int instruction);
wf_flow_spot wf_spot_of_mark(const wf_layout *layout, int stretch, int mark);
bool wf_writes_exec(const wf_device *device, const wf_instruction *instruction);

#endif
