// Whether an LDS access and a DMA reach the same bytes. Private to the wait
// checker.
#ifndef WF_WAITS_LDS_H
#define WF_WAITS_LDS_H

#include "waits/facts.h"
#include "waits/flow.h"
#include "waits/values.h"

// The bytes that the lanes of one instruction reach: `size` from an address.
typedef struct wf_lds_reach {
  wf_wait_value addresses[2];
  int count; // of addresses; 0 if they are unknown
  int64_t size;
  bool dense; // with all lanes active, it reaches every one of those bytes
} wf_lds_reach;

// One for each instruction; only those of DMAs and LDS accesses are filled in.
const wf_lds_reach *wf_find_lds_reaches(wf_arena *arena,
                                        const wf_target *target,
                                        const wf_function *function,
                                        const wf_wait_flow *flow);
wf_overlap wf_lds_overlap(const wf_lds_reach *dma, const wf_lds_reach *access);

#endif
