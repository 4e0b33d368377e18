// A block as waitcnt insertion sees it: instructions, each with the wait that
// it has been given so far, and between them requests for waits.
#ifndef WF_WAITCNT_PLAN_H
#define WF_WAITCNT_PLAN_H

#include "select/select.h"

typedef struct wf_plan_item {
  enum {
    WF_PLAN_INSTRUCTION,
    WF_PLAN_HARD_WAIT,
    WF_PLAN_SOFT_WAIT, // for `wait`, and to retire `traffic`
    WF_PLAN_END,       // of the block: it takes the requests that are left
  } kind;
  // Or the one that a request belongs to, if any.
  wf_machine_instruction *instruction;
  wf_wait wait;
  uint16_t traffic;
  // If not 0, the item is left out until some of this traffic is in flight.
  uint16_t in_flight;
  bool first_visit_only;
} wf_plan_item;

typedef WF_LIST(wf_plan_item) wf_waitcnt_plan;

// Opens pseudos, and applies the design's `waitcnt` rules.
wf_waitcnt_plan wf_plan_block(const wf_lowering *lowering, wf_arena *arena,
                              const wf_machine_block *block);
// The block's instructions with their waits.
wf_machine_instructions wf_finish_plan(wf_arena *arena,
                                       const wf_waitcnt_plan *plan);

#endif
