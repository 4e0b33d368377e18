// A batch of cases of one kind for one target, and the stream that batches come
// from. A stream is all that one search has and another lacks.
#ifndef WF_SEARCH_BATCH_H
#define WF_SEARCH_BATCH_H

#include "differential/cost.h"
#include "reports/tally.h"
#include "search/groups.h"

typedef struct wf_item {
  wf_case subject;
  uint64_t hash;
  void *tag;     // the stream's own
  bool repeated; // an earlier batch had it, so it is not looked at
  // What came of it. The outcome has 0 or 1 of each, and none if time ran out.
  wf_tally outcome;
  uint64_t features;
  wf_lists lists;
  bool compared; // with the baseline, which gave these costs
  wf_cost costs[WF_BASELINE + 1];
} wf_item;

// An item on its way to a group.
typedef struct wf_note {
  int item;
  wf_group_name group;
  wf_example example;
} wf_note;

// An item on its way to a cause.
typedef struct wf_raised_alarm {
  int item;
  wf_list list;
  wf_alarm alarm;
} wf_raised_alarm;

typedef struct wf_batch {
  wf_arena *arena; // holds the batch itself
  uint64_t number;
  int target;  // among those that are not left out
  void *place; // the stream's own
  WF_LIST(wf_item) items;
  WF_LIST(wf_note) notes;
  WF_LIST(wf_raised_alarm) alarms;
  bool hang_pending; // as in wf_results
} wf_batch;

wf_batch *wf_new_batch(void);
wf_item *wf_add_item(wf_batch *batch, wf_case subject);
// Puts the item in the list, and in the group of that `kind`. It copies the
// example's text.
void wf_add_note(wf_batch *batch, wf_item *item, wf_list list, uint64_t kind,
                 wf_example example);
// Whether time ran out before some item was looked at.
bool wf_was_cut_short(const wf_batch *batch);

// An item that the subject has lowered. All but the batch is one worker's.
typedef struct wf_lowered_item {
  wf_batch *batch;
  wf_item *item;
  const wf_target *target;
  const wf_lowered *lowered;
  wf_backend *backend;
  wf_arena *scratch;
} wf_lowered_item;

// `plan` and `commit` are called by one thread at a time, in the order of the
// batches' numbers. Batch N is planned only after batch N - `window` has been
// committed (wf_pool_window), so a stream that looks back no nearer than that
// gives the same batches whatever the number of workers.
typedef struct wf_stream {
  void *context;
  uint64_t first_batch;
  // So many come first: they are examined before any alarm is reduced, their
  // cases are kept even if they repeat, and each list names those that it has.
  int opening_batches;
  // So many are examined before any alarm is reduced, and are otherwise as any.
  int leading_batches;
  // Chooses the batch's target and place. False if there are no more.
  bool (*plan)(void *context, wf_batch *batch);
  // These two are called by several threads at once.
  void (*fill)(void *context, wf_batch *batch);
  void (*observe)(void *context, const wf_lowered_item *seen);
  // False stops the search.
  bool (*commit)(void *context, const wf_batch *batch, wf_error *error);
} wf_stream;

#endif
