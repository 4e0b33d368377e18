// A worker takes the first of these that is there: an opening batch, a target's
// known causes, alarms, or another batch.
#include "search/schedule.h"

#include "base/clock.h"
#include "search/commit.h"
#include "search/examine.h"
#include "search/recheck.h"
#include "search/triage.h"

#include <assert.h>
#include <math.h>
#include <xxhash.h>

enum {
  SEEN_CAPACITY = 1 << 21,
  WINDOW = 32,
  BACKLOG_LIMIT = 64, // no batch is planned while so many wait for triage
  INBOX_LIMIT = 1024, // further cases are passed over
  INBOXES = 3,        // for each target: litmus tests, IR and MIR
  BARREN_LIMIT = 1000,
};

// Planning ends a little early, which leaves time to reduce the last alarms.
static double last_call(const wf_shared *shared) {
  double seconds = shared->options.seconds;
  if (seconds <= 0)
    return 0;
  return shared->deadline - (shared->options.sides[WF_SUBJECT].llc
                                 ? fmin(seconds / 15, 2)
                                 : fmin(seconds / 50, 0.25));
}

wf_schedule wf_new_schedule(wf_shared *shared) {
  const wf_search_options *options = &shared->options;
  // A stream may depend on the window, so a run that is to repeat has a fixed
  // one.
  int window =
      options->runs || 4 * options->jobs < WINDOW ? WINDOW : 4 * options->jobs;
  return (wf_schedule){.shared = shared,
                       .last_call = last_call(shared),
                       .window = window,
                       .examined = WF_NEW(shared->arena, wf_batch *, window),
                       .inboxes = WF_NEW(shared->arena, wf_batch *,
                                         INBOXES * options->targets.count),
                       .seen = wf_new_seen(shared->arena, SEEN_CAPACITY)};
}

void wf_free_schedule(wf_schedule *schedule) {
  assert(!schedule->working && !schedule->alarms.backlog);
  for (int i = 0; i < schedule->window; i++)
    assert(!schedule->examined[i]);
  for (int i = 0; i < INBOXES * schedule->shared->options.targets.count; i++)
    if (schedule->inboxes[i])
      wf_arena_free(schedule->inboxes[i]->arena);
}

static bool has_runs_left(const wf_schedule *schedule) {
  uint64_t runs = schedule->shared->options.runs;
  return !runs || schedule->admitted < runs;
}

bool wf_wants_cases(const wf_schedule *schedule) {
  return !schedule->shared->stopped && schedule->barren < BARREN_LIMIT &&
         has_runs_left(schedule) &&
         (schedule->last_call <= 0 || wf_wall_seconds() < schedule->last_call);
}

static void leave_lock(wf_schedule *schedule) {
  schedule->working++;
  pthread_mutex_unlock(&schedule->shared->lock);
}

static void retake_lock(wf_schedule *schedule) {
  pthread_mutex_lock(&schedule->shared->lock);
  assert(schedule->working > 0);
  schedule->working--;
  pthread_cond_broadcast(&schedule->shared->changed);
}

// ---- Causes

static bool work_on_known(wf_schedule *schedule, wf_worker *worker) {
  if (schedule->shared->aborted ||
      schedule->known_rechecked == schedule->shared->options.targets.count)
    return false;
  int target = schedule->known_rechecked++;
  leave_lock(schedule);
  wf_recheck_known(worker, target);
  retake_lock(schedule);
  return true;
}

// When triage of the list will have had its share, or 0 for never. It gets two
// seconds of each job to start with, and at most a quarter if it cannot fail
// the run.
static double end_of_share(const wf_schedule *schedule, wf_list list,
                           double now) {
  const wf_shared *shared = schedule->shared;
  double share = wf_list_fails(&shared->options, list)
                     ? shared->options.triage_share
                     : 0.25;
  if (shared->deadline <= 0 || share <= 0)
    return 0;
  double allowance =
      shared->options.jobs * (2 + share * (now - shared->started));
  return now + fmax(0, allowance - schedule->triage_seconds);
}

static bool work_on_alarms(wf_schedule *schedule, wf_worker *worker) {
  bool timed = schedule->shared->deadline > 0;
  wf_alarm_batch *alarms = wf_take_alarms(&schedule->alarms, !timed);
  if (!alarms)
    return false;
  double start = wf_wall_seconds();
  double until = end_of_share(schedule, alarms->queue->list, start);
  leave_lock(schedule);
  wf_triage(worker, alarms, until);
  retake_lock(schedule);
  schedule->triage_seconds += wf_wall_seconds() - start;
  wf_finish_alarms(&schedule->alarms, alarms);
  return true;
}

// ---- Batches

static bool is_first_sight(wf_schedule *schedule, int target, uint64_t hash) {
  uint64_t key[] = {hash, (uint64_t)target};
  return wf_first_sight(&schedule->seen, XXH3_64bits(key, sizeof key));
}

static void fill_and_admit(wf_schedule *schedule, wf_batch *batch) {
  wf_shared *shared = schedule->shared;
  leave_lock(schedule);
  shared->stream.fill(shared->stream.context, batch);
  pthread_mutex_lock(&shared->lock);
  while (schedule->next_admitted != batch->number)
    pthread_cond_wait(&shared->changed, &shared->lock);
  schedule->working--;
  bool opening = wf_is_opening_batch(shared, batch->number);
  for (int i = 0; i < batch->items.count; i++) {
    wf_item *item = &batch->items.items[i];
    item->repeated =
        !is_first_sight(schedule, batch->target, item->hash) && !opening;
    schedule->admitted += !item->repeated;
  }
  schedule->next_admitted++;
  pthread_cond_broadcast(&shared->changed);
}

static void drop_items_from(wf_batch *batch, int first) {
  batch->items.count = first;
  while (batch->notes.count &&
         batch->notes.items[batch->notes.count - 1].item >= first)
    batch->notes.count--;
  while (batch->alarms.count &&
         batch->alarms.items[batch->alarms.count - 1].item >= first)
    batch->alarms.count--;
}

// Runs count the cases that were judged, so the cut is made only now.
static void cut_to_runs(wf_schedule *schedule, wf_batch *batch) {
  const wf_shared *shared = schedule->shared;
  uint64_t runs = shared->stream.plan ? shared->options.runs : 0;
  uint64_t judged = shared->results.tally.programs;
  schedule->barren += shared->stream.plan != NULL;
  for (int i = 0; i < batch->items.count; i++) {
    const wf_item *item = &batch->items.items[i];
    if (runs && judged == runs) {
      drop_items_from(batch, i);
    } else if (item->outcome.programs) {
      judged++;
      schedule->barren = 0;
    } else if (!item->repeated) {
      assert(schedule->admitted > 0);
      schedule->admitted--;
    }
  }
  assert(!runs || judged <= runs);
}

static wf_batch **slot_of(const wf_schedule *schedule, uint64_t number) {
  return &schedule->examined[number % (uint64_t)schedule->window];
}

static void commit_in_order(wf_schedule *schedule, wf_batch *batch) {
  wf_shared *shared = schedule->shared;
  assert(!*slot_of(schedule, batch->number));
  *slot_of(schedule, batch->number) = batch;
  for (wf_batch **slot;
       *(slot = slot_of(schedule, shared->results.next_batch));) {
    cut_to_runs(schedule, *slot);
    wf_commit_batch(shared, *slot);
    wf_queue_alarms(shared->arena, &schedule->alarms, *slot);
    wf_arena_free((*slot)->arena);
    *slot = NULL;
  }
  assert(shared->results.next_batch <= schedule->next_planned);
}

static wf_batch *take_inbox(wf_schedule *schedule) {
  uint64_t count = INBOXES * (uint64_t)schedule->shared->options.targets.count;
  for (uint64_t i = 0; i < count; i++) {
    wf_batch **inbox = &schedule->inboxes[(schedule->next_planned + i) % count];
    wf_batch *batch = *inbox;
    *inbox = NULL;
    if (batch)
      return batch;
  }
  return NULL;
}

static wf_batch *plan_batch(wf_schedule *schedule) {
  wf_shared *shared = schedule->shared;
  if (!wf_wants_cases(schedule))
    return NULL;
  wf_batch *batch = wf_new_batch();
  batch->number = schedule->next_planned;
  if (shared->stream.plan(shared->stream.context, batch))
    return batch;
  shared->stopped = true;
  wf_arena_free(batch->arena);
  return NULL;
}

static bool work_on_batch(wf_schedule *schedule, wf_worker *worker) {
  const wf_shared *shared = schedule->shared;
  if (schedule->next_planned >=
      shared->results.next_batch + (uint64_t)schedule->window)
    return false;
  wf_batch *batch =
      shared->stream.plan ? plan_batch(schedule) : take_inbox(schedule);
  if (!batch)
    return false;
  batch->number = schedule->next_planned++;
  if (shared->stream.plan)
    fill_and_admit(schedule, batch);
  leave_lock(schedule);
  wf_examine_batch(worker, batch);
  retake_lock(schedule);
  commit_in_order(schedule, batch);
  return true;
}

static bool comes_first(const wf_shared *shared, uint64_t batch) {
  const wf_stream *stream = &shared->stream;
  return wf_is_opening_batch(shared, batch) ||
         batch - stream->first_batch < (uint64_t)stream->leading_batches;
}

static bool do_task(wf_schedule *schedule, wf_worker *worker) {
  return (comes_first(schedule->shared, schedule->next_planned) &&
          work_on_batch(schedule, worker)) ||
         work_on_known(schedule, worker) || work_on_alarms(schedule, worker) ||
         (schedule->alarms.backlog < BACKLOG_LIMIT &&
          work_on_batch(schedule, worker));
}

// Cases may be submitted until the search is stopped.
static bool more_may_come(const wf_schedule *schedule) {
  const wf_shared *shared = schedule->shared;
  return schedule->working ||
         (shared->stream.plan ? wf_wants_cases(schedule) : !shared->stopped);
}

void wf_work(wf_schedule *schedule, wf_worker *worker) {
  wf_shared *shared = schedule->shared;
  assert(worker->shared == shared);
  for (;;) {
    wf_arena_reset(worker->scratch);
    if (do_task(schedule, worker))
      continue;
    if (!more_may_come(schedule))
      break;
    pthread_cond_wait(&shared->changed, &shared->lock);
  }
  assert(!schedule->alarms.backlog);
  assert(shared->results.next_batch == schedule->next_planned);
}

// ---- Cases that are submitted

bool wf_admit_hash(wf_schedule *schedule, int target, uint64_t hash) {
  assert(!schedule->shared->stream.plan);
  assert(0 <= target && target < schedule->shared->options.targets.count);
  bool admitted =
      has_runs_left(schedule) && is_first_sight(schedule, target, hash);
  schedule->admitted += admitted;
  return admitted;
}

// The one that has cases of this kind, or else one that is empty.
static wf_batch **inbox_for(wf_schedule *schedule, int target,
                            const wf_case_kind *kind) {
  wf_batch **own = &schedule->inboxes[(ptrdiff_t)INBOXES * target],
           **empty = NULL;
  for (int i = 0; i < INBOXES; i++)
    if (!own[i])
      empty = &own[i];
    else if (own[i]->items.items->subject.kind == kind)
      return &own[i];
  assert(empty);
  return empty;
}

void wf_add_to_inbox(wf_schedule *schedule, int target, wf_case subject) {
  wf_batch **inbox = inbox_for(schedule, target, subject.kind);
  if (*inbox && (*inbox)->items.count >= INBOX_LIMIT) {
    schedule->shared->results.unreduced++;
    return;
  }
  if (!wf_admit_hash(schedule, target, subject.kind->hash(subject.body)))
    return;
  if (!*inbox) {
    *inbox = wf_new_batch();
    (*inbox)->target = target;
  }
  wf_add_item(*inbox, wf_copy_case((*inbox)->arena, subject));
}
