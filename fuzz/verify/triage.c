// From alarms to causes. One fault can raise thousands of alarms, so only a
// sample of those that look alike is looked into, and only a lead that matches
// no known cause is reduced.
#include "verify/run.h"

#include "base/clock.h"
#include "generate/features.h"

typedef struct triage {
  wf_verify_worker *worker;
  const wf_verify_batch *batch;
  wf_list list;
  wf_reducer reducer; // on the side that has the faults
  double start;
  WF_LIST(wf_lead) leads;
  WF_LIST(const wf_code *) codes; // of each lead
} triage;

static int known_causes(const triage *state) {
  wf_run *run = state->worker->run;
  pthread_mutex_lock(&run->lock);
  int count = run->result.lists[state->list].entries.count;
  pthread_mutex_unlock(&run->lock);
  return count;
}

// A list's first cause is always found. After that, the search keeps a share of
// the time: more of it against faults that do not fail the run.
static bool may_spend_time(const triage *state, double part_of_share) {
  const double allowance = 2;
  const wf_run *run = state->worker->run;
  if (!known_causes(state))
    return true;
  if (run->result.options.fail_fast || wf_run_is_over(run))
    return false;
  double now = wf_wall_seconds();
  double share = wf_list_fails(&run->result.options, state->list) ? 0.6 : 0.25;
  return run->deadline <= 0 ||
         state->worker->triage_seconds + now - state->start <
             part_of_share * (allowance + share * (now - run->start));
}

// Of the alarms with the same features: the first, second, fourth and so on,
// and all the early ones while time is plentiful.
static bool is_sampled(const triage *state, const wf_program *program) {
  enum { EARLY = 200 };
  wf_run *run = state->worker->run;
  uint64_t key = wf_program_features(program);
  // Random programs differ too much: only what can tell causes apart counts.
  if (state->batch->source == WF_FROM_GENERATOR)
    key = key >> WF_FEATURE_DMA &
          ~WF_FEATURE_BIT(WF_FEATURE_UNRELATED - WF_FEATURE_DMA);
  key = (key * WF_ODD_KEY + state->list) * WF_ODD_KEY +
        (uint64_t)state->batch->target;
  pthread_mutex_lock(&run->lock);
  uint64_t count = ++*wf_count_of(&run->alarms, key);
  pthread_mutex_unlock(&run->lock);
  return !(count & (count - 1)) || state->batch->source == WF_FROM_CORPUS ||
         (count <= EARLY && may_spend_time(state, 0.5));
}

static wf_verdict judge(const triage *state, wf_arena *arena,
                        const wf_program *program, const wf_code *threads,
                        wf_depth depth) {
  wf_verdict verdict = wf_judge_program(state->worker->judge, arena, program,
                                        &state->reducer.target, threads, depth);
  if (verdict.own_bug)
    wf_note_own_bug(state->worker->run, program, &state->reducer.target,
                    verdict.reason);
  return verdict;
}

// What two compilers share is not the patch's business, and is only named.
static bool is_only_named(const triage *state) {
  return state->list != WF_LIST_FIXED &&
         !wf_list_fails(&state->worker->run->result.options, state->list);
}

static void find_leads(triage *state, const wf_alarm *alarm) {
  wf_arena *arena = state->worker->arena;
  wf_verdict verdict =
      judge(state, arena, alarm->program, alarm->threads, WF_DEPTH_CAUSE);
  for (int i = 0; i < verdict.faults.count; i++) {
    wf_lead lead = wf_lead_of(alarm->program, &verdict.faults.items[i]);
    if (is_only_named(state)) {
      wf_enter_example(state->worker->run, state->list,
                       &(wf_entry){.key = lead.signature,
                                   .program = lead.program,
                                   .target = state->reducer.target,
                                   .thread = lead.thread},
                       NULL);
      continue;
    }
    *WF_PUSH(arena, &state->leads) = lead;
    *WF_PUSH(arena, &state->codes) = alarm->threads;
  }
}

// Drops the leads that are among the causes from number `from` on, and gives
// the number of causes.
static int drop_known_leads(triage *state, int from) {
  wf_run *run = state->worker->run;
  wf_arena *arena = state->worker->arena;
  pthread_mutex_lock(&run->lock);
  int known = run->causes[state->list].count;
  const wf_cause *causes =
      known > from
          ? WF_COPY(arena, run->causes[state->list].items + from, known - from)
          : NULL;
  pthread_mutex_unlock(&run->lock);
  if (!causes)
    return known;
  int *matches = WF_NEW(arena, int, state->leads.count), left = 0;
  wf_match_causes(&state->reducer, state->leads.items, state->leads.count,
                  causes, known - from, matches);
  for (int i = 0; i < state->leads.count; i++) {
    if (matches[i] >= 0) {
      wf_enter_target(run, state->list, from + matches[i],
                      &state->reducer.target);
      continue;
    }
    state->leads.items[left] = state->leads.items[i];
    state->codes.items[left++] = state->codes.items[i];
  }
  state->leads.count = state->codes.count = left;
  return known;
}

// Reduction looks at one side only, and may arrive at a program that is unsound
// on both.
static bool still_separates(const triage *state, const wf_program *program) {
  wf_reducer other = state->reducer;
  other.backend =
      state->worker
          ->backends[state->list == WF_LIST_FIXED ? WF_SUBJECT : WF_OTHER];
  return !other.backend || state->list == WF_LIST_SHARED ||
         wf_try_program(&other, state->worker->arena, program, WF_DEPTH_SCREEN,
                        NULL)
                 .soundness == WF_SOUND;
}

// Makes the lead's own program the finding's. False if Z3 does not confirm it.
static bool use_unreduced(const triage *state, wf_arena *arena, wf_lead lead,
                          const wf_code *threads, wf_finding *finding) {
  const wf_reducer *reducer = &state->reducer;
  wf_program *program = wf_copy_program(arena, lead.program);
  wf_code *copy = WF_NEW(arena, wf_code, program->threads.count);
  for (int i = 0; i < program->threads.count; i++)
    copy[i] = wf_copy_code(arena, &threads[i]);
  wf_verdict *verdict = WF_NEW(arena, wf_verdict, 1);
  *verdict = judge(state, arena, program, copy, WF_DEPTH_FULL);
  if (verdict->soundness != WF_UNSOUND || !verdict->faults.count)
    return false;
  const wf_fault *fault = wf_find_fault(verdict, lead.signature, lead.thread);
  fault = fault ? fault : verdict->faults.items;
  wf_cause cause =
      wf_cause_of(arena, fault->signature, program, fault->place.thread);
  *finding = (wf_finding){
      .id = finding->id ? finding->id : wf_cause_id(arena, &cause),
      .cause = finding->cause ? finding->cause : wf_spell_cause(arena, &cause),
      .features =
          finding->cause ? finding->features : wf_cause_features(arena, &cause),
      .program = program,
      .target = reducer->target,
      .origin =
          wf_backend_origin(reducer->backend, arena, &reducer->target, program),
      .assumptions = reducer->assumptions,
      .threads = copy,
      .verdict = verdict,
      .fault = fault};
  return true;
}

static void enter_cause(const triage *state, wf_lead lead,
                        const wf_code *threads) {
  wf_run *run = state->worker->run;
  wf_arena *arena = wf_arena_new();
  wf_finding *finding = WF_NEW(arena, wf_finding, 1);
  wf_error reason;
  wf_reduction result =
      wf_reduce_lead(&state->reducer, arena, lead, finding, &reason);
  if (result == WF_REDUCER_MET_OWN_BUG)
    wf_note_own_bug(run, lead.program, &state->reducer.target, reason.message);
  // An unfinished reduction may be a known cause with features too many.
  bool wanted =
      result == WF_REDUCED || !known_causes(state) || !wf_run_is_over(run);
  bool reduced = wanted && result <= WF_REDUCED_PARTLY &&
                 still_separates(state, finding->program);
  wf_cause cause;
  if (!wanted ||
      (!reduced && !use_unreduced(state, arena, lead, threads, finding)) ||
      !wf_parse_cause(arena, finding->cause, &cause, &reason)) {
    wf_arena_free(arena);
    return;
  }
  const wf_origin *origin =
      state->list == WF_LIST_FIXED ? &run->result.other : &run->result.subject;
  finding->origin.name = origin->name; // as given, for the replay command
  finding->found_after = state->start - run->start;
  wf_entry example = {.key = finding->cause,
                      .program = finding->program,
                      .target = finding->target,
                      .thread = finding->fault->place.thread,
                      .finding = finding};
  // Entries only get smaller, so one that is not the best now never is.
  bool best = wf_is_best_example(run, state->list, &example);
  wf_enter_example(run, state->list, &example, &cause);
  pthread_mutex_lock(&run->lock);
  if (best)
    *WF_PUSH(run->arena, &run->kept) = arena;
  pthread_mutex_unlock(&run->lock);
  if (!best)
    wf_arena_free(arena);
}

static void follow_leads(triage *state) {
  for (int known = 0; state->leads.count && may_spend_time(state, 1);) {
    known = drop_known_leads(state, known);
    if (!state->leads.count)
      break;
    enter_cause(state, state->leads.items[0], state->codes.items[0]);
    int last = state->codes.count = --state->leads.count;
    state->leads.items[0] = state->leads.items[last];
    state->codes.items[0] = state->codes.items[last];
  }
  state->leads.count = state->codes.count = 0;
}

static void triage_list(triage *state, const wf_alarms *alarms) {
  enum { LEADS_AT_ONCE = 24 };
  for (int i = 0; i < alarms->count; i++) {
    const wf_alarm *alarm = &alarms->items[i];
    if (alarm->list == state->list && may_spend_time(state, 1) &&
        is_sampled(state, alarm->program))
      find_leads(state, alarm);
    if (state->leads.count >= (known_causes(state) ? LEADS_AT_ONCE : 1))
      follow_leads(state);
  }
  follow_leads(state);
}

void wf_triage_alarms(wf_verify_worker *worker, const wf_verify_batch *batch,
                      const wf_alarms *alarms) {
  const wf_run *run = worker->run;
  for (wf_list list = 0; list <= WF_LIST_UNPAIRED && alarms->count; list++) {
    triage state = {
        .worker = worker,
        .batch = batch,
        .list = list,
        .reducer = {.backend =
                        worker->backends[list == WF_LIST_FIXED ? WF_OTHER
                                                               : WF_SUBJECT],
                    .judge = worker->judge,
                    .target = *wf_batch_target(worker, batch),
                    .assumptions = run->result.options.judge.assumptions,
                    .deadline = run->deadline,
                    .interrupted = run->result.options.interrupted},
        .start = wf_wall_seconds()};
    triage_list(&state, alarms);
    worker->triage_seconds += wf_wall_seconds() - state.start;
  }
}
