// Alarms that wait for triage. Those of one list, target and signature form a
// queue, which is worked in order, by one worker at a time. All of this is
// under the search's lock, but for the batch that a worker has taken.
#ifndef WF_SEARCH_ALARM_QUEUE_H
#define WF_SEARCH_ALARM_QUEUE_H

#include "search/batch.h"

typedef struct wf_alarm_queue wf_alarm_queue;

// The alarms that one batch of cases gave to one queue.
typedef struct wf_alarm_batch {
  wf_alarm_queue *queue;
  struct wf_alarm_batch *next;
  wf_arena *arena; // holds this itself
  uint64_t number;
  WF_LIST(wf_alarm) alarms; // the smallest first: it is the quickest to reduce
} wf_alarm_batch;

struct wf_alarm_queue {
  wf_list list;
  int target;
  const char *signature;
  wf_alarm_batch *first, *last;
  bool busy;
  // Triage's, while it is busy.
  int wasted;      // reductions since the last that gave a new cause
  int passed_over; // alarms since the last reduction
  int failures;    // reductions in a row that Z3 did not confirm
};

typedef struct wf_alarm_queues {
  WF_LIST(wf_alarm_queue *) queues;
  int backlog; // alarm batches that are not finished
} wf_alarm_queues;

void wf_queue_alarms(wf_arena *arena, wf_alarm_queues *all,
                     const wf_batch *batch);
// The oldest that may be worked now, or NULL. With `across_targets`, all the
// queues of one list and signature are worked in one order.
wf_alarm_batch *wf_take_alarms(wf_alarm_queues *all, bool across_targets);
void wf_finish_alarms(wf_alarm_queues *all, wf_alarm_batch *alarms);

#endif
