// Entering an examined batch into the results. Both take the lock as held.
#ifndef WF_SEARCH_COMMIT_H
#define WF_SEARCH_COMMIT_H

#include "search/worker.h"

// All but its alarms, which triage takes.
void wf_commit_batch(wf_shared *shared, const wf_batch *batch);
void wf_count_outcome(wf_shared *shared, int target, const wf_tally *outcome,
                      uint64_t features);
bool wf_is_opening_batch(const wf_shared *shared, uint64_t number);

#endif
