// From alarms to causes. Both are called without the lock.
#ifndef WF_SEARCH_TRIAGE_H
#define WF_SEARCH_TRIAGE_H

#include "search/alarm_queue.h"
#include "search/worker.h"

// It looks at no cause with another list or signature, so the order in which
// different queues are worked does not matter. From the time `until`, unless
// that is 0, alarms are passed over if one like them has a finding.
void wf_triage(wf_worker *worker, const wf_alarm_batch *alarms, double until);
// Marks the target's known causes whose tests no longer show them.
void wf_recheck_known(wf_worker *worker, int target);

#endif
