// Lowering a batch on both sides, and sorting each program into the lists.
#include "verify/run.h"

#include "pipeline/compare.h"
#include "verify/cost.h"
#include "verify/promises.h"

#include <string.h>

typedef struct exam {
  wf_verify_worker *worker;
  wf_verify_batch *batch;
  const wf_target *target;
  wf_engine *engine; // for the purity of a design that promises it
  wf_alarms alarms;
  const wf_program *program; // the one in hand
} exam;

static wf_entry example_of(const exam *state, const char *key, int thread) {
  return (wf_entry){.key = key,
                    .program = state->program,
                    .target = *state->target,
                    .thread = thread};
}

static void count_in(const exam *state, wf_list list) {
  wf_count_in_list(state->worker->run, list, state->batch, state->program);
}

static void enter(const exam *state, wf_list list, const char *key, int thread,
                  const char *listing) {
  wf_entry example = example_of(state, key, thread);
  example.listing = listing;
  wf_enter_example(state->worker->run, list, &example, NULL);
}

// Reasons that differ only in a number or after a line are one reason.
static void note_inconclusive(const exam *state, int side, const char *reason) {
  enum { LONGEST = 160, MOST_REASONS = 40 };
  wf_run *run = state->worker->run;
  size_t length = strcspn(reason, "\n");
  const char *key =
      wf_format(state->worker->arena, "%s%.*s", side ? "the baseline: " : "",
                length < LONGEST ? (int)length : LONGEST, reason);
  pthread_mutex_lock(&run->lock);
  if (run->result.lists[WF_LIST_INCONCLUSIVE].entries.count >= MOST_REASONS)
    key = "other reasons";
  pthread_mutex_unlock(&run->lock);
  state->batch->tally.inconclusive++;
  count_in(state, WF_LIST_INCONCLUSIVE);
  enter(state, WF_LIST_INCONCLUSIVE, key, 0, NULL);
}

// Counts the program, and says whether there is code to look at.
static bool admit(const exam *state, const wf_lowered *lowered) {
  wf_verify_batch *batch = state->batch;
  if (lowered->status == WF_LOWER_OUT_OF_TIME) {
    batch->cut_short = true;
  } else if (lowered->status == WF_LOWER_UNSUPPORTED) {
    batch->tally.unsupported++;
    batch->refusal = lowered->reason;
  } else {
    batch->tally.programs++;
    if (lowered->status != WF_LOWERED)
      note_inconclusive(state, WF_SUBJECT, lowered->reason);
  }
  return lowered->status == WF_LOWERED;
}

static void check_promises(const exam *state, const wf_code *threads) {
  wf_arena *arena = state->worker->arena;
  bool broken = false;
  for (int thread = 0; thread < state->program->threads.count; thread++) {
    wf_breach breaches[2] = {0};
    if (state->worker->run->result.promises & WF_PROMISE_PRECISE)
      breaches[0] = wf_check_precise(arena, state->target, &threads[thread]);
    if (state->engine)
      breaches[1] = wf_check_purity(arena, state->engine, state->program,
                                    thread, &threads[thread]);
    for (int i = 0; i < WF_COUNT(breaches); i++) {
      if (!breaches[i].words)
        continue;
      broken = true;
      enter(state, WF_LIST_BROKEN_PROMISES, breaches[i].words, thread,
            breaches[i].listing);
    }
  }
  if (broken)
    count_in(state, WF_LIST_BROKEN_PROMISES);
}

static void note_change(const exam *state, wf_list list, const char *key,
                        int thread, const wf_code *ours,
                        const wf_code *theirs) {
  wf_entry example = example_of(state, key, thread);
  if (wf_is_best_example(state->worker->run, list, &example))
    example.listing =
        wf_list_changes(state->worker->arena, &ours[thread], &theirs[thread]);
  wf_enter_example(state->worker->run, list, &example, NULL);
  count_in(state, list);
}

static void add_cost(wf_verify_tally *tally, int side, wf_cost cost) {
  tally->waits[side] += (uint64_t)cost.waits;
  tally->cache_actions[side] += (uint64_t)cost.cache_actions;
}

// Whether the codes differ at all.
static bool compare_codes(const exam *state, const wf_code *ours,
                          const wf_code *theirs) {
  wf_verify_tally *tally = &state->batch->tally;
  bool more = false, less = false;
  int differing = -1;
  tally->compared++;
  for (int thread = 0; thread < state->program->threads.count; thread++) {
    bool same = wf_hash_code(&ours[thread]) == wf_hash_code(&theirs[thread]);
    wf_cost cost = wf_cost_of(&ours[thread]);
    add_cost(tally, WF_SUBJECT, cost);
    add_cost(tally, WF_OTHER, same ? cost : wf_cost_of(&theirs[thread]));
    if (same)
      continue;
    differing = differing < 0 ? thread : differing;
    wf_cost_change change =
        wf_compare_costs(state->worker->arena, &ours[thread], &theirs[thread]);
    if (change.more && !more)
      note_change(state, WF_LIST_WAITS_MORE, change.more, thread, ours, theirs);
    if (change.less && !less)
      note_change(state, WF_LIST_WAITS_LESS, change.less, thread, ours, theirs);
    more |= change.more != NULL;
    less |= change.less != NULL;
  }
  if (differing >= 0 && !more && !less)
    note_change(state, WF_LIST_OTHER_CODE,
                "cache bits, instructions, their order or their registers",
                differing, ours, theirs);
  return differing >= 0;
}

static wf_verdict screen(const exam *state, const wf_lowered *lowered) {
  if (lowered->status != WF_LOWERED)
    return (wf_verdict){.soundness = WF_INCONCLUSIVE,
                        .reason = lowered->reason};
  wf_verify_worker *worker = state->worker;
  wf_verdict verdict =
      wf_judge_program(worker->judge, worker->arena, state->program,
                       state->target, lowered->threads, WF_DEPTH_SCREEN);
  if (verdict.own_bug)
    wf_note_own_bug(worker->run, state->program, state->target, verdict.reason);
  return verdict;
}

static void raise_alarm(exam *state, wf_list list, const wf_code *threads) {
  count_in(state, list);
  *WF_PUSH(state->worker->arena, &state->alarms) =
      (wf_alarm){list, state->program, threads};
}

// `theirs` is NULL if there is no baseline.
static void examine_program(exam *state, const wf_lowered *ours,
                            const wf_lowered *theirs) {
  static const wf_list unsound_lists[] = {[WF_SOUND] = WF_LIST_UNSOUND,
                                          [WF_UNSOUND] = WF_LIST_SHARED,
                                          [WF_INCONCLUSIVE] = WF_LIST_UNPAIRED};
  bool late = theirs && theirs->status == WF_LOWER_OUT_OF_TIME;
  if (!admit(state, late ? theirs : ours))
    return;
  if (theirs && theirs->status == WF_LOWER_UNSUPPORTED)
    state->batch->refusal = theirs->reason;
  check_promises(state, ours->threads);
  wf_verdict verdict = screen(state, ours), before = {.soundness = WF_SOUND};
  if (theirs)
    before = theirs->status == WF_LOWERED &&
                     !compare_codes(state, ours->threads, theirs->threads)
                 ? verdict
                 : screen(state, theirs);

  wf_list list = unsound_lists[before.soundness];
  if (list == WF_LIST_UNPAIRED &&
      !state->worker->run->result.options.subject.llc)
    list = WF_LIST_UNSOUND;
  if (verdict.soundness == WF_INCONCLUSIVE)
    note_inconclusive(state, WF_SUBJECT, verdict.reason);
  else if (verdict.soundness == WF_UNSOUND)
    raise_alarm(state, list, ours->threads);
  else if (theirs && before.soundness == WF_UNSOUND)
    raise_alarm(state, WF_LIST_FIXED, theirs->threads);
  if (verdict.soundness == WF_UNSOUND && list == WF_LIST_UNPAIRED &&
      theirs->status != WF_LOWER_UNSUPPORTED)
    note_inconclusive(state, WF_OTHER, before.reason);
  state->batch->tally.vacuous +=
      verdict.soundness == WF_SOUND && verdict.vacuous;
}

static void judge_batch(exam *state) {
  wf_verify_worker *worker = state->worker;
  wf_verify_batch *batch = state->batch;
  wf_lowered *lowered[WF_SIDE_COUNT] = {0};
  wf_pending_batch *pending[WF_SIDE_COUNT] = {0};
  for (int side = 0; side < WF_SIDE_COUNT && worker->backends[side]; side++) {
    lowered[side] = WF_NEW(worker->arena, wf_lowered, batch->count);
    pending[side] =
        wf_start_batch(worker->backends[side], worker->arena, state->target,
                       batch->programs, batch->count, lowered[side]);
  }
  for (int side = 0; side < WF_SIDE_COUNT && worker->backends[side]; side++)
    wf_finish_batch(pending[side]);
  if (worker->run->result.promises & WF_PROMISE_SOFT_WAIT_PURITY)
    state->engine = wf_new_engine(
        worker->arena, wf_backend_design(worker->backends[WF_SUBJECT]),
        state->target);

  for (int i = 0; i < batch->count && !batch->cut_short; i++) {
    state->program = batch->programs[i];
    batch->cut_short = wf_run_is_over(worker->run);
    if (!batch->cut_short)
      examine_program(state, &lowered[WF_SUBJECT][i],
                      lowered[WF_OTHER] ? &lowered[WF_OTHER][i] : NULL);
  }
  wf_triage_alarms(worker, batch, &state->alarms);
}

static void compare_with_design(exam *state) {
  wf_verify_worker *worker = state->worker;
  const wf_verify_batch *batch = state->batch;
  wf_comparison *results = WF_NEW(worker->arena, wf_comparison, batch->count);
  wf_compare_batch(worker->backends[WF_SUBJECT], worker->backends[WF_OTHER],
                   worker->arena, state->target, batch->programs, batch->count,
                   results);
  for (int i = 0; i < batch->count; i++) {
    const wf_difference *difference = &results[i].difference;
    state->program = batch->programs[i];
    if (!admit(state, &results[i].lowered) || !difference->strength)
      continue;
    count_in(state, WF_LIST_MISMATCHES);
    enter(state, WF_LIST_MISMATCHES, difference->key, results[i].thread,
          difference->listing);
  }
}

void wf_examine_batch(wf_verify_worker *worker, wf_verify_batch *batch) {
  exam state = {.worker = worker,
                .batch = batch,
                .target = wf_batch_target(worker, batch)};
  if (worker->run->result.options.mode == WF_VERIFY_PATCH)
    compare_with_design(&state);
  else
    judge_batch(&state);
}
