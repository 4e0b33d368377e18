// The open questions of the two models, as named switches (--assume).
//
// A hardware assumption only ever rules executions out, so denying one never
// removes a finding. The source model's switches choose between readings of
// LLVM's documents, and can work either way.
#ifndef WF_VERDICT_ASSUMPTIONS_H
#define WF_VERDICT_ASSUMPTIONS_H

#include "isa/target.h"

typedef enum wf_assumption {
  // The caches. The Nth assumption is also called AN, so new ones go last.
  WF_ASSUME_ISSUE_ORDER,
  WF_ASSUME_WRITEBACK_COVERS_STORES,
  WF_ASSUME_CU_COMPLETION,
  WF_ASSUME_STORE_ACK_AT_L2,
  WF_ASSUME_BYPASS_NO_FORWARDING,
  WF_ASSUME_FINE_GRAINED_SYSTEM,
  WF_ASSUME_BYPASS_REFRESHES,
  WF_ASSUME_DMA_IN_ORDER,
  WF_ASSUME_INVALIDATE_IN_ORDER,
  WF_ASSUME_CU_REQUESTS_IN_ORDER,
  WF_ASSUME_PENDING_STORES_UNSEEN,
  WF_ASSUME_WRITEBACK_FOLLOWS_READS,
  WF_ASSUME_LDS_IN_ORDER,
  // The counters.
  WF_ASSUME_FLAT_RESULTS_IN_ORDER,
  WF_ASSUME_FLAT_COUNTS_IN_ORDER,
  WF_ASSUME_FULL_COUNTER_STALLS,
  WF_ASSUME_FULL_EXPCNT_STALLS,
  WF_ASSUME_ALL_ONES_IS_A_BOUND,
  WF_ASSUME_BRANCH_DRAINS_XCNT,
  WF_ASSUME_NEVER_REPLAYED,
  WF_ASSUME_RESULTS_IN_ORDER,
  WF_ASSUME_FLAT_IS_GLOBAL,
  WF_ASSUME_HALVES_ARE_APART,
  WF_ASSUME_EXPORTS_IN_ORDER,
  WF_ASSUME_OVERWRITE_AWAITS_XCNT,
  WF_ASSUME_COPIES_NOT_REPLAYED,
  WF_ASSUME_FULL_VA_VDST_STALLS,
  WF_ASSUME_ATOMIC_RUNS_ARE_SAFE,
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
  WF_ASSUME_VOLATILE_FLAGS,   // read only where there is no litmus test
  WF_ASSUMPTION_COUNT
} wf_assumption;

typedef uint64_t wf_assumption_set;

static inline wf_assumption_set wf_assumption_bit(wf_assumption assumption) {
  return UINT64_C(1) << assumption;
}

static inline bool wf_is_about_hardware(wf_assumption assumption) {
  return assumption < WF_ASSUME_NARROW_FLAG_PAIRS_FENCES;
}

// Departures from the defaults; all zeros is the defaults.
typedef struct wf_assumptions {
  wf_assumption_set on, off;
} wf_assumptions;

// "no-issue-order,dma-after-lds=po"; A1, A2, ... name the hardware's.
bool wf_parse_assumptions(const char *text, wf_assumptions *assumptions,
                          wf_error *error);
// What wf_parse_assumptions reads back; "" for the defaults.
const char *wf_spell_assumptions(wf_arena *arena, wf_assumptions assumptions);
wf_assumptions wf_assuming(wf_assumptions assumptions, wf_assumption assumption,
                           bool holds);
// For the source model, whose defaults are the same on every target.
bool wf_assumes(wf_assumptions assumptions, wf_assumption assumption);
const char *wf_assumption_name(wf_assumption assumption);
const char *wf_assumption_summary(wf_assumption assumption);

// A target, and what is assumed of it.
typedef struct wf_device {
  wf_target target;
  wf_assumption_set assumed;
} wf_device;

wf_device wf_describe_device(const wf_target *target,
                             wf_assumptions assumptions);

// A pointer to the target with the default assumptions, within one block.
#define WF_DEFAULT_DEVICE(target)                                              \
  ((wf_device[]){wf_describe_device(target, (wf_assumptions){0})})

static inline bool wf_device_assumes(const wf_device *device,
                                     wf_assumption assumption) {
  return device->assumed >> assumption & 1;
}

#endif
