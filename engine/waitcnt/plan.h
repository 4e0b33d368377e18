// A block as waitcnt insertion sees it: instructions, each with the wait that
// it has been given so far, and between them requests for waits.
#ifndef WF_WAITCNT_PLAN_H
#define WF_WAITCNT_PLAN_H

#include "waitcnt/hardware.h"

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

// Where a block stands among the joins of its function.
typedef struct wf_block_joins {
  bool is_join;
  const wf_facts *next; // of the join that is its only successor, or NULL
  // How many operations it lacks against the fullest path into that.
  uint8_t deficit[WF_COUNTER_COUNT];
} wf_block_joins;

// Opens pseudos, and applies the design's `waitcnt` rules.
wf_waitcnt_plan wf_plan_block(const wf_waitcnt_counting *counting,
                              wf_arena *arena,
                              const wf_machine_function *function, int index,
                              const wf_block_joins *joins);
// The block's instructions with their waits.
wf_machine_instructions wf_finish_plan(wf_arena *arena,
                                       const wf_waitcnt_plan *plan);

#endif
