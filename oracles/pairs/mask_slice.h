// Keeping only the steps whose results steer control.
#ifndef WF_PAIRS_MASK_SLICE_H
#define WF_PAIRS_MASK_SLICE_H

#include "pairs/mask_steps.h"

typedef struct wf_store_need {
  wf_mask_store store;
  // It can switch a lane back on. Others only choose the way at a branch.
  bool lasting;
} wf_store_need;

typedef WF_LIST(wf_store_need) wf_store_needs;

// Drops the other steps, and returns what is needed on entry to each stretch.
wf_store_needs *wf_slice_mask_steps(wf_arena *arena, const wf_layout *layout,
                                    wf_mask_steps *steps);
// NULL if it is not needed.
const wf_store_need *wf_find_store_need(const wf_store_needs *needs,
                                        wf_mask_store store);

#endif
