// Which work comes next. With no time limit, the stream fixes the results,
// whatever the number of workers, because batches are admitted and committed in
// order, and the alarms of one signature are worked in order.
#ifndef WF_SEARCH_SCHEDULE_H
#define WF_SEARCH_SCHEDULE_H

#include "search/alarm_queue.h"
#include "search/seen.h"
#include "search/worker.h"

// Under the search's lock, which every function here takes as held.
typedef struct wf_schedule {
  wf_shared *shared;
  double last_call; // no batch is planned after this time; 0 for none
  int window;
  wf_batch **examined; // `window` of them, which wait to be committed
  wf_batch **inboxes;  // the cases that were submitted, by target and kind
  uint64_t next_planned, next_admitted;
  wf_seen seen;
  uint64_t admitted;   // cases, less those that turned out not to count
  int barren;          // batches in a row with nothing to judge
  int known_rechecked; // targets
  wf_alarm_queues alarms;
  double triage_seconds;
  int working; // workers in the middle of a task
} wf_schedule;

// Once the targets are chosen.
wf_schedule wf_new_schedule(wf_shared *shared);
void wf_free_schedule(wf_schedule *schedule);
// Whether time and runs are left, and the search has not been stopped.
bool wf_wants_cases(const wf_schedule *schedule);
// Does tasks until there are no more, and lets go of the lock during each.
void wf_work(wf_schedule *schedule, wf_worker *worker);

// For a search with no stream. False for a case that is not to be counted.
bool wf_admit_hash(wf_schedule *schedule, int target, uint64_t hash);
void wf_add_to_inbox(wf_schedule *schedule, int target, wf_case subject);

#endif
