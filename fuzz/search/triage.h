// From alarms to causes.
#ifndef WF_SEARCH_TRIAGE_H
#define WF_SEARCH_TRIAGE_H

#include "search/alarm_queue.h"
#include "search/worker.h"

// It is called without the lock. If `until` is 0, it looks at no cause of this
// run with another list or signature, so the order in which different queues
// are worked does not matter. Otherwise, from that time on, an alarm is not
// reduced if one like it has a finding.
void wf_triage(wf_worker *worker, const wf_alarm_batch *alarms, double until);

#endif
