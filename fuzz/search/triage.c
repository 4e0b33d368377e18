// Deciding which alarms are worth a reduction.
//  - An alarm that lacks a feature of every cause with its signature is new for
//    certain, and is reduced.
//  - One that its kind matches with a cause is only counted.
//  - The rest are suspects. After N reductions in a row that gave nothing new,
//    one suspect in N squared is reduced, and never fewer than one in a
//    hundred.
#include "search/triage.h"

#include "base/clock.h"

#include <assert.h>
#include <string.h>

enum { WASTE_LIMIT = 10, FAILURE_LIMIT = 3 };

typedef struct triage {
  wf_worker *worker;
  wf_shared *shared;
  wf_arena *arena;
  wf_reducer reducer; // on the side that has the faults
  wf_alarm_queue *queue;
  uint64_t batch;
  WF_LIST(wf_cause) causes; // that silence the queue's alarms
  WF_LIST(int) indexes;     // of each of those, in the table
  // Some target has a finding like the queue's: one with its signature, or any
  // in its list if that cannot fail the run.
  bool reported;
} triage;

static void read_causes(triage *work) {
  const wf_cause_table *table = &work->shared->results.causes;
  const wf_alarm_queue *queue = work->queue;
  work->causes.count = work->indexes.count = 0;
  pthread_mutex_lock(&work->shared->lock);
  for (int i = 0; i < table->causes.count; i++) {
    const wf_target_cause *each = &table->causes.items[i];
    bool alike = strcmp(each->cause.signature, queue->signature) == 0;
    work->reported |=
        each->list == queue->list && each->status == WF_STATUS_NEW &&
        (alike || !wf_list_fails(&work->shared->options, queue->list));
    if (alike && wf_silences(each, queue->list, work->reducer.target.name)) {
      *WF_PUSH(work->arena, &work->causes) = each->cause;
      *WF_PUSH(work->arena, &work->indexes) = i;
    }
  }
  pthread_mutex_unlock(&work->shared->lock);
}

static void count_hit(const triage *work, int cause) {
  wf_cause_table *table = &work->shared->results.causes;
  assert(cause < work->indexes.count);
  pthread_mutex_lock(&work->shared->lock);
  table->causes.items[work->indexes.items[cause]].hits++;
  pthread_mutex_unlock(&work->shared->lock);
}

static void pass_over(const triage *work, int count) {
  pthread_mutex_lock(&work->shared->lock);
  work->shared->results.unreduced += (uint64_t)count;
  pthread_mutex_unlock(&work->shared->lock);
}

// A reduction looks at one side only, and may arrive at a case of which the
// other side says something else.
static bool stays_in_list(const triage *work, wf_case subject) {
  wf_list list = work->queue->list;
  if (!work->worker->backends[WF_BASELINE] || list == WF_LIST_SHARED)
    return true;
  wf_reducer other = wf_worker_reducer(
      work->worker, list == WF_LIST_FIXED ? WF_SUBJECT : WF_BASELINE,
      &work->reducer.target);
  wf_soundness soundness =
      wf_try_case(&other, work->arena, subject, WF_DEPTH_SCREEN).soundness;
  return list == WF_LIST_FIXED
             ? soundness == WF_SOUND
             : wf_unsound_list(&work->shared->options, soundness) == list;
}

// With the lock held. NULL if the target had the cause already.
static wf_target_cause *enter_cause(const triage *work, const wf_cause *cause,
                                    bool minimal) {
  wf_shared *shared = work->shared;
  wf_target_cause *entered = wf_enter_cause(
      shared->arena, &shared->results.causes, work->queue->list, cause,
      work->reducer.target.name, minimal, wf_wall_seconds() - shared->started);
  if (entered)
    wf_heed_fail_fast(shared, entered->list);
  return entered;
}

// With the lock held. Takes over `home`, the finding's arena.
static bool enter_finding(const triage *work, wf_arena *home, wf_case subject,
                          wf_finding *finding, const wf_cause *cause,
                          bool minimal) {
  wf_shared *shared = work->shared;
  const wf_target_cause *entered = enter_cause(work, cause, minimal);
  if (entered) {
    assert(strcmp(entered->id, finding->id) == 0);
    finding->found_after = entered->found_after;
  }
  if (entered && wf_save_finding(shared->arena, &shared->results.causes,
                                 (wf_saved_finding){.list = entered->list,
                                                    .id = entered->id,
                                                    .cause = entered->cause,
                                                    .subject = subject,
                                                    .finding = finding,
                                                    .minimal = minimal,
                                                    .batch = work->batch}))
    *WF_PUSH(shared->arena, &shared->finding_arenas) = home;
  else
    wf_arena_free(home);
  return entered != NULL;
}

// With the lock held.
static void note_unconfirmed(const triage *work, const char *reason) {
  wf_shared *shared = work->shared;
  if (!shared->results.unconfirmed &&
      wf_list_fails(&shared->options, work->queue->list))
    shared->results.unconfirmed = wf_format(
        shared->arena, "an alarm '%s' on %s could not be confirmed: %s",
        work->queue->signature, work->reducer.target.name, reason);
}

// A case that time cut short may name too many features. It is kept only if it
// is `urgent`: if the run would otherwise say nothing of a fault that is new.
static bool reduce(triage *work, wf_alarm alarm, bool urgent) {
  wf_shared *shared = work->shared;
  const wf_case_kind *kind = alarm.subject.kind;
  wf_arena *drafts = wf_arena_new(), *home = wf_arena_new();
  wf_alarm shown = alarm;
  wf_cause cause;
  bool minimal = kind->shrink(&work->reducer, drafts, &shown, &cause);
  wf_finding *finding = WF_NEW(home, wf_finding, 1);
  wf_error reason;
  wf_reduction result = WF_REDUCED_PARTLY;
  if (minimal || urgent) {
    shown = stays_in_list(work, shown.subject) ? shown : alarm;
    result =
        kind->confirm(&work->reducer, home, &shown, &cause, finding, &reason);
  }
  if (result == WF_REDUCER_MET_OWN_BUG)
    wf_stop_for_own_bug(shared, alarm.subject, &work->reducer.target,
                        reason.message);
  bool fresh = false;
  pthread_mutex_lock(&shared->lock);
  if (result == WF_REDUCED && !shared->settled) {
    fresh = enter_finding(work, home, shown.subject, finding, &cause, minimal);
  } else {
    shared->results.unreduced++;
    if (result == WF_NOT_REDUCED && urgent)
      note_unconfirmed(work, reason.message);
    wf_arena_free(home);
  }
  pthread_mutex_unlock(&shared->lock);
  wf_arena_free(drafts);
  work->queue->failures =
      result == WF_NOT_REDUCED ? work->queue->failures + 1 : 0;
  return fresh;
}

// Targets share most faults, and trying another's case is far cheaper than a
// reduction.
static bool borrow_finding(triage *work, const wf_cause *widest) {
  wf_shared *shared = work->shared;
  const wf_cause_table *table = &shared->results.causes;
  WF_LIST(wf_saved_finding) offers = {0};
  pthread_mutex_lock(&shared->lock);
  for (int i = 0; i < table->findings.count; i++) {
    const wf_saved_finding *saved = &table->findings.items[i];
    if (saved->list == work->queue->list && saved->minimal &&
        wf_cause_within(&saved->cause, widest))
      *WF_PUSH(work->arena, &offers) = *saved;
  }
  pthread_mutex_unlock(&shared->lock);
  for (int i = offers.count; i--;) { // the later have fewer features
    wf_case subject = offers.items[i].subject;
    wf_verdict verdict =
        wf_try_case(&work->reducer, work->arena, subject, WF_DEPTH_FULL);
    if (!wf_find_fault(&verdict, work->queue->signature, -1) ||
        !stays_in_list(work, subject))
      continue;
    pthread_mutex_lock(&shared->lock);
    bool fresh = enter_cause(work, &offers.items[i].cause, true) != NULL;
    pthread_mutex_unlock(&shared->lock);
    return fresh;
  }
  return false;
}

// True if the alarm gave a new cause.
static bool consider(triage *work, wf_alarm alarm) {
  wf_alarm_queue *queue = work->queue;
  wf_cause widest = alarm.subject.kind->widest_cause(work->arena, alarm);
  bool certain = true;
  for (int i = 0; i < work->causes.count; i++)
    certain &= !wf_cause_within(&work->causes.items[i], &widest);
  bool urgent = certain && !work->reported;
  bool due = (certain && queue->failures < FAILURE_LIMIT) ||
             ++queue->passed_over > queue->wasted * queue->wasted;
  if (!due || (!urgent && wf_out_of_time(&work->reducer))) {
    pass_over(work, 1);
    return false;
  }
  bool fresh =
      (certain && borrow_finding(work, &widest)) || reduce(work, alarm, urgent);
  queue->passed_over = 0;
  queue->wasted = fresh ? 0 : queue->wasted + (queue->wasted < WASTE_LIMIT);
  assert(queue->wasted <= WASTE_LIMIT);
  return fresh;
}

void wf_triage(wf_worker *worker, const wf_alarm_batch *alarms, double until) {
  wf_shared *shared = worker->shared;
  wf_alarm_queue *queue = alarms->queue;
  assert(queue->busy && queue->target < shared->options.targets.count);
  triage work = {
      .worker = worker,
      .shared = shared,
      .arena = worker->scratch,
      .reducer = wf_worker_reducer(
          worker, queue->list == WF_LIST_FIXED ? WF_BASELINE : WF_SUBJECT,
          &shared->options.targets.items[queue->target]),
      .queue = queue,
      .batch = alarms->number,
  };
  const wf_alarm *items = alarms->alarms.items;
  int count = alarms->alarms.count, done = 0;
  int *matches = WF_NEW(work.arena, int, count);
  for (bool causes_changed = true; done < count; done++) {
    if (causes_changed)
      read_causes(&work);
    if (shared->settled ||
        (until > 0 && work.reported && wf_wall_seconds() > until))
      break;
    if (causes_changed)
      items->subject.kind->match(&work.reducer, items + done, count - done,
                                 work.causes.items, work.causes.count,
                                 matches + done);
    causes_changed = matches[done] < 0 && consider(&work, items[done]);
    if (matches[done] >= 0)
      count_hit(&work, matches[done]);
  }
  if (done < count)
    pass_over(&work, count - done);
}

// ---- Known causes

typedef struct recheck {
  int index; // in the table
  const wf_known_cause *known;
} recheck;

void wf_recheck_known(wf_worker *worker, int target) {
  wf_shared *shared = worker->shared;
  wf_cause_table *table = &shared->results.causes;
  wf_arena *arena = worker->scratch;
  wf_reducer reducer = wf_worker_reducer(
      worker, WF_SUBJECT, &shared->options.targets.items[target]);
  WF_LIST(recheck) rechecks = {0};
  WF_LIST(wf_case) tests = {0};
  pthread_mutex_lock(&shared->lock);
  for (int i = 0; i < table->causes.count; i++) {
    const wf_target_cause *each = &table->causes.items[i];
    if (each->known && strcmp(each->target, reducer.target.name) == 0) {
      *WF_PUSH(arena, &rechecks) = (recheck){i, each->known};
      *WF_PUSH(arena, &tests) = each->known->test;
    }
  }
  pthread_mutex_unlock(&shared->lock);
  wf_lowered *lowered = WF_NEW(arena, wf_lowered, tests.count);
  for (int first = 0, end = 0; first < tests.count; first = end) {
    const wf_case_kind *kind = tests.items[first].kind;
    while (end < tests.count && tests.items[end].kind == kind)
      end++;
    kind->lower(reducer.backend, arena, &reducer.target, tests.items + first,
                end - first, lowered + first);
  }
  for (int i = 0; i < tests.count && !shared->aborted; i++) {
    if (lowered[i].status != WF_LOWERED)
      continue;
    wf_verdict verdict = tests.items[i].kind->judge(
        worker->judge, arena, tests.items[i].body, &reducer.target,
        lowered[i].threads, WF_DEPTH_CAUSE);
    if (verdict.soundness == WF_INCONCLUSIVE ||
        wf_find_fault(&verdict, rechecks.items[i].known->tested, -1))
      continue;
    pthread_mutex_lock(&shared->lock);
    table->causes.items[rechecks.items[i].index].status = WF_STATUS_GONE;
    pthread_mutex_unlock(&shared->lock);
  }
}
