// The flow graph of one wave, with a copy of each block for each set of values
// that it can be entered with. Rotating buffers are then apart on every trip,
// and a path that contradicts its own tests is gone. Private to the wait
// checker.
#ifndef WF_WAITS_UNFOLD_H
#define WF_WAITS_UNFOLD_H

#include "waits/lds.h"

typedef struct wf_block_copy {
  wf_test_outcomes outcomes; // on entry
  int first_site;
} wf_block_copy;

// An access to LDS or a half of the workgroup's barrier, in one copy of a
// block.
typedef struct wf_lds_site {
  int32_t block, instruction;
  int32_t reach; // 0 for a barrier
} wf_lds_site;

typedef struct wf_unfolding {
  wf_wait_flow flow;          // block 0 is the entry
  wf_block_copy *copies;      // one for each block, and one after the last
  WF_LIST(wf_lds_site) sites; // in order; only if the slice has addresses
} wf_unfolding;

// Whether any value in the slice depends on which wave it is.
bool wf_waves_differ(const wf_slice *slice, wf_numbers *numbers);
// `wave` is its number in the workgroup, or -1 for any.
wf_unfolding wf_unfold(wf_arena *arena, const wf_slice *slice,
                       wf_lds_reaches *reaches, int wave);

#endif
