// The open questions of the two models, as named switches (--assume).
#ifndef WF_VERDICT_ASSUMPTIONS_H
#define WF_VERDICT_ASSUMPTIONS_H

#include "base/arena.h"
#include "base/error.h"

typedef enum wf_assumption {
  // The hardware model.
  WF_ASSUME_ISSUE_ORDER,
  WF_ASSUME_WRITEBACK_COVERS_STORES,
  WF_ASSUME_CU_COMPLETION,
  WF_ASSUME_STORE_ACK_AT_L2,
  WF_ASSUME_BYPASS_NO_FORWARDING,
  WF_ASSUME_FINE_GRAINED_SYSTEM,
  WF_ASSUME_BYPASS_REFRESHES,
  WF_ASSUME_DMA_IN_ORDER,
  // The source model.
  WF_ASSUME_NARROW_FLAG_PAIRS_FENCES, // off: every link must be inclusive
  WF_ASSUME_LDS_FLAG_KEEPS_SCOPE,     // off: clamped to the workgroup
  WF_ASSUME_MIXED_ONE_AS_ORDERS_ALL,  // off: only spaces that both ends name
  WF_ASSUME_DMA_AFTER_STORE,          // a DMA sees its wave's global store
  WF_ASSUME_DMA_BEFORE_STORE,         // and not a later one
  WF_ASSUME_DMA_AFTER_DMA,            // two to one local land in order
  WF_ASSUME_GLOBAL_RELEASE_ORDERS_DMA_READ,
  WF_ASSUME_DMA_AFTER_LDS_PO,          // dma-after-lds=po
  WF_ASSUME_DMA_AFTER_LDS_ANY_RELEASE, // =any-release; neither: =workgroup
  WF_ASSUME_TAG_IGNORES_FLAG, // a tag limits the data, not where the flag is
  WF_ASSUMPTION_COUNT
} wf_assumption;

// Departures from the defaults, a bit for each; all zeros is the defaults.
typedef struct wf_assumptions {
  uint32_t on, off;
} wf_assumptions;

// "no-issue-order,dma-after-lds=po"; A1 to A8 name the hardware's.
bool wf_parse_assumptions(const char *text, wf_assumptions *assumptions,
                          wf_error *error);
// What wf_parse_assumptions reads back; "" for the defaults.
const char *wf_spell_assumptions(wf_arena *arena, wf_assumptions assumptions);
wf_assumptions wf_assuming(wf_assumptions assumptions, wf_assumption assumption,
                           bool holds);
// The hardware model also limits some defaults to certain targets.
bool wf_assumes(wf_assumptions assumptions, wf_assumption assumption);
const char *wf_assumption_name(wf_assumption assumption);
const char *wf_assumption_summary(wf_assumption assumption);

#endif
