// What each side made of a case decides its lists:
//
//   subject        baseline: sound    unsound            no verdict
//   sound          -                  fixed              -
//   unsound        unsound            shared             unpaired
//   inconclusive   newly inconclusive newly inconclusive ask the reference
//   llc crashed    a new crash, if the baseline gave code
#include "search/examine.h"

#include "base/clock.h"
#include "search/classify.h"

#include <assert.h>
#include <string.h>

enum { KEY_LENGTH_LIMIT = 240 };

// One item, with all that was made of it.
typedef struct exam {
  wf_worker *worker;
  wf_batch *batch;
  const wf_target *target;
  wf_arena *arena; // reset after each item
  wf_item *item;
  const wf_lowered *ours, *theirs; // the second is NULL with no baseline
  const wf_comparison *comparison; // NULL with no intent
  const wf_hearing *hearing;       // NULL unless the search explains
} exam;

static wf_example example_of(const exam *at, const char *key, int thread) {
  return (wf_example){.subject = at->item->subject,
                      .target = *at->target,
                      .thread = thread,
                      .key = key};
}

static void note_reason(const exam *at, wf_list list, const char *reason) {
  assert(reason);
  size_t length = strcspn(reason, "\n");
  length = length < KEY_LENGTH_LIMIT ? length : KEY_LENGTH_LIMIT;
  wf_example example =
      example_of(at, wf_copy_text(at->arena, reason, length), 0);
  example.detail = reason;
  wf_add_note(at->batch, at->item, list, wf_kind_of_reason(reason), example);
}

static void note_mir_crash(const exam *at, wf_case given, const char *reason) {
  note_reason(at, WF_LIST_MIR_ONLY, reason);
  at->batch->notes.items[at->batch->notes.count - 1].example.subject = given;
}

static void note_inconclusive(const exam *at, const char *reason) {
  assert(!at->item->outcome.inconclusive);
  at->item->outcome.inconclusive = 1;
  note_reason(at, WF_LIST_INCONCLUSIVE, reason);
}

static wf_verdict judge(const exam *at, const wf_lowered *lowered,
                        wf_depth depth) {
  if (lowered->status != WF_LOWERED)
    return (wf_verdict){.soundness = WF_INCONCLUSIVE,
                        .reason = lowered->reason};
  wf_case subject = at->item->subject;
  wf_verdict verdict =
      subject.kind->judge(at->worker->judge, at->arena, subject.body,
                          at->target, lowered->threads, depth);
  assert(verdict.soundness != WF_INCONCLUSIVE || verdict.reason);
  if (verdict.own_bug)
    wf_stop_for_own_bug(at->worker->shared, subject, at->target,
                        verdict.reason);
  return verdict;
}

// ---- The subject's code against another's

static bool is_same_thread(const wf_lowered *a, const wf_lowered *b,
                           int thread) {
  assert(a->thread_count == b->thread_count && thread < a->thread_count);
  return wf_hash_code(&a->threads[thread]) == wf_hash_code(&b->threads[thread]);
}

// A listing is costly. Examples only get smaller, so one that is not the best
// now never will be, and goes without.
static void note_change(const exam *at, wf_list list, const char *key,
                        int thread) {
  if (!key || at->item->lists & WF_LIST_BIT(list))
    return;
  wf_shared *shared = at->worker->shared;
  wf_example example = example_of(at, key, thread);
  wf_group_name name = {list, at->batch->target, wf_kind_of_key(key)};
  pthread_mutex_lock(&shared->lock);
  bool best = wf_is_best_example(&shared->results.groups, name, &example);
  pthread_mutex_unlock(&shared->lock);
  if (best)
    example.listing = wf_list_changes(at->arena, &at->ours->threads[thread],
                                      &at->theirs->threads[thread]);
  wf_add_note(at->batch, at->item, list, name.kind, example);
}

static void add_cost(wf_cost *sum, wf_cost cost) {
  sum->waits += cost.waits;
  sum->cache_actions += cost.cache_actions;
}

// Whether the codes differ at all.
static bool compare_costs(const exam *at) {
  wf_item *item = at->item;
  int differing = -1;
  item->compared = true;
  for (int thread = 0; thread < at->ours->thread_count; thread++) {
    const wf_code *ours = &at->ours->threads[thread],
                  *theirs = &at->theirs->threads[thread];
    bool same = is_same_thread(at->ours, at->theirs, thread);
    wf_cost cost = wf_cost_of(ours);
    add_cost(&item->costs[WF_SUBJECT], cost);
    add_cost(&item->costs[WF_BASELINE], same ? cost : wf_cost_of(theirs));
    if (same)
      continue;
    differing = differing < 0 ? thread : differing;
    wf_cost_change change = wf_compare_costs(at->arena, ours, theirs);
    note_change(at, WF_LIST_WAITS_MORE, change.more, thread);
    note_change(at, WF_LIST_WAITS_LESS, change.less, thread);
  }
  wf_lists waits =
      WF_LIST_BIT(WF_LIST_WAITS_MORE) | WF_LIST_BIT(WF_LIST_WAITS_LESS);
  if (differing >= 0 && !(item->lists & waits))
    note_change(at, WF_LIST_OTHER_CODE,
                "cache bits, instructions, their order or their registers",
                differing);
  return differing >= 0;
}

static void note_mismatch(const exam *at) {
  const wf_comparison *comparison = at->comparison;
  if (!comparison || comparison->lowered.status != WF_LOWERED ||
      !comparison->difference.strength)
    return;
  const wf_difference *difference = &comparison->difference;
  wf_example example = example_of(at, difference->key, comparison->thread);
  example.detail = wf_format(
      at->arena, "%s: %s", wf_strength_name(difference->strength), example.key);
  example.listing = difference->listing;
  wf_add_note(at->batch, at->item, WF_LIST_MISMATCHES,
              wf_kind_of_key(example.key), example);
}

// ---- Verdicts

static void add_alarm(const exam *at, wf_list list, wf_alarm alarm) {
  wf_batch *batch = at->batch;
  alarm.signature = wf_format(batch->arena, "%s", alarm.signature);
  alarm.blame = wf_copy_blame(batch->arena, &alarm.blame);
  at->item->lists |= WF_LIST_BIT(list);
  *WF_PUSH(batch->arena, &batch->alarms) =
      (wf_raised_alarm){(int)(at->item - batch->items.items), list, alarm};
}

// What the subject does not answer for, and has not mended, is only named.
static void raise_alarms(const exam *at, wf_list list,
                         const wf_verdict *verdict) {
  assert(verdict->soundness == WF_UNSOUND);
  wf_batch *batch = at->batch;
  bool reduced = list == WF_LIST_FIXED ||
                 wf_list_fails(&at->worker->shared->options, list);
  at->item->lists |= WF_LIST_BIT(list);
  for (int i = 0; i < verdict->faults.count; i++) {
    const wf_fault *fault = &verdict->faults.items[i];
    const char *signature = fault->signature;
    int thread = fault->place.thread;
    if (wf_find_fault(verdict, signature, thread) != fault)
      continue;
    if (reduced)
      add_alarm(at, list,
                (wf_alarm){at->item->subject, signature, .thread = thread});
    else
      wf_add_note(batch, at->item, list, wf_kind_of_key(signature),
                  example_of(at, signature, thread));
  }
}

static bool reference_has_verdict(const exam *at) {
  wf_backend *reference = at->worker->backends[WF_REFERENCE];
  if (!reference)
    return false;
  wf_lowered lowered =
      wf_lower_case(reference, at->arena, at->target, at->item->subject);
  return !wf_is_same_code(at->ours, &lowered) &&
         judge(at, &lowered, WF_DEPTH_SCREEN).soundness != WF_INCONCLUSIVE;
}

static wf_verdict judge_baseline(const exam *at, const wf_verdict *ours) {
  if (!at->theirs)
    return (wf_verdict){.soundness = WF_SOUND};
  if (at->hearing)
    return at->hearing->verdicts[WF_BASELINE];
  bool same = at->ours->status == WF_LOWERED &&
              at->theirs->status == WF_LOWERED && !compare_costs(at);
  return same ? *ours
              : judge(at, at->theirs,
                      ours->soundness == WF_SOUND ? WF_DEPTH_CAUSE
                                                  : WF_DEPTH_SCREEN);
}

static void sort_by_verdicts(const exam *at) {
  const wf_hearing *hearing = at->hearing;
  wf_tally *outcome = &at->item->outcome;
  wf_verdict ours = hearing ? hearing->verdicts[WF_SUBJECT]
                            : judge(at, at->ours, WF_DEPTH_CAUSE);
  wf_verdict theirs = judge_baseline(at, &ours);
  if (ours.soundness == WF_INCONCLUSIVE) {
    note_inconclusive(at, ours.reason);
    if ((at->theirs && theirs.soundness != WF_INCONCLUSIVE) ||
        reference_has_verdict(at))
      note_reason(at, WF_LIST_NEWLY_INCONCLUSIVE, ours.reason);
  } else if (ours.soundness == WF_SOUND) {
    outcome->vacuous = ours.vacuous;
    if (theirs.soundness == WF_UNSOUND)
      raise_alarms(at, WF_LIST_FIXED, &theirs);
  } else if (hearing && hearing->cut_short) {
    note_inconclusive(at, "time ran out before its fault was classified");
  } else if (hearing && hearing->alarms.count) {
    outcome->unsound = 1;
    for (int i = 0; i < hearing->alarms.count; i++)
      add_alarm(at, WF_LIST_UNSOUND, hearing->alarms.items[i]);
  } else {
    outcome->unsound = 1;
    wf_list list =
        wf_unsound_list(&at->worker->shared->options, theirs.soundness);
    raise_alarms(at, list, &ours);
    if (at->theirs && list == WF_LIST_UNPAIRED &&
        at->theirs->status != WF_LOWER_UNSUPPORTED)
      note_inconclusive(
          at, wf_format(at->arena, "the baseline: %s", theirs.reason));
  }
}

// Output that we cannot read, or an llc that the system would not start, is no
// proof against the compiler.
static bool is_new_crash(const exam *at) {
  return at->theirs && at->theirs->status == WF_LOWERED &&
         (at->ours->status == WF_LOWER_CRASHED ||
          at->ours->status == WF_LOWER_HUNG);
}

static void examine_item(const exam *at) {
  const wf_shared *shared = at->worker->shared;
  wf_item *item = at->item;
  const wf_lowered *ours = at->ours;
  bool judged = ours->status == WF_LOWERED && !shared->options.only_compare;
  if (ours->status == WF_LOWER_OUT_OF_TIME ||
      (at->hearing
           ? judged && !at->hearing->lowered[WF_SUBJECT]
           : (at->theirs && at->theirs->status == WF_LOWER_OUT_OF_TIME) ||
                 (judged && !wf_has_time(shared))))
    return;
  if (ours->status == WF_LOWER_UNSUPPORTED) {
    item->outcome.unsupported = 1;
    return;
  }
  item->outcome.programs = 1;
  item->features = item->subject.kind->features(item->subject.body);
  note_mismatch(at);
  if (ours->status != WF_LOWERED) {
    item->outcome.crashes = 1;
    note_reason(at, WF_LIST_CRASHES, ours->reason);
  }
  if (is_new_crash(at)) {
    note_inconclusive(at, ours->reason);
    note_reason(at, WF_LIST_NEW_CRASHES, ours->reason);
  } else if (judged || ours->status != WF_LOWERED) {
    sort_by_verdicts(at);
  }
  if (judged && shared->stream.observe)
    shared->stream.observe(shared->stream.context,
                           &(wf_lowered_item){at->batch, item, at->target, ours,
                                              at->worker->backends[WF_SUBJECT],
                                              at->arena});
}

// ---- Lowering

typedef WF_LIST(wf_arena *) arenas;

typedef struct lowerings {
  WF_LIST(wf_item *) items; // those that are not repeated
  WF_LIST(wf_case) cases;   // theirs
  wf_lowered *sides[WF_BASELINE + 1];
  wf_comparison *comparisons;
  const char **mir_crashes; // why llc gave code only from IR, or NULL
} lowerings;

static void lower_sides(wf_worker *worker, const wf_target *target,
                        lowerings *all) {
  wf_shared *shared = worker->shared;
  wf_backend *const *backends = worker->backends;
  wf_arena *arena = worker->scratch;
  const wf_case *cases = all->cases.items;
  int count = all->cases.count;
  while (sem_wait(&shared->llc_turns) != 0)
    ;
  wf_side last = shared->options.explains ? WF_SUBJECT : WF_BASELINE;
  for (wf_side side = WF_SUBJECT; side <= last && backends[side]; side++) {
    wf_set_backend_deadline(backends[side], shared->aborted ? wf_wall_seconds()
                                                            : shared->deadline);
    all->sides[side] = WF_NEW(arena, wf_lowered, count);
    if (!shared->options.only_compare)
      cases->kind->lower(backends[side], arena, target, cases, count,
                         all->sides[side]);
  }
  if (backends[WF_INTENT]) {
    all->comparisons = WF_NEW(arena, wf_comparison, count);
    cases->kind->compare(backends[WF_SUBJECT], backends[WF_INTENT], arena,
                         target, cases, count, all->comparisons);
    for (int i = 0; shared->options.only_compare && i < count; i++)
      all->sides[WF_SUBJECT][i] = all->comparisons[i].lowered;
  }
  sem_post(&shared->llc_turns);
}

// Judges all the cases before any is sorted, so that they can share runs of
// llc. One that was not come to in time has no code.
static wf_hearing *hold_hearings(exam at, const lowerings *all, arenas *kept) {
  wf_worker *worker = at.worker;
  wf_hearing *hearings = WF_NEW(worker->scratch, wf_hearing, all->cases.count);
  at.arena = wf_arena_new();
  for (int i = 0; i < all->items.count; i++) {
    at.item = all->items.items[i];
    const wf_lowered *ours = &all->sides[WF_SUBJECT][i];
    wf_hearing *hearing = &hearings[i];
    if (ours->status == WF_LOWER_UNSUPPORTED ||
        ours->status == WF_LOWER_OUT_OF_TIME ||
        (ours->status == WF_LOWERED && !wf_has_time(worker->shared)))
      continue;
    wf_verdict verdict = judge(&at, ours, WF_DEPTH_CAUSE);
    hearing->subject = at.item->subject;
    hearing->lowered[WF_SUBJECT] = ours;
    if (verdict.soundness == WF_SOUND) {
      hearing->verdicts->soundness = WF_SOUND;
      hearing->verdicts->vacuous = verdict.vacuous;
      wf_arena_reset(at.arena);
      continue;
    }
    hearing->verdicts[WF_SUBJECT] = verdict;
    *WF_PUSH(worker->scratch, kept) = at.arena;
    at.arena = wf_arena_new();
  }
  *WF_PUSH(worker->scratch, kept) = at.arena;
  wf_classify(worker, at.arena, at.target, hearings, all->cases.count);
  return hearings;
}

static void add_item(wf_arena *arena, lowerings *all, wf_item *item) {
  *WF_PUSH(arena, &all->items) = item;
  *WF_PUSH(arena, &all->cases) = item->subject;
}

static bool lacks_verdict(const wf_lowered *ours, const wf_hearing *hearing) {
  for (wf_side side = WF_SUBJECT; side <= WF_BASELINE; side++)
    if (hearing->lowered[side] &&
        hearing->verdicts[side].soundness == WF_INCONCLUSIVE)
      return true;
  return ours->status == WF_LOWER_UNSUPPORTED;
}

// What either side has no verdict on from MIR is heard again from IR.
static void fall_back(exam at, const lowerings *all, wf_hearing *hearings,
                      arenas *kept) {
  wf_arena *arena = at.worker->scratch;
  lowerings again = {0};
  wf_indexes places = {0};
  for (int i = 0; i < all->items.count; i++) {
    wf_case *subject = &all->items.items[i]->subject;
    if (!wf_is_from_mir(*subject) ||
        !lacks_verdict(&all->sides[WF_SUBJECT][i], &hearings[i]))
      continue;
    subject->body = subject->kind->from_ir(at.batch->arena, subject->body);
    add_item(arena, &again, all->items.items[i]);
    *WF_PUSH(arena, &places) = i;
  }
  if (!places.count)
    return;
  lower_sides(at.worker, at.target, &again);
  const wf_hearing *second = hold_hearings(at, &again, kept);
  for (int i = 0; i < places.count; i++) {
    int place = places.items[i];
    wf_lowered *first = &all->sides[WF_SUBJECT][place];
    if (again.sides[WF_SUBJECT][i].status == WF_LOWERED &&
        (first->status == WF_LOWER_CRASHED || first->status == WF_LOWER_HUNG))
      all->mir_crashes[place] = first->reason;
    *first = again.sides[WF_SUBJECT][i];
    hearings[place] = second[i];
    if (all->comparisons)
      all->comparisons[place] = again.comparisons[i];
  }
}

void wf_examine_batch(wf_worker *worker, wf_batch *batch) {
  const wf_targets *targets = &worker->shared->options.targets;
  assert(0 <= batch->target && batch->target < targets->count);
  assert(!batch->notes.count && !batch->alarms.count);
  lowerings all = {0};
  for (int i = 0; i < batch->items.count; i++)
    if (!batch->items.items[i].repeated)
      add_item(worker->scratch, &all, &batch->items.items[i]);
  if (!all.cases.count)
    return;
  exam at = {.worker = worker,
             .batch = batch,
             .target = &targets->items[batch->target],
             .arena = wf_arena_new()};
  const wf_backend *subject = worker->backends[WF_SUBJECT];
  uint64_t hangs = wf_count_backend(subject).llc.hangs;
  lower_sides(worker, at.target, &all);
  arenas kept = {0};
  all.mir_crashes = WF_NEW(worker->scratch, const char *, all.items.count);
  wf_hearing *hearings =
      worker->shared->options.explains ? hold_hearings(at, &all, &kept) : NULL;
  if (hearings)
    fall_back(at, &all, hearings, &kept);
  for (int i = 0; i < all.items.count; i++) {
    at.item = all.items.items[i];
    at.ours = &all.sides[WF_SUBJECT][i];
    at.hearing = hearings ? &hearings[i] : NULL;
    at.theirs = hearings                 ? at.hearing->lowered[WF_BASELINE]
                : all.sides[WF_BASELINE] ? &all.sides[WF_BASELINE][i]
                                         : NULL;
    at.comparison = all.comparisons ? &all.comparisons[i] : NULL;
    examine_item(&at);
    if (all.mir_crashes[i] && at.item->outcome.programs)
      note_mir_crash(&at, all.cases.items[i], all.mir_crashes[i]);
    wf_arena_reset(at.arena);
  }
  batch->hang_pending =
      wf_count_backend(subject).llc.hangs > hangs && wf_was_cut_short(batch);
  for (int i = 0; i < kept.count; i++)
    wf_arena_free(kept.items[i]);
  wf_arena_free(at.arena);
}
