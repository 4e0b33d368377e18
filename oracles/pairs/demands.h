// The pairs of a source function, over all of its paths.
#ifndef WF_PAIRS_DEMANDS_H
#define WF_PAIRS_DEMANDS_H

#include "pairs/fencing.h"
#include "pairs/order.h"

// The first ends that arrive, on some path, having passed the same fences.
typedef struct wf_arrival {
  wf_fencing fencing;
  wf_bits firsts;
} wf_arrival;

typedef WF_LIST(wf_arrival) wf_arrivals;

typedef struct wf_source_flow {
  const wf_open_function *function;
  wf_fence_rules rules;
  wf_block_order order;
  wf_flow_spot *spots; // of each effect
} wf_source_flow;

wf_source_flow wf_find_source_flow(wf_arena *arena,
                                   const wf_open_function *function,
                                   wf_fence_rules rules);
// Whether a path from `first` to `second` has a branch that a compiler may
// fold. `first` may be -1, for the start of the function.
bool wf_path_may_be_dead(const wf_source_flow *flow, int first, int second);

typedef struct wf_demands {
  // At each effect: all arrivals of each role that has some demand there.
  wf_arrivals *at;
  wf_bits wanted[WF_ROLE_COUNT]; // the first ends that are in any pair
} wf_demands;

// Each effect goes by its number in `names`, which several may share.
wf_demands wf_find_demands(wf_arena *arena, const wf_source_flow *source,
                           const int *names);

#endif
