// Finding each alarm its cause.
//  - An alarm that is explained belongs to a cause with its fault. If there is
//    none, it is new, and is reduced.
//  - Any other, and any at all for a list of format 1, is matched by its
//    signature and features. If it lacks a feature of every such cause, it is
//    new.
//  - The rest are suspects. One that only a known cause could account for is
//    always reduced. Where there is a finding like it, one in N squared is,
//    after N reductions in a row that gave nothing new.
#include "search/triage.h"

#include "base/clock.h"
#include "search/classify.h"

#include <assert.h>
#include <string.h>

enum { WASTE_LIMIT = 10, FAILURE_LIMIT = 3, OVERTIME_SECONDS = 20 };

typedef struct triage {
  wf_worker *worker;
  wf_shared *shared;
  wf_arena *arena;
  wf_reducer reducer; // on the side that has the faults
  wf_alarm_queue *queue;
  uint64_t batch;
  double until;
  // Those that are matched by signature: first the ones that take any fault.
  WF_LIST(wf_cause) causes;
  WF_LIST(int) indexes; // of each of those, in the table
  int any_fault_count;
  // Some target has a finding like the queue's: one with its signature that is
  // not explained, or any in its list if that cannot fail the run.
  bool reported;
  const wf_alarm *reducing;
} triage;

static void read_causes(triage *work) {
  const wf_cause_table *table = &work->shared->results.causes;
  const wf_alarm_queue *queue = work->queue;
  work->causes.count = work->indexes.count = work->any_fault_count = 0;
  pthread_mutex_lock(&work->shared->lock);
  for (int i = 0; i < table->causes.count; i++) {
    const wf_target_cause *each = &table->causes.items[i];
    bool alike = !each->cause.blame.fault &&
                 strcmp(each->cause.signature, queue->signature) == 0;
    work->reported |=
        each->list == queue->list && each->status == WF_STATUS_NEW &&
        (alike || !wf_list_fails(&work->shared->options, queue->list));
    if (alike && wf_silences(each, queue->list, work->reducer.target.name)) {
      work->any_fault_count += each->cause.any_fault; // known ones come first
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

// With the lock held. A `reason` makes it a doubt.
static void pass_over(const triage *work, const char *reason) {
  wf_shared *shared = work->shared;
  shared->results.unreduced++;
  if (reason && !shared->results.unconfirmed &&
      wf_list_fails(&shared->options, work->queue->list))
    shared->results.unconfirmed = wf_format(
        shared->arena, "an alarm '%s' on %s could not be confirmed: %s",
        work->queue->signature, work->reducer.target.name, reason);
}

static bool is_past_share(const triage *work) {
  return wf_out_of_time(&work->reducer) ||
         (work->until > 0 && wf_wall_seconds() > work->until);
}

// ---- Reducing

// A reduction looks at one side only, and may arrive at a case of which the
// other side says something else.
static bool stays_in_list(const triage *work, wf_case subject) {
  wf_list list = work->queue->list;
  if (!work->worker->backends[WF_BASELINE] || list == WF_LIST_SHARED ||
      work->shared->options.explains)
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

// Whether each smaller case raises the alarm that is being reduced.
static void keep_alarm(void *context, const void *const *bodies,
                       const wf_lowered *lowered, int count, bool *kept) {
  triage *work = context;
  const wf_alarm *wanted = work->reducing;
  const wf_case_kind *kind = wanted->subject.kind;
  wf_arena *arena = wf_arena_new();
  wf_hearing *hearings = WF_NEW(arena, wf_hearing, count);
  for (int i = 0; i < count; i++)
    hearings[i] = (wf_hearing){
        .subject = {kind, bodies[i]},
        .lowered = {&lowered[i]},
        .verdicts = {kind->judge(work->reducer.judge, arena, bodies[i],
                                 &work->reducer.target, lowered[i].threads,
                                 WF_DEPTH_CAUSE)}};
  wf_classify(work->worker, arena, &work->reducer.target, hearings, count);
  for (int i = 0; i < count; i++) {
    kept[i] = false;
    for (int a = 0; a < hearings[i].alarms.count; a++) {
      const wf_alarm *alarm = &hearings[i].alarms.items[a];
      kept[i] |= wf_is_same_fault(&alarm->blame, &wanted->blame) &&
                 strcmp(alarm->signature, wanted->signature) == 0;
    }
  }
  wf_arena_free(arena);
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
                                                    .target = entered->target,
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

// Counts a hit if the target has the cause. Otherwise gives it its id.
static bool is_covered(const triage *work, wf_cause *cause) {
  wf_shared *shared = work->shared;
  wf_cause_table *table = &shared->results.causes;
  pthread_mutex_lock(&shared->lock);
  wf_target_cause *cover =
      wf_find_cover(table, work->queue->list, cause, work->reducer.target.name);
  if (cover)
    cover->hits++;
  else
    wf_claim_id(shared->arena, table, cause);
  pthread_mutex_unlock(&shared->lock);
  return cover != NULL;
}

// With the lock held.
static void keep_unconfirmed(const triage *work, const wf_alarm *alarm,
                             const char *reason) {
  const char *key = wf_format(work->arena, "%s: %s", alarm->signature, reason);
  wf_add_to_group(work->shared->arena, &work->shared->results.groups,
                  (wf_group_name){WF_LIST_UNCONFIRMED, work->queue->target,
                                  wf_kind_of_key(key)},
                  &(wf_example){alarm->subject, work->reducer.target,
                                alarm->thread, .key = key});
}

static bool confirm(triage *work, wf_alarm shown, const wf_cause *cause,
                    bool minimal, bool urgent) {
  wf_shared *shared = work->shared;
  const wf_case_kind *kind = shown.subject.kind;
  wf_case subject = shown.subject;
  wf_arena *home = wf_arena_new();
  wf_finding *finding = WF_NEW(home, wf_finding, 1);
  wf_error reason;
  wf_reduction result =
      kind->confirm(&work->reducer, home, &shown, cause, finding, &reason);
  if (result == WF_REDUCER_MET_OWN_BUG)
    wf_stop_for_own_bug(shared, subject, &work->reducer.target, reason.message);
  if (result == WF_REDUCED && kind->complete &&
      wf_list_fails(&shared->options, work->queue->list))
    kind->complete(&work->reducer, home, finding);
  bool fresh = false;
  pthread_mutex_lock(&shared->lock);
  if (result == WF_REDUCED && !shared->settled) {
    fresh = enter_finding(work, home, shown.subject, finding, cause, minimal);
  } else {
    bool doubts = result == WF_NOT_REDUCED && urgent;
    if (doubts)
      keep_unconfirmed(work, &shown, reason.message);
    pass_over(work, doubts ? reason.message : NULL);
    wf_arena_free(home);
  }
  pthread_mutex_unlock(&shared->lock);
  work->queue->failures =
      result == WF_NOT_REDUCED ? work->queue->failures + 1 : 0;
  return fresh;
}

// ---- Alarms from MIR, which are findings only if some IR shows them too

static wf_group_name mir_group(const triage *work, const wf_alarm *alarm) {
  const char *fault = alarm->blame.fault ? alarm->blame.fault : "";
  return (wf_group_name){WF_LIST_MIR_ONLY, work->queue->target,
                         wf_kind_of_key(fault) ^
                             wf_kind_of_key(alarm->signature)};
}

// Of those like one that no IR showed, the 2nd, 4th, 8th ... are tried again,
// and the rest are counted.
static bool count_as_mir_only(const triage *work, const wf_alarm *alarm) {
  if (!wf_is_from_mir(alarm->subject))
    return false;
  pthread_mutex_lock(&work->shared->lock);
  wf_group *group =
      wf_find_group(&work->shared->results.groups, mir_group(work, alarm));
  bool counted = group && group->cases & (group->cases + 1);
  if (counted)
    group->cases++;
  pthread_mutex_unlock(&work->shared->lock);
  return counted;
}

// It leaves the run in doubt, unless there is a finding.
static void set_aside(const triage *work, const wf_alarm *alarm) {
  wf_shared *shared = work->shared;
  const char *key = alarm->blame.fault
                        ? wf_format(work->arena, "%s (%s)", alarm->blame.fault,
                                    alarm->signature)
                        : alarm->signature;
  pthread_mutex_lock(&shared->lock);
  wf_add_to_group(shared->arena, &shared->results.groups,
                  mir_group(work, alarm),
                  &(wf_example){alarm->subject, work->reducer.target,
                                alarm->thread, .key = key});
  if (!shared->results.unconfirmed)
    shared->results.unconfirmed =
        wf_format(shared->arena,
                  "on %s, a test is unsound from MIR and no IR showed it: %s",
                  work->reducer.target.name, key);
  pthread_mutex_unlock(&shared->lock);
}

// ---- One reduction

typedef enum outcome { FRESH, SPENT, UNFINISHED } outcome;

// A case that time cut short may name too many features. It is kept only if it
// is `urgent`: if the run would otherwise say nothing of a fault that is new.
static outcome reduce(triage *work, wf_alarm alarm, bool urgent) {
  if (count_as_mir_only(work, &alarm))
    return SPENT;
  wf_arena *drafts = wf_arena_new();
  wf_alarm shown = alarm;
  wf_cause cause;
  work->reducing = &alarm;
  work->reducer.blame = work->reducer.keeps ? &alarm.blame : NULL;
  bool minimal =
      alarm.subject.kind->shrink(&work->reducer, drafts, &shown, &cause);
  work->reducing = NULL;
  work->reducer.blame = NULL;
  cause.blame = alarm.blame;
  outcome result = UNFINISHED;
  if (minimal || urgent)
    result = SPENT;
  if (result == SPENT && wf_is_from_mir(shown.subject))
    set_aside(work, &shown);
  else if (result == SPENT && !is_covered(work, &cause) &&
           confirm(work, stays_in_list(work, shown.subject) ? shown : alarm,
                   &cause, minimal, urgent))
    result = FRESH;
  wf_arena_free(drafts);
  return result;
}

// The alarm has every feature of a known cause, so only its smallest case can
// tell whether it is that. The search goes on past its time for this.
static outcome reduce_suspect(triage *work, wf_alarm alarm) {
  wf_reducer usual = work->reducer;
  work->worker->overtime = OVERTIME_SECONDS;
  if (usual.deadline > 0) {
    work->reducer.deadline += OVERTIME_SECONDS;
    wf_set_backend_deadline(usual.backend, work->reducer.deadline + 1);
  }
  outcome result = reduce(work, alarm, false);
  work->worker->overtime = 0;
  work->reducer = usual;
  if (result != UNFINISHED)
    return result;
  pthread_mutex_lock(&work->shared->lock);
  pass_over(work, "time ran out before it was told from a known cause");
  pthread_mutex_unlock(&work->shared->lock);
  return SPENT;
}

// ---- Alarms that are explained

// Counts the alarm under a cause with its fault: a known one, or else a finding
// with its signature, or else, if `anyhow`, any finding. Another target's
// finding serves, since the alarm shows that this one has the fault too.
static bool count_under_fault(const triage *work, const wf_alarm *alarm,
                              const wf_cause *widest, bool anyhow) {
  wf_shared *shared = work->shared;
  wf_cause_table *table = &shared->results.causes;
  const char *target = work->reducer.target.name;
  wf_target_cause *best = NULL;
  int best_rank = anyhow ? -1 : 1;
  pthread_mutex_lock(&shared->lock);
  for (int i = 0; i < table->causes.count; i++) {
    wf_target_cause *each = &table->causes.items[i];
    bool here = strcmp(each->target, target) == 0;
    if (!wf_silences(each, work->queue->list, each->target) ||
        !wf_is_same_fault(&each->cause.blame, &alarm->blame))
      continue;
    bool covers = wf_cause_accounts_for(&each->cause, widest);
    bool alike = covers && !strcmp(each->cause.signature, alarm->signature);
    int rank = !each->known ? 2 * alike + here : covers && here ? 4 : -1;
    if (rank > best_rank) {
      best = each;
      best_rank = rank;
    }
  }
  bool found = best != NULL;
  if (best && strcmp(best->target, target) != 0) {
    wf_cause borrowed = best->cause;
    best = enter_cause(work, &borrowed, false);
    if (best)
      best->hits--;
  }
  if (best)
    best->hits += !alarm->again;
  if (best && !best->cause.blame.pass && alarm->blame.pass) // a list has none
    best->cause.blame.pass = wf_format(shared->arena, "%s", alarm->blame.pass);
  pthread_mutex_unlock(&shared->lock);
  return found;
}

// The first such cause that the alarm has every feature of, or -1.
static int find_within(const triage *work, int first, int end,
                       const wf_cause *widest) {
  for (int i = first; i < end; i++)
    if (wf_cause_within(&work->causes.items[i], widest))
      return i;
  return -1;
}

static bool has_finding(const triage *work, const wf_blame *blame) {
  const wf_cause_table *table = &work->shared->results.causes;
  bool found = false;
  pthread_mutex_lock(&work->shared->lock);
  for (int i = 0; i < table->causes.count; i++)
    found |= table->causes.items[i].status == WF_STATUS_NEW &&
             wf_is_same_fault(&table->causes.items[i].cause.blame, blame);
  pthread_mutex_unlock(&work->shared->lock);
  return found;
}

static void announce(wf_shared *shared, const wf_blame *blame) {
  pthread_mutex_lock(&shared->lock);
  shared->results.newest = wf_copy_blame(shared->arena, blame);
  pthread_mutex_unlock(&shared->lock);
}

static void consider_explained(triage *work, wf_alarm alarm,
                               const wf_cause *widest) {
  if (count_under_fault(work, &alarm, widest, is_past_share(work)))
    return;
  if (find_within(work, 0, work->any_fault_count, widest) >= 0) {
    reduce_suspect(work, alarm);
    return;
  }
  bool is_new = !has_finding(work, &alarm.blame);
  if (is_new && !wf_is_from_mir(alarm.subject))
    announce(work->shared, &alarm.blame);
  // A fault that has a finding is better told by that than by half a reduction.
  if (reduce(work, alarm, is_new) == UNFINISHED)
    count_under_fault(work, &alarm, widest, true);
}

// ---- Alarms that are not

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
        !saved->cause.blame.fault && wf_cause_within(&saved->cause, widest))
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

// Counts it under a finding with its signature, on this target or another.
static void leave_unreduced(const triage *work) {
  wf_shared *shared = work->shared;
  wf_cause_table *table = &shared->results.causes;
  wf_target_cause *like = NULL;
  pthread_mutex_lock(&shared->lock);
  for (int i = 0; shared->options.explains && i < table->causes.count; i++) {
    wf_target_cause *each = &table->causes.items[i];
    if (each->status == WF_STATUS_NEW && !each->merged &&
        !each->cause.blame.fault &&
        !strcmp(each->cause.signature, work->queue->signature) &&
        (!like || !strcmp(each->target, work->reducer.target.name)))
      like = each;
  }
  if (like)
    like->hits++;
  else
    pass_over(work, NULL);
  pthread_mutex_unlock(&shared->lock);
}

// True if the alarm gave a new cause.
static bool consider_unexplained(triage *work, wf_alarm alarm,
                                 const wf_cause *widest) {
  wf_alarm_queue *queue = work->queue;
  bool certain = find_within(work, 0, work->causes.count, widest) < 0;
  if (!certain && !work->reported && work->shared->options.explains)
    return reduce_suspect(work, alarm) == FRESH;
  bool urgent = certain && !work->reported;
  bool due = (certain && queue->failures < FAILURE_LIMIT) ||
             ++queue->passed_over > queue->wasted * queue->wasted;
  outcome result = UNFINISHED;
  if (due && (urgent || !is_past_share(work))) {
    result = certain && borrow_finding(work, widest)
                 ? FRESH
                 : reduce(work, alarm, urgent);
    queue->passed_over = 0;
    queue->wasted =
        result == FRESH ? 0 : queue->wasted + (queue->wasted < WASTE_LIMIT);
  }
  if (result == UNFINISHED)
    leave_unreduced(work);
  return result == FRESH;
}

// ---- A batch

// For each alarm, the cause that it matches by its signature, or -1.
static void match_alarms(triage *work, const wf_alarm *alarms, int count,
                         int *matches) {
  for (int explained = 0; explained < 2; explained++) {
    WF_LIST(wf_alarm) chosen = {0};
    for (int i = 0; i < count; i++)
      if ((alarms[i].blame.fault != NULL) == explained)
        *WF_PUSH(work->arena, &chosen) = alarms[i];
    int causes = explained ? work->any_fault_count : work->causes.count;
    int *found = WF_NEW(work->arena, int, chosen.count);
    if (chosen.count && causes)
      alarms->subject.kind->match(&work->reducer, chosen.items, chosen.count,
                                  work->causes.items, causes, found);
    for (int i = 0; i < count; i++)
      if ((alarms[i].blame.fault != NULL) == explained)
        matches[i] = causes ? *found++ : -1;
  }
}

// True if the alarm gave a cause that others may match.
static bool consider(triage *work, wf_alarm alarm) {
  wf_cause widest = alarm.subject.kind->widest_cause(work->arena, alarm);
  widest.blame = alarm.blame;
  if (!alarm.blame.fault)
    return consider_unexplained(work, alarm, &widest);
  consider_explained(work, alarm, &widest);
  return false;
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
      .until = until,
  };
  bool explains = shared->options.explains;
  work.reducer.keeps = explains ? keep_alarm : NULL;
  work.reducer.keeper = &work;
  const wf_alarm *items = alarms->alarms.items;
  int count = alarms->alarms.count, done = 0;
  int *matches = WF_NEW(work.arena, int, count);
  for (bool causes_changed = true; done < count; done++) {
    if (causes_changed)
      read_causes(&work);
    if (shared->settled ||
        (!explains && until > 0 && work.reported && wf_wall_seconds() > until))
      break;
    if (causes_changed)
      match_alarms(&work, items + done, count - done, matches + done);
    causes_changed = matches[done] < 0 && consider(&work, items[done]);
    if (matches[done] >= 0)
      count_hit(&work, matches[done]);
  }
  pthread_mutex_lock(&shared->lock);
  shared->results.unreduced += (uint64_t)(count - done);
  pthread_mutex_unlock(&shared->lock);
}
