// The steps of a verdict: run the code, ask the source what it allows, search
// for a bad execution, and check the waits. A finding is then repaired, and the
// repaired code judged again from the start.
#include "judge/judge.h"

#include "base/clock.h"
#include "judge/faults.h"
#include "judge/hazards.h"
#include "judge/memo.h"
#include "judge/promises.h"
#include "judge/vacuity.h"
#include <string.h>
#include <xxhash.h>

enum { DEFAULT_SECONDS = 60, MOST_REPAIR_ROUNDS = 48 };

struct wf_judge {
  wf_judge_options options;
  wf_arena *home, *search_arena, *repair_arena, *query_arena;
  wf_solver *solver;
  wf_tracer *tracer;
  wf_memo *memo;
};

// One program before the judge.
typedef struct trial {
  wf_judge *judge;
  wf_arena *arena;
  const wf_program *program;
  uint64_t program_hash;
  const wf_target *target;
  const wf_code *threads;
  wf_assumptions assumptions;
  wf_depth depth;
  bool native, z3; // with both, Z3 decides and the screen must agree
  double deadline;
  wf_traces traces;
  wf_verdict verdict;
} trial;

wf_judge *wf_new_judge(const wf_judge_options *options) {
  wf_arena *home = wf_arena_new();
  wf_judge *judge = WF_NEW(home, wf_judge, 1);
  *judge = (wf_judge){.options = *options,
                      .home = home,
                      .search_arena = wf_arena_new(),
                      .repair_arena = wf_arena_new(),
                      .query_arena = wf_arena_new(),
                      .tracer = wf_new_tracer(),
                      .memo = wf_new_memo()};
  if (options->seconds <= 0)
    judge->options.seconds = DEFAULT_SECONDS;
  judge->solver = wf_new_solver(judge->options.seconds);
  return judge;
}

void wf_free_judge(wf_judge *judge) {
  if (!judge)
    return;
  wf_free_memo(judge->memo);
  wf_free_tracer(judge->tracer);
  wf_free_solver(judge->solver);
  wf_arena_free(judge->query_arena);
  wf_arena_free(judge->repair_arena);
  wf_arena_free(judge->search_arena);
  wf_arena_free(judge->home);
}

// A fault that is already proved outranks what could not be decided.
static void give_up(trial *t, const char *reason) {
  if (t->verdict.soundness != WF_SOUND)
    return;
  t->verdict.soundness = WF_INCONCLUSIVE;
  t->verdict.reason = wf_format(t->arena, "%s", reason);
}

static void report_own_bug(trial *t, const char *reason) {
  t->verdict = (wf_verdict){.own_bug = true};
  give_up(t, reason);
}

static bool ask_source(trial *t, const wf_layout *layout, wf_solver_kind kind,
                       wf_outcomes *outcomes) {
  wf_source_options options = {.solver = t->judge->solver,
                               .kind = kind,
                               .assumptions = t->assumptions,
                               .seconds = t->judge->options.seconds};
  wf_allowed allowed;
  wf_error reason;
  if (!wf_source_outcomes(t->arena, t->program, layout, &options, &allowed,
                          &reason)) {
    give_up(t, reason.message);
    return false;
  }
  *outcomes = allowed.outcomes;
  return true;
}

static bool find_allowed(trial *t, const wf_layout *layout,
                         wf_outcomes *outcomes) {
  uint64_t key = XXH3_64bits_withSeed(&t->assumptions, sizeof t->assumptions,
                                      t->program_hash + t->z3);
  const wf_outcomes *recalled = wf_recall_outcomes(t->judge->memo, key);
  if (recalled) {
    *outcomes = *recalled;
    return true;
  }
  if (!ask_source(t, layout, t->z3 ? WF_SOLVER_Z3 : WF_SOLVER_NATIVE, outcomes))
    return false;
  wf_outcomes screened;
  if (t->z3 && t->native) {
    if (!ask_source(t, layout, WF_SOLVER_NATIVE, &screened))
      return false;
    if (!wf_covers_outcomes(layout, outcomes, &screened) ||
        !wf_covers_outcomes(layout, &screened, outcomes)) {
      report_own_bug(t,
                     "the native solver and Z3 disagree on the source model");
      return false;
    }
  }
  wf_remember_outcomes(t->judge->memo, key, layout->slots.count, outcomes);
  return true;
}

static void add_wrong_code(trial *t, const wf_traces *traces) {
  t->verdict.soundness = WF_UNSOUND;
  if (t->depth == WF_DEPTH_SCREEN)
    return;
  wf_fault fault = {
      .kind = WF_FAULT_WRONG_CODE,
      .signature = "wrong-code:run",
      .summary = wf_format(t->arena, "P%d does not run as its source does: %s.",
                           traces->thread, traces->reason),
      .place = {traces->thread, traces->function, traces->instruction}};
  wf_add_fault(t->arena, &t->verdict, &fault);
}

static void search_executions(trial *t, wf_search *search) {
  wf_answer answer;
  for (int round = 0;
       (answer = wf_find_bad_execution(search)) == WF_SATISFIABLE; round++) {
    t->verdict.soundness = WF_UNSOUND;
    if (t->depth == WF_DEPTH_SCREEN || round == MOST_REPAIR_ROUNDS ||
        !wf_add_execution_faults(search, t->arena, t->judge->repair_arena,
                                 t->depth == WF_DEPTH_FULL, &t->verdict))
      break;
  }
  if (answer == WF_UNKNOWN)
    give_up(t, search->inquiry.reason);
  t->verdict.vacuous = t->verdict.soundness == WF_SOUND && !search->forbids &&
                       !wf_promises_any_visibility(t->program) &&
                       !wf_orders_own_accesses(
                           t->program, search->subject.layout, search->allowed);
  t->verdict.placements = search->placements.count;
  t->verdict.queries = search->inquiry.queries;
  if (search->inquiry.own_bug)
    report_own_bug(t, search->inquiry.reason ? search->inquiry.reason
                                             : "a witness fails its check");
}

static void judge_memory(trial *t) {
  wf_judge *judge = t->judge;
  wf_layout layout = wf_outcome_layout(t->arena, t->program);
  wf_traces *traces = &t->traces;
  wf_trace_program(judge->tracer, t->arena, t->program, &layout, t->target,
                   t->threads, traces);
  if (traces->status == WF_TRACE_WRONG_CODE) {
    add_wrong_code(t, traces);
    return;
  }
  if (traces->status != WF_TRACED) {
    give_up(t, wf_format(t->arena, "P%d: %s", traces->thread, traces->reason));
    return;
  }
  wf_outcomes allowed;
  wf_search search = {
      .arena = judge->search_arena,
      .inquiry = {.solver = judge->solver,
                  .scratch = judge->query_arena,
                  .native = t->native,
                  .z3 = t->z3,

                  .deadline = t->deadline},
      .subject = {t->program, &layout, t->threads, traces,
                  wf_describe_machine(t->target, t->program, t->assumptions)},
      .allowed = &allowed};
  search.subject.machine.dropped_axioms = judge->options.dropped_axioms;
  if (!wf_list_placements(t->arena, &search.subject.machine, t->program,
                          &search.placements))
    give_up(t, "the threads have more placements than the limit of 20000");
  else if (find_allowed(t, &layout, &allowed))
    search_executions(t, &search);
}

static void judge_waits(trial *t) {
  wf_device device = wf_describe_device(t->target, t->assumptions);
  wf_hazard_search search = {.device = &device,
                             .threads = t->threads,
                             .program = t->program,
                             .traces = &t->traces};
  if (wf_has_hazard(t->arena, &search)) {
    t->verdict.soundness = WF_UNSOUND;
    t->verdict.reason = NULL;
    if (t->depth != WF_DEPTH_SCREEN)
      wf_add_hazard_faults(t->arena, &search, &t->verdict);
  } else if (search.not_checked) {
    give_up(t, search.not_checked);
  }
}

static void hold_trial(trial *t) {
  t->verdict = (wf_verdict){.soundness = WF_SOUND};
  judge_memory(t);
  bool settled =
      t->depth == WF_DEPTH_SCREEN && t->verdict.soundness == WF_UNSOUND;
  if (!settled && !t->verdict.own_bug)
    judge_waits(t);
  t->verdict.vacuous &= t->verdict.soundness == WF_SOUND;
}

// The same trial, of the code with the repairs of all faults but `left_out`.
static trial retrial(const trial *t, const wf_fault *left_out) {
  wf_edits edits = wf_collect_repairs(t->arena, &t->verdict, left_out);
  trial again = *t;
  again.depth = WF_DEPTH_SCREEN;
  again.threads =
      wf_apply_edits(t->arena, t->threads, t->program->threads.count, &edits);
  return again;
}

// An assumption bears on a fault if its opposite makes that fault go away.
static wf_assumption_set find_assumptions(const trial *t,
                                          const wf_fault *fault) {
  wf_assumption_set assumed =
      wf_describe_device(t->target, t->assumptions).assumed;
  trial again = retrial(t, fault);
  again.native = true;
  again.z3 = false;
  wf_assumption_set rests_on = 0;
  for (int i = 0; i < WF_ASSUMPTION_COUNT; i++) {
    again.assumptions =
        wf_assuming(t->assumptions, (wf_assumption)i, !(assumed >> i & 1));
    hold_trial(&again);
    rests_on |= (wf_assumption_set)(again.verdict.soundness == WF_SOUND) << i;
  }
  return rests_on;
}

static void recheck_repairs(trial *t) {
  trial again = retrial(t, NULL);
  hold_trial(&again);
  if (again.verdict.own_bug) {
    t->verdict = again.verdict;
    return;
  }
  t->verdict.repair_rechecked = again.verdict.soundness == WF_SOUND;
  for (int i = 0; i < t->verdict.faults.count; i++) {
    wf_fault *fault = &t->verdict.faults.items[i];
    fault->rests_on = find_assumptions(t, fault);
  }
}

static uint64_t hash_trial(const trial *t) {
  uint64_t hashes[WF_MAX_THREADS];
  int count = t->program->threads.count;
  for (int i = 0; i < count; i++)
    hashes[i] = wf_hash_code(&t->threads[i]);
  uint64_t seed = XXH3_64bits_withSeed(t->target->name, strlen(t->target->name),
                                       t->program_hash);
  return XXH3_64bits_withSeed(hashes, (size_t)count * sizeof *hashes, seed);
}

wf_verdict wf_judge_code(wf_judge *judge, wf_arena *arena,
                         const wf_program *program, const wf_target *target,
                         const wf_code *threads, wf_depth depth) {
  const wf_judge_options *options = &judge->options;
  trial t = {.judge = judge,
             .arena = arena,
             .program = program,
             .program_hash = wf_hash_program(program),
             .target = target,
             .threads = threads,
             .assumptions = options->assumptions,
             .depth = depth,
             .native = options->solver == WF_SOLVER_NATIVE,
             .deadline = wf_wall_seconds() + options->seconds};
  uint64_t key = hash_trial(&t);
  if (depth != WF_DEPTH_FULL &&
      wf_recall_verdict(judge->memo, key, &t.verdict) &&
      (depth == WF_DEPTH_SCREEN || t.verdict.soundness == WF_SOUND))
    return t.verdict;
  bool sampled = options->recheck_period > 0 &&
                 (key >> 32) % (uint64_t)options->recheck_period == 0;
  t.z3 = !t.native || depth == WF_DEPTH_FULL || sampled;
  hold_trial(&t);
  if (depth == WF_DEPTH_FULL && t.verdict.soundness == WF_UNSOUND)
    recheck_repairs(&t);
  wf_remember_verdict(judge->memo, key, &t.verdict);
  return t.verdict;
}
