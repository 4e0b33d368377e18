// All that a search has found and counted.
#ifndef WF_SEARCH_RESULTS_H
#define WF_SEARCH_RESULTS_H

#include "generate/features.h"
#include "search/causes.h"
#include "search/groups.h"

typedef struct wf_target_results {
  wf_target target;
  wf_tally tally;
  // For each feature, the cases that had it, and a verdict that is not vacuous.
  uint64_t coverage[WF_FEATURE_COUNT];
} wf_target_results;

typedef struct wf_skipped_target {
  wf_target target;
  const char *reason;
} wf_skipped_target;

typedef struct wf_list_total {
  uint64_t cases;
  wf_strings names; // of those that are in the stream's opening batches
} wf_list_total;

// Sums over the cases that both the subject and the baseline lowered.
typedef struct wf_cost_total {
  uint64_t cases;
  uint64_t waits[WF_BASELINE + 1], cache_actions[WF_BASELINE + 1];
} wf_cost_total;

typedef struct wf_results {
  wf_origin origins[WF_SIDE_COUNT]; // one that is absent has no name
  WF_LIST(wf_target_results) targets;
  WF_LIST(wf_skipped_target) skipped;
  double seconds;
  uint64_t next_batch; // all before it are counted here
  wf_tally tally;
  wf_cost_total cost;
  uint64_t from_mir; // of the tally's programs
  wf_list_total lists[WF_LIST_COUNT];
  wf_group_table groups;
  wf_cause_table causes;
  wf_blame newest; // of the last fault that was found new, before its reduction
  uint64_t unreduced; // alarms that matched no cause, and were passed over

  // Each may be NULL.
  const char *inconclusive_reason; // the first
  const char *unconfirmed;         // an alarm that gave no finding
  const char *failure;             // why the search had to stop
  bool own_bug;                    // the failure is ours
  wf_example bug;                  // what shows that, if it has a subject
  bool hang_pending; // time ran out while a hang of llc was being narrowed down
} wf_results;

// For reading while the search goes on. Its groups have no index, and it shares
// their text and their cases with the original.
wf_results wf_copy_results(wf_arena *arena, const wf_results *results);
// Why the search says too little to count as a pass, or NULL.
const char *wf_results_doubt(wf_arena *arena, const wf_results *results);

#endif
