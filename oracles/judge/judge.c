// A verdict is one judgement, unless it is remembered. For a full one, more
// judgements recheck the repairs and find the assumptions that matter.
#include "judge/judge.h"

#include "base/clock.h"
#include "judge/faults.h"
#include "judge/judgement.h"

#include <string.h>
#include <xxhash.h>

enum { DEFAULT_SECONDS = 60 };

struct wf_judge {
  wf_judge_options options;
  wf_arena *home;
  wf_judge_tools tools;
};

wf_judge *wf_new_judge(const wf_judge_options *options) {
  wf_arena *home = wf_arena_new();
  wf_judge *judge = WF_NEW(home, wf_judge, 1);
  *judge = (wf_judge){*options,
                      home,
                      {wf_arena_new(), wf_arena_new(), wf_arena_new(),
                       wf_new_solver(), wf_new_tracer(), wf_new_memo()}};
  if (options->seconds <= 0)
    judge->options.seconds = DEFAULT_SECONDS;
  return judge;
}

void wf_free_judge(wf_judge *judge) {
  if (!judge)
    return;
  wf_free_memo(judge->tools.memo);
  wf_free_tracer(judge->tools.tracer);
  wf_free_solver(judge->tools.solver);
  wf_arena_free(judge->tools.query_arena);
  wf_arena_free(judge->tools.repair_arena);
  wf_arena_free(judge->tools.search_arena);
  wf_arena_free(judge->home);
}

// Of the code with the repairs of all faults but `left_out`.
static wf_judgement after_repairs(const wf_judgement *first,
                                  const wf_verdict *verdict,
                                  const wf_fault *left_out) {
  wf_edits edits = wf_collect_repairs(first->arena, verdict, left_out);
  wf_judgement again = *first;
  again.finds_faults = again.tells_stories = false;
  again.threads = wf_apply_edits(first->arena, first->threads,
                                 first->launches.items->thread_count, &edits);
  return again;
}

// An assumption bears on a fault if its opposite holds the fault's obligation,
// and on a pass if its denial breaks any. `fault` is NULL for a pass.
static wf_assumption_set find_assumptions(const wf_judgement *first,
                                          const wf_verdict *verdict,
                                          const wf_fault *fault) {
  wf_device device = wf_describe_device(first->target, first->assumptions);
  wf_judgement again = after_repairs(first, verdict, fault);
  again.arena = wf_arena_new();
  again.native = true;
  again.z3 = false;
  again.stops_at_first = !fault;
  wf_assumption_set rests_on = 0;
  for (wf_assumption each = 0; each < WF_ASSUMPTION_COUNT; each++) {
    bool assumed = wf_device_assumes(&device, each);
    if (wf_is_about_hardware(each) ? assumed == (fault != NULL) : !fault)
      continue;
    again.assumptions = wf_assuming(first->assumptions, each, !assumed);
    wf_arena_reset(again.arena);
    wf_verdict other = wf_make_judgement(&again);
    if (fault ? !other.own_bug &&
                    other.checks.items[fault->obligation].state == WF_HELD
              : other.soundness == WF_UNSOUND)
      rests_on |= wf_assumption_bit(each);
  }
  wf_arena_free(again.arena);
  return rests_on;
}

static void complete_verdict(const wf_judgement *first, wf_verdict *verdict) {
  wf_describe_checks(first->arena, first->launches.items->graph,
                     &verdict->checks);
  if (verdict->soundness == WF_SOUND)
    verdict->rests_on = find_assumptions(first, verdict, NULL);
  if (verdict->soundness != WF_UNSOUND)
    return;
  wf_judgement again = after_repairs(first, verdict, NULL);
  again.stops_at_first = true;
  wf_verdict repaired = wf_make_judgement(&again);
  if (repaired.own_bug) {
    *verdict = repaired;
    return;
  }
  verdict->repair_rechecked = repaired.soundness == WF_SOUND;
  for (int i = 0; i < verdict->faults.count; i++)
    verdict->faults.items[i].rests_on =
        find_assumptions(first, verdict, &verdict->faults.items[i]);
}

static uint64_t hash_judgement(const wf_judgement *j) {
  uint64_t hashes[WF_MAX_THREADS];
  int count = j->launches.items->thread_count;
  for (int i = 0; i < count; i++)
    hashes[i] = wf_hash_code(&j->threads[i]);
  uint64_t seed = XXH3_64bits_withSeed(j->target->name, strlen(j->target->name),
                                       j->launches.items->hash);
  return XXH3_64bits_withSeed(hashes, (size_t)count * sizeof *hashes, seed);
}

static wf_judgement start_judgement(wf_judge *judge, wf_arena *arena,
                                    wf_launches launches,
                                    const wf_target *target,
                                    const wf_code *threads, wf_depth depth) {
  const wf_judge_options *options = &judge->options;
  return (wf_judgement){.tools = &judge->tools,
                        .arena = arena,
                        .launches = launches,
                        .target = target,
                        .threads = threads,
                        .assumptions = options->assumptions,
                        .dropped_axioms = options->dropped_axioms,
                        .native = options->solver == WF_SOLVER_NATIVE,
                        .stops_at_first = depth == WF_DEPTH_SCREEN,
                        .finds_faults = depth != WF_DEPTH_SCREEN,
                        .tells_stories = depth == WF_DEPTH_FULL,
                        .started = wf_wall_seconds(),
                        .seconds = options->seconds};
}

wf_verdict wf_judge_state(wf_judge *judge, wf_arena *arena,
                          wf_launches launches, const wf_target *target,
                          const wf_code *threads, const wf_proposition *state) {
  wf_judgement j =
      start_judgement(judge, arena, launches, target, threads, WF_DEPTH_FULL);
  j.state = state;
  j.z3 = true;
  wf_verdict verdict = wf_make_judgement(&j);
  complete_verdict(&j, &verdict);
  for (int i = 0; i < verdict.checks.count; i++) {
    wf_obligation *check = &verdict.checks.items[i];
    if (check->kind != WF_OBLIGATION_OUTCOMES)
      continue;
    check->kind = WF_OBLIGATION_CONDITION;
    check->subject = "no run ends in the state that the test asks about";
  }
  return verdict;
}

wf_verdict wf_judge_code(wf_judge *judge, wf_arena *arena, wf_launches launches,
                         const wf_target *target, const wf_code *threads,
                         wf_depth depth) {
  const wf_judge_options *options = &judge->options;
  wf_judgement j =
      start_judgement(judge, arena, launches, target, threads, depth);
  uint64_t key = hash_judgement(&j);
  wf_verdict verdict;
  if (depth != WF_DEPTH_FULL &&
      wf_recall_verdict(judge->tools.memo, key, &verdict) &&
      (depth == WF_DEPTH_SCREEN || verdict.soundness == WF_SOUND))
    return verdict;
  bool sampled = options->recheck_period > 0 &&
                 (key >> 32) % (uint64_t)options->recheck_period == 0;
  j.z3 = !j.native || depth == WF_DEPTH_FULL || sampled;
  verdict = wf_make_judgement(&j);
  if (depth == WF_DEPTH_FULL)
    complete_verdict(&j, &verdict);
  if (depth == WF_DEPTH_SCREEN)
    verdict.checks = (wf_obligations){0};
  wf_remember_verdict(judge->tools.memo, key, &verdict);
  return verdict;
}
