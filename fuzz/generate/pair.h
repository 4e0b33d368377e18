// Pairs of operations in one wave, for the systematic space.
#ifndef WF_GENERATE_PAIR_H
#define WF_GENERATE_PAIR_H

#include "generate/flow.h"

typedef WF_LIST(wf_action) wf_actions;

typedef enum wf_pairing {
  WF_PAIR_UNRELATED,
  WF_PAIR_SAME_LOCATION,
  // Nothing depends on the first, so any wait is the doing of the second: a
  // fence, a barrier or a soft wait.
  WF_PAIR_UNCONSUMED,
  WF_PAIRING_COUNT
} wf_pairing;

typedef struct wf_pair {
  const wf_action *first;
  const wf_action *second; // or NULL
  wf_pairing pairing;
} wf_pair;

// Each operation that the target has, through each pointer into each space.
wf_actions wf_all_wave_actions(wf_arena *arena, const wf_target *target,
                               bool softwaits);
bool wf_pair_is_meaningful(wf_pair pair);
// The two operations, and then what depends on the first. `flow` is
// WF_FLOW_COUNT for none.
wf_sketch wf_write_pair(wf_arena *arena, wf_pair pair, wf_generate_flow flow);

#endif
